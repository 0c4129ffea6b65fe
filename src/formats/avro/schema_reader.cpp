#include <charconv>

#include "base/limits.h"
#include "base/strings.h"
#include "formats/avro/schema.h"
#include "formats/typed/foreign_types.h"
#include "formats/typed/typed_reader.h"
#include "values/json/cursor.h"

namespace treefold {
namespace {

// Records that each name the one before twice would otherwise take for ever.
constexpr std::size_t kMostWeight = 500'000;
constexpr std::size_t kUuidBytes = 16;
constexpr std::size_t kDurationBytes = 12;

struct Primitive {
  std::string_view name;
  AvroForm form;
  Kind kind;
};

constexpr Primitive kPrimitives[] = {
    {"null", AvroForm::null, Kind::null},      {"boolean", AvroForm::boolean, Kind::boolean},
    {"int", AvroForm::integer, Kind::integer}, {"long", AvroForm::integer, Kind::integer},
    {"float", AvroForm::float32, Kind::real},  {"double", AvroForm::float64, Kind::real},
    {"bytes", AvroForm::bytes, Kind::binary},  {"string", AvroForm::bytes, Kind::string}};

struct Temporal {
  std::string_view name;
  Kind kind;
  int scale;
  std::int64_t factor = 1;
};

constexpr Temporal kTemporals[] = {{"date", Kind::date, 0},
                                   {"time-millis", Kind::time, kMicroseconds, 1000},
                                   {"time-micros", Kind::time, kMicroseconds},
                                   {"time-nanos", Kind::time, kNanoseconds},
                                   {"timestamp-millis", Kind::timestamptz, kMicroseconds, 1000},
                                   {"timestamp-micros", Kind::timestamptz, kMicroseconds},
                                   {"timestamp-nanos", Kind::timestamptz, kNanoseconds},
                                   {"local-timestamp-millis", Kind::timestamp, kMicroseconds, 1000},
                                   {"local-timestamp-micros", Kind::timestamp, kMicroseconds},
                                   {"local-timestamp-nanos", Kind::timestamp, kNanoseconds}};

// The members of a JSON object, in any order. The cursor is behind the object when this goes.
class Members {
 public:
  explicit Members(JsonCursor& cursor) : cursor_(cursor) {
    cursor.each_member([&](std::string_view key) {
      marks_[std::string(key)] = cursor.mark();
      cursor.skip();
    });
    end_ = cursor.mark();
  }
  Members(const Members&) = delete;
  Members& operator=(const Members&) = delete;
  ~Members() { cursor_.rewind(end_); }

  // Puts the cursor on the member's value, if there is one.
  [[nodiscard]] bool find(const std::string& key) const {
    const auto found = marks_.find(key);
    if (found != marks_.end()) cursor_.rewind(found->second);
    return found != marks_.end();
  }
  void require(const std::string& key) const {
    if (!find(key)) throw DamagedFile(fmt::format("a part of its schema lacks \"{}\"", key));
  }
  [[nodiscard]] std::optional<std::string> text(const std::string& key) const {
    if (!find(key) || cursor_.peek() != '"') return std::nullopt;
    return std::string(cursor_.string());
  }
  [[nodiscard]] std::string required_text(const std::string& key) const {
    require(key);
    return std::string(cursor_.string());
  }
  // -1 for anything but a whole number. Some writers quote it.
  [[nodiscard]] int number(const std::string& key, int otherwise = -1) const {
    if (!find(key)) return otherwise;
    const std::string_view digits = cursor_.peek() == '"' ? cursor_.string() : cursor_.raw();
    int value = -1;
    return std::from_chars(digits.begin(), digits.end(), value).ptr == digits.end() ? value : -1;
  }

 private:
  JsonCursor& cursor_;
  std::map<std::string, JsonCursor::Mark> marks_;
  JsonCursor::Mark end_{};
};

void make_text(AvroNode& node, const std::string& note, std::initializer_list<Kind> kinds) {
  node.type = noted_type(note, kinds, plain_type(Kind::string));
  node.meaning = same_type(*node.type, *plain_type(Kind::string)) ? AvroMeaning::text : AvroMeaning::parsed_text;
}

// As the specification says, a logical type that is unknown or invalid leaves the stored one.
void apply_logical_type(AvroNode& node, const Members& members) {
  const std::string name = members.text("logicalType").value_or("");
  const auto mean = [&](AvroMeaning meaning, TypePtr type) {
    node.meaning = meaning;
    node.type = std::move(type);
  };
  const TypePtr& text = plain_type(Kind::string);
  const auto* temporal = std::ranges::find(kTemporals, name, &Temporal::name);
  if (node.form == AvroForm::integer && temporal != std::end(kTemporals)) {
    mean(AvroMeaning::moment,
         temporal->kind == Kind::date ? plain_type(Kind::date) : temporal_type(temporal->kind, temporal->scale));
    node.factor = temporal->factor;
  } else if (node.type->kind == Kind::string) {
    make_text(node, members.text(kTypeKey).value_or(""), {Kind::string, Kind::json});
  } else if (node.type->kind == Kind::binary && name == "decimal") {
    const int precision = members.number("precision");
    node.scale = members.number("scale", 0);
    if (precision < 1 || node.scale < 0 || node.scale > precision) return;
    mean(AvroMeaning::decimal, precision > kMaxPrecision ? text : decimal_type(precision, node.scale));
  } else if (node.form == AvroForm::bytes && name == "big-decimal") {
    mean(AvroMeaning::big_decimal, text);
  } else if (name == "uuid" && node.size == kUuidBytes) {
    mean(AvroMeaning::uuid, text);
  } else if (name == "duration" && node.size == kDurationBytes) {
    mean(AvroMeaning::duration, text);
  }
}

void adopt(AvroNode& parent, const AvroNode& child) {
  parent.children.push_back(&child);
  parent.depth = std::max(parent.depth, child.depth + (parent.form == AvroForm::choice ? 0 : 1));
  parent.weight += child.weight;
  if (parent.depth > kMaxNesting)
    throw DamagedFile(fmt::format("its schema nests over {} levels", fmt::group_digits(kMaxNesting)));
  if (parent.weight > kMostWeight) {
    throw DamagedFile(fmt::format("its schema has over {} parts", fmt::group_digits(kMostWeight)));
  }
}

class Parser {
 public:
  Parser(std::string_view json, std::deque<AvroNode>& nodes) : cursor_(json), nodes_(nodes) {}

  const AvroNode& root() {
    const JsonCursor::Mark start = cursor_.mark();
    cursor_.skip();  // checks the depth
    cursor_.expect_end();
    cursor_.rewind(start);
    const AvroNode& value = parse("");
    if (value.form == AvroForm::record) return value;
    AvroNode& record = add(AvroForm::record);
    adopt(record, value);
    record.least_bytes = value.least_bytes;
    const auto is_object = [](const AvroNode* node) { return node->form == AvroForm::record; };
    const bool is_inlined = value.form == AvroForm::map ||
                            (value.form == AvroForm::choice && std::ranges::all_of(value.children, is_object));
    record.type = struct_type({noted_field("value", value.type, is_inlined, {})});
    return record;
  }

 private:
  AvroNode& add(AvroForm form, Kind kind = Kind::null) {
    return nodes_.emplace_back(AvroNode{.form = form, .type = plain_type(kind)});
  }

  // `space` is the enclosing namespace with its dot, or empty.
  const AvroNode& parse(const std::string& space) {
    if (cursor_.peek() == '[') return parse_union(space);
    if (cursor_.peek() == '{') return parse_object(space);
    const std::string name(cursor_.string());
    const AvroNode* node = add_primitive(name);
    return node != nullptr ? *node : look_up(name, space);
  }

  AvroNode* add_primitive(std::string_view name) {
    const auto* primitive = std::ranges::find(kPrimitives, name, &Primitive::name);
    if (primitive == std::end(kPrimitives)) return nullptr;
    AvroNode& node = add(primitive->form, primitive->kind);
    if (primitive->kind == Kind::string) node.meaning = AvroMeaning::text;
    if (primitive->kind == Kind::null) node.least_bytes = 0;
    return &node;
  }

  const AvroNode& look_up(const std::string& name, const std::string& space) {
    auto found = named_.find(name.find('.') == std::string::npos ? space + name : name);
    if (found == named_.end()) found = named_.find(name);
    if (found == named_.end()) throw DamagedFile(fmt::format("its schema does not define {}", excerpt(name)));
    if (found->second->type) return *found->second;
    AvroNode& node = add(AvroForm::recursion, Kind::json);
    node.children.push_back(found->second);
    return node;
  }

  const AvroNode& parse_union(const std::string& space) {
    AvroNode& node = add(AvroForm::choice);
    std::vector<TypePtr> types;
    cursor_.each_element([&] {
      adopt(node, parse(space));
      if (node.children.back()->form == AvroForm::choice) throw DamagedFile("its schema has a union within a union");
      types.push_back(node.children.back()->type);
    });
    node.type = union_type(types);
    return node;
  }

  const AvroNode& parse_object(const std::string& space) {
    const Members members(cursor_);
    members.require("type");
    if (cursor_.peek() != '"') return parse(space);
    const std::string name(cursor_.string());
    if (name == "record" || name == "error") return parse_record(members, space);
    if (name == "array" || name == "map") return parse_list(members, name == "map", space);
    if (name == "enum") return parse_enum(members, space);
    AvroNode* node = name == "fixed" ? &parse_fixed(members, space) : add_primitive(name);
    if (node == nullptr) return look_up(name, space);
    apply_logical_type(*node, members);
    return *node;
  }

  // Gives the full name.
  std::string define(const AvroNode& node, const Members& members, const std::string& space) {
    std::string name = members.required_text("name");
    if (name.find('.') == std::string::npos) {
      const auto own_space = members.text("namespace");
      name.insert(0, own_space ? *own_space + (own_space->empty() ? "" : ".") : space);
    }
    named_[name] = &node;
    return name;
  }

  const AvroNode& parse_enum(const Members& members, const std::string& space) {
    AvroNode& node = add(AvroForm::symbol, Kind::string);
    define(node, members, space);
    members.require("symbols");
    cursor_.each_element([&] { node.symbols.emplace_back(cursor_.string()); });
    return node;
  }

  AvroNode& parse_fixed(const Members& members, const std::string& space) {
    AvroNode& node = add(AvroForm::fixed, Kind::binary);
    const std::string name = define(node, members, space);
    const int size = members.number("size");
    if (size < 0) throw DamagedFile(fmt::format("its schema gives {} no size", excerpt(name)));
    node.size = static_cast<std::size_t>(size);
    node.least_bytes = std::min<std::size_t>(node.size, 1);
    return node;
  }

  const AvroNode& parse_list(const Members& members, bool is_map, const std::string& space) {
    AvroNode& node = add(is_map ? AvroForm::map : AvroForm::array);
    if (is_map) {
      AvroNode& key = add(AvroForm::bytes);
      make_text(key, members.text(kAvroMapKeyKey).value_or(""),
                {Kind::null, Kind::boolean, Kind::integer, Kind::decimal, Kind::real, Kind::string, Kind::binary,
                 Kind::json, Kind::date, Kind::time, Kind::timestamp, Kind::timestamptz});
      adopt(node, key);
    }
    members.require(is_map ? "values" : "items");
    adopt(node, parse(space));
    const TypePtr& item = node.children.back()->type;
    node.type = is_map ? map_type(node.children.front()->type, item) : array_type(item);
    return node;
  }

  const AvroNode& parse_record(const Members& members, const std::string& outer_space) {
    AvroNode& node = add(AvroForm::record);
    node.type = nullptr;  // until its fields are known
    node.least_bytes = 0;
    const std::string name = define(node, members, outer_space);
    const std::string space = name.substr(0, name.rfind('.') + 1);
    std::vector<Field> fields;
    members.require("fields");
    cursor_.each_element([&] {
      const Members field(cursor_);
      field.require("type");
      const AvroNode& child = parse(space);
      adopt(node, child);
      node.least_bytes = std::max(node.least_bytes, child.least_bytes);
      fields.push_back(noted_field(field.text(kAvroNameKey).value_or(field.required_text("name")), child.type,
                                   field.find(kInlinedKey), field.text("doc").value_or("")));
    });
    node.type = foreign_struct(std::move(fields), members.text(kAvroNameKey).value_or(name));
    return node;
  }

  JsonCursor cursor_;
  std::deque<AvroNode>& nodes_;
  std::map<std::string, const AvroNode*> named_;
};

}  // namespace

AvroSchema::AvroSchema(std::string_view json) {
  try {
    root_ = &Parser(json, nodes_).root();
  } catch (const BadJson& bad) {
    throw DamagedFile(fmt::format("its schema is not valid at byte {}: {}", bad.offset, bad.message));
  }
}

}  // namespace treefold
