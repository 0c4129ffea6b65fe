#include "formats/avro/decoder.h"

#include "base/limits.h"
#include "formats/avro/plain_values.h"
#include "formats/typed/floats.h"
#include "formats/typed/foreign_types.h"
#include "values/json/encoder.h"
#include "values/print.h"
#include "values/type_text.h"

namespace treefold {
namespace {

const AvroNode& read_branch(const AvroNode& choice, AvroCursor& cursor) {
  return *choice.children[cursor.read_index(choice.children.size())];
}

bool read_boolean(AvroCursor& cursor) {
  const auto byte = cursor.read_raw<std::uint8_t>();
  if (byte > 1) throw DamagedFile("a boolean is neither 0 nor 1");
  return byte == 1;
}

// Of an array or a map.
template <class Visit>
void each_item(const AvroNode& list, AvroCursor& cursor, const Visit& visit) {
  while (std::size_t count = cursor.read_run(list.children.front()->least_bytes)) {
    while (count-- > 0) visit();
  }
}

// Only a record that holds itself can nest deeper than its schema.
std::size_t deeper(std::size_t depth) {
  if (depth >= kMaxNesting) throw nested_too_deep();
  return depth + 1;
}

void skip(const AvroNode& value, AvroCursor& cursor, std::size_t depth) {
  const AvroNode& node = value.form == AvroForm::choice ? read_branch(value, cursor) : value;
  if (node.least_bytes == 0) return;
  const auto skip_children = [&](std::size_t below) {
    for (const AvroNode* child : node.children) skip(*child, cursor, below);
  };
  switch (node.form) {
    case AvroForm::boolean:
    case AvroForm::integer:
    case AvroForm::symbol:
      cursor.read_long();
      break;
    case AvroForm::float32:
      cursor.read_raw<float>();
      break;
    case AvroForm::float64:
      cursor.read_raw<double>();
      break;
    case AvroForm::bytes:
      cursor.read_bytes();
      break;
    case AvroForm::fixed:
      cursor.read_fixed(node.size);
      break;
    case AvroForm::array:
    case AvroForm::map:
      each_item(node, cursor, [&] { skip_children(deeper(depth)); });
      break;
    case AvroForm::record:
      skip_children(deeper(depth));
      break;
    case AvroForm::recursion:
      skip_children(depth);
      break;
    default:
      break;
  }
}

void write_json(const AvroNode& value, AvroCursor& cursor, Bytes& out, std::size_t depth);

void write_plain_json(const AvroNode& node, AvroCursor& cursor, Bytes& out) {
  if (node.type->kind == Kind::integer) {
    out.end_at(write_integer(out.room(kLongestScalar), cursor.read_long()));
  } else if (node.meaning == AvroMeaning::text) {
    const std::string_view text = cursor.read_bytes();
    check_avro_text(text);
    append(out, json_string(text));
  } else {
    ColumnBuilder one(node.type);
    decode_avro(node, cursor, one);
    const Column json = encode_json(std::move(one).finish());
    append(out, json.is_missing(0) ? "null" : json.text(0));
  }
}

// Every item is followed by a comma, and `closer` takes the place of the last.
void close_json(Bytes& out, char closer) {
  if (out.back() == ',') out.resize(out.size() - 1);
  out.push_back(closer);
}

void write_list_json(const AvroNode& list, AvroCursor& cursor, Bytes& out, std::size_t depth) {
  const bool is_map = list.form == AvroForm::map;
  out.push_back(is_map ? '{' : '[');
  each_item(list, cursor, [&] {
    if (is_map) {
      const std::string_view key = cursor.read_bytes();
      check_avro_text(key);
      append(out, json_string(key) + ':');
    }
    write_json(*list.children.back(), cursor, out, depth);
    out.push_back(',');
  });
  close_json(out, is_map ? '}' : ']');
}

void write_json(const AvroNode& value, AvroCursor& cursor, Bytes& out, std::size_t depth) {
  const AvroNode& node = value.form == AvroForm::choice ? read_branch(value, cursor) : value;
  if (node.form == AvroForm::null) {
    append(out, "null");
  } else if (node.form == AvroForm::recursion) {
    write_json(*node.children.front(), cursor, out, depth);
  } else if (node.form == AvroForm::record) {
    out.push_back('{');
    for (std::size_t i = 0; i < node.children.size(); ++i) {
      append(out, json_string(node.type->fields[i].name) + ':');
      write_json(*node.children[i], cursor, out, deeper(depth));
      out.push_back(',');
    }
    close_json(out, '}');
  } else if (node.type->is_list()) {
    write_list_json(node, cursor, out, deeper(depth));
  } else {
    write_plain_json(node, cursor, out);
  }
}

void decode_as_json(const AvroNode& node, AvroCursor& cursor, ColumnBuilder& builder) {
  write_json(node, cursor, builder.text_bytes(), 0);
  builder.end_text();
}

void decode_record(const AvroNode& record, AvroCursor& cursor, ColumnBuilder& builder) {
  const std::size_t row = builder.size();
  for (std::size_t i = 0; i < record.children.size(); ++i) {
    ColumnBuilder& field = builder.child(i);
    try {
      if (field.is_read()) {
        if (field.size() < row) field.pad_to(row, State::null);
        decode_avro(*record.children[i], cursor, field);
      } else {
        skip(*record.children[i], cursor, 0);
      }
    } catch (BadValue& bad) {
      bad.inside(spell_name(record.type->fields[i].name));
      throw;
    }
  }
  builder.end_struct();
}

void decode_list(const AvroNode& list, AvroCursor& cursor, ColumnBuilder& builder) {
  ColumnBuilder& items = builder.child(0);
  std::size_t index = 0;
  try {
    each_item(list, cursor, [&] {
      if (list.form == AvroForm::map) {
        decode_avro(*list.children[0], cursor, items.child(0));
        decode_avro(*list.children[1], cursor, items.child(1));
        items.end_struct();
      } else {
        decode_avro(*list.children[0], cursor, items);
      }
      ++index;
    });
  } catch (BadValue& bad) {
    bad.inside(fmt::format("[{}]", index));
    throw;
  }
  builder.end_list();
}

}  // namespace

void decode_avro(const AvroNode& value, AvroCursor& cursor, ColumnBuilder& builder) {
  const AvroNode& node = value.form == AvroForm::choice ? read_branch(value, cursor) : value;
  const bool is_mixed = value.type->kind == Kind::json && node.type->kind != Kind::json && node.form != AvroForm::null;
  switch (is_mixed ? AvroForm::recursion : node.form) {
    case AvroForm::null:
      builder.push_missing();
      break;
    case AvroForm::boolean:
      builder.push(read_boolean(cursor));
      break;
    case AvroForm::integer:
      if (node.meaning == AvroMeaning::moment) {
        push_avro_moment(node, cursor.read_long(), builder);
      } else {
        builder.push(cursor.read_long());
      }
      break;
    case AvroForm::float32:
      builder.push(float_as_double(cursor.read_raw<float>()));
      break;
    case AvroForm::float64:
      builder.push(cursor.read_raw<double>());
      break;
    case AvroForm::bytes:
      push_avro_bytes(node, cursor.read_bytes(), builder);
      break;
    case AvroForm::fixed:
      push_avro_bytes(node, cursor.read_fixed(node.size), builder);
      break;
    case AvroForm::symbol:
      builder.push(std::string_view(node.symbols[cursor.read_index(node.symbols.size())]));
      break;
    case AvroForm::array:
    case AvroForm::map:
      decode_list(node, cursor, builder);
      break;
    case AvroForm::record:
      decode_record(node, cursor, builder);
      break;
    default:
      decode_as_json(node, cursor, builder);
  }
}

}  // namespace treefold
