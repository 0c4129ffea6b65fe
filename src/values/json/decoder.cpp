#include "values/json/decoder.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "base/strings.h"
#include "values/inference.h"
#include "values/json/encoder.h"
#include "values/json/extended.h"
#include "values/padded_number.h"
#include "values/parse.h"
#include "values/type_text.h"

namespace treefold {
namespace {

// `name` lies in padded memory.
[[gnu::flatten]] std::size_t hash_name(std::string_view name) {
  if (name.size() > sizeof(TextHead)) return XXH3_64bits(name.data(), name.size());
  TextHead head = load_head(name.data());
  const TextHead mask = head_mask(name.size());
  head = {head[0] & mask[0], head[1] & mask[1]};
  return XXH3_64bits(head.data(), sizeof head);
}

}  // namespace

JsonDecoder::JsonDecoder(ColumnBuilder& builder, const JsonDecoding& decoding, std::size_t depth)
    : builder_(&builder), decoding_(&decoding), depth_(depth) {
  if (!builder.is_read()) {
    usual_ = Usual::unread;
    return;
  }
  const Type& type = builder.type();
  is_guess_ = decoding.verifies_guess && type.inferred;
  scale_ = type.scale;
  if (type.kind == Kind::string && type.max_length == 0 && type.wrapper == Wrapper::none) {
    usual_ = Usual::string;
  } else if (type.kind == Kind::integer || (type.kind == Kind::decimal && type.precision == kNarrowPrecision)) {
    usual_ = Usual::narrow_number;
  } else if (type.packs_struct) {
    usual_ = Usual::packed_struct;
    children_.emplace_back(builder.child(0), decoding, depth);
  } else if (type.kind == Kind::array) {
    usual_ = Usual::array;
    children_.emplace_back(builder.child(0), decoding, depth + 1);
  } else if (type.kind == Kind::map) {
    children_.emplace_back(builder.child(0).child(1), decoding, depth + 1);
  } else if (type.kind == Kind::structure) {
    usual_ = Usual::structure;
    children_.reserve(type.fields.size());
    for (const Field& field : type.fields) {
      // An inlined field's members stand at the struct's own level.
      JsonDecoder& child =
          children_.emplace_back(builder.child(children_.size()), decoding, field.inlined ? depth : depth + 1);
      child.name_ = field.name;
      child.key_ = JsonKey(json_string(field.name));
    }
  }
}

[[gnu::always_inline]] inline void JsonDecoder::decode_value(JsonCursor& cursor) {
  const char first = cursor.peek();
  std::int64_t digits = 0;
  if (usual_ == Usual::string && first == '"') {
    cursor.append_string(builder_->text_bytes());
    builder_->end_text();
  } else if (usual_ == Usual::narrow_number && parse_padded_number(cursor.raw(), scale_, '.', digits)) {
    builder_->push(digits);
    cursor.advance();
  } else if (usual_ == Usual::structure && first == '{') {
    decode_struct(cursor);
  } else if (usual_ == Usual::array && first == '[') {
    decode_array(cursor);
  } else if (usual_ == Usual::packed_struct && first != 'n') {
    children_.front().decode(cursor);
    builder_->end_list();
  } else {
    decode_unusual(cursor);
  }
}

void JsonDecoder::decode(JsonCursor& cursor) { decode_value(cursor); }

void JsonDecoder::decode_text(std::string_view text) {
  const std::size_t size = builder_->size();
  try {
    JsonCursor cursor(text);
    decode(cursor);
    cursor.expect_end();
  } catch (BadValue& bad) {
    builder_->truncate(size);
    bad.message += " in " + excerpt(text);
    throw;
  }
}

[[gnu::always_inline]] inline void JsonDecoder::decode_member(JsonCursor& cursor, std::size_t row) {
  if (usual_ == Usual::unread) {
    if (cursor.peek() == '"') {
      cursor.skip_string();
    } else {
      cursor.skip(depth_);
    }
    return;
  }
  if (builder_->size() != row) [[unlikely]] {
    if (builder_->size() > row) {
      if (!decoding_->on_repeated_key) throw BadValue("an object has this key twice");
      decoding_->on_repeated_key(name_);
      builder_->truncate(row);
    }
    builder_->pad_to(row, State::absent);
  }
  decode_value(cursor);
}

void JsonDecoder::decode_as_field(JsonCursor& cursor, std::size_t field) {
  children_[field].decode_member(cursor, builder_->size());
  builder_->end_struct();
}

// The slot of the field that `matches`, or else an empty one. `name` lies in padded memory.
template <class Matches>
std::uint32_t& JsonDecoder::slot_of(std::string_view name, const Matches& matches) {
  for (std::size_t slot = hash_name(name);; ++slot) {
    std::uint32_t& field = fields_by_name_[slot & (fields_by_name_.size() - 1)];
    if (field == 0 || matches(children_[field - 1])) return field;
  }
}

void JsonDecoder::index_fields() {
  constexpr std::size_t kSlotsForField = 8;
  fields_by_name_.resize(std::bit_ceil((children_.size() * kSlotsForField) + 1), 0);
  Bytes name;
  name.reserve(0);
  for (auto field = static_cast<std::uint32_t>(children_.size()); field > 0; --field) {
    name.clear();
    append(name, children_[field - 1].name_);
    slot_of(view(name), [&](const JsonDecoder& other) { return other.name_ == view(name); }) = field;
  }
}

// Most keys have no escapes, and are compared as they are written.
[[gnu::always_inline]] inline std::size_t JsonDecoder::find_field(JsonCursor& cursor) {
  if (fields_by_name_.empty()) index_fields();
  const std::uint32_t field =
      slot_of(cursor.raw_string(), [&](const JsonDecoder& other) { return cursor.accept_key(other.key_); });
  return field != 0 ? field - 1 : find_escaped_field(cursor);
}

std::size_t JsonDecoder::find_escaped_field(JsonCursor& cursor) {
  const std::string_view key = cursor.key();
  if (const std::uint32_t field = slot_of(key, [&](const JsonDecoder& other) { return other.name_ == key; }))
    return field - 1;
  if (is_guess_) throw WrongGuess();
  throw BadValue(fmt::format("the field {} is not in the schema", excerpt(key)), std::string(kUnknownFieldHint));
}

void JsonDecoder::decode_struct(JsonCursor& cursor) {
  const std::size_t row = builder_->size();
  JsonDecoder* const fields = children_.data();
  JsonDecoder* const fields_end = fields + children_.size();
  // Keys mostly come in the same order. Where they do not, trying the next one first only misleads the processor.
  JsonDecoder* expected = fields;
  int trust = 2;
  cursor.advance();
  for (bool next = !cursor.accept('}'); next; next = cursor.more('}')) {
    const bool as_expected = trust > 0 && expected != fields_end && cursor.accept_key(expected->key_);
    JsonDecoder* field = as_expected ? expected : fields + find_field(cursor);
    trust += (2 * static_cast<int>(field == expected)) - 1;
    try {
      field->decode_member(cursor, row);
    } catch (BadValue& bad) {
      bad.inside(spell_name(field->name_));
      throw;
    }
    expected = field + 1;
  }
  builder_->end_struct();
}

void JsonDecoder::decode_array(JsonCursor& cursor) {
  JsonDecoder& elements = children_.front();
  std::size_t index = 0;
  cursor.advance();
  for (bool next = !cursor.accept(']'); next; next = cursor.more(']'), ++index) {
    try {
      elements.decode_value(cursor);
    } catch (BadValue& bad) {
      bad.inside(fmt::format("[{}]", index));
      throw;
    }
  }
  builder_->end_list();
}

// Keys are seldom repeated, so a map is read twice only once two of its keys have had one hash.
void JsonDecoder::decode_map(JsonCursor& cursor) {
  const JsonCursor::Mark start = cursor.mark();
  if (!has_repeated_keys_) {
    key_hashes_.clear();
    cursor.each_member([&](std::string_view key) {
      key_hashes_.push_back(std::hash<std::string_view>()(key));
      decode_entry(cursor, key);
    });
    std::ranges::sort(key_hashes_);
    has_repeated_keys_ = std::ranges::adjacent_find(key_hashes_) != key_hashes_.end();
  }
  if (has_repeated_keys_) {
    builder_->truncate(builder_->size());
    cursor.rewind(start);
    decode_last_of_each_key(cursor);
  }
  builder_->end_list();
}

void JsonDecoder::decode_entry(JsonCursor& cursor, std::string_view key) {
  ColumnBuilder& entries = builder_->child(0);
  const std::string name(key);  // the cursor's next string may overwrite the key
  try {
    push_parsed(entries.child(0), name, decoding_->rounding);
    children_.front().decode(cursor);
  } catch (BadValue& bad) {
    bad.inside(spell_name(name));
    throw;
  }
  entries.end_struct();
}

void JsonDecoder::decode_last_of_each_key(JsonCursor& cursor) {
  const JsonCursor::Mark start = cursor.mark();
  std::unordered_map<std::string, std::size_t> remaining;
  cursor.each_member([&](std::string_view key) {
    if (++remaining[std::string(key)] > 1) {
      if (!decoding_->on_repeated_key) throw BadValue(fmt::format("an object has the key {} twice", excerpt(key)));
      decoding_->on_repeated_key(std::nullopt);
    }
    cursor.skip(depth_ + 1);
  });
  cursor.rewind(start);
  cursor.each_member([&](std::string_view key) {
    if (--remaining[std::string(key)] == 0) return decode_entry(cursor, key);
    cursor.skip(depth_ + 1);
  });
}

bool JsonDecoder::decode_wrapper(JsonCursor& cursor) {
  const std::optional<Unwrapped> value = unwrap(cursor);
  if (!value) return false;
  const Type& type = builder_->type();
  if (is_guess_ && !type.is_as_written) {
    const bool are_numbers = type.is_number() && value->wrapper < Wrapper::oid;
    if (are_numbers ? value->wrapper > type.wrapper : value->wrapper != type.wrapper) throw WrongGuess();
    if (const auto numeral = scan_numeral(value->text, NumberGrammar::json); numeral && are_numbers) {
      if (!push_inferred_number(*builder_, *numeral)) throw WrongGuess();
      return true;
    }
  }
  push_parsed(*builder_, value->text, decoding_->rounding);
  return true;
}

void JsonDecoder::decode_unusual(JsonCursor& cursor) {
  const Type& type = builder_->type();
  const char first = cursor.peek();
  if (first == 'n') {
    cursor.scalar();
    builder_->push_missing();
  } else if (type.kind == Kind::json) {
    cursor.copy(builder_->text_bytes(), depth_);
    builder_->end_text();
  } else if (type.kind == Kind::map && first == '{') {
    decode_map(cursor);
  } else if (type.takes_one) {
    children_.front().decode(cursor);
    builder_->end_list();
  } else if (first == '{' && decoding_->unwraps && !type.is_nested() && decode_wrapper(cursor)) {
    return;
  } else if (first == '"' && type.holds_cells) {
    decode_text(cursor.string());
  } else if (is_guess_) {
    if (first == '"' || first == '{' || first == '[') throw WrongGuess();
    const std::string_view text = cursor.scalar();
    if (type.is_as_written) {
      builder_->push(text);
    } else if (const auto numeral = scan_numeral(text, NumberGrammar::json)) {
      if (!push_inferred_number(*builder_, *numeral)) throw WrongGuess();
    } else {
      if (type.kind != Kind::boolean) throw WrongGuess();
      builder_->push(first == 't');
    }
  } else if (first == '{' || first == '[' || type.is_nested()) {
    Bytes shown;
    cursor.copy(shown, depth_);
    throw BadValue(fmt::format("{} is not of the type {}", excerpt(view(shown)), brief_type_name(type)),
                   "the type json holds any value");
  } else {
    const std::string_view text = first == '"' ? cursor.string() : cursor.scalar();
    if (type.is_dated() && decoding_->push_date) return decoding_->push_date(*builder_, text);
    push_parsed(*builder_, text, decoding_->rounding);
  }
}

}  // namespace treefold
