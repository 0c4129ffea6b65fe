#include "formats/saved_schema.h"

#include "base/errors.h"
#include "values/type_text.h"

namespace treefold {
namespace {

constexpr std::string_view kVersionKey = "treefold_schema";
constexpr std::int64_t kVersion = 1;

bool holds_struct(const Type& type) {
  if (type.kind == Kind::map) return holds_struct(*type.value_type());
  return type.kind == Kind::array ? holds_struct(*type.element) : type.kind == Kind::structure;
}

class SchemaWriter {
 public:
  void write_parts(const Type& type, std::size_t level) {
    if (type.kind == Kind::array) {
      write_entry("array", *type.element, false, level);
    } else if (type.kind == Kind::map) {
      write_entry("key", *type.key_type(), false, level);
      write_entry("map", *type.value_type(), false, level);
    } else {
      write_line(level, type.fields.empty() ? "fields: {}" : "fields:");
      for (const Field& field : type.fields) write_entry(spell_yaml(field.name), *field.type, field.inlined, level + 1);
    }
  }

  std::string text = fmt::format("{}: {}\n", kVersionKey, kVersion);

 private:
  void write_entry(std::string_view key, const Type& type, bool inlined, std::size_t level) {
    if (!inlined && !holds_struct(type)) return write_line(level, fmt::format("{}: {}", key, type_name(type)));
    write_line(level, fmt::format("{}:", key));
    if (inlined) write_line(level + 1, "inlined: true");
    if (type.is_nested()) return write_parts(type, level + 1);
    write_entry("type", type, false, level + 1);
  }

  void write_line(std::size_t level, std::string_view line) { text += fmt::format("{:{}}{}\n", "", level * 2, line); }
};

TypePtr read_type(const Yaml& yaml);

TypePtr read_fields(const Yaml& yaml) {
  std::vector<Field> fields;
  for (const auto& [name, type] : yaml.as_map()) fields.push_back({name.value, read_type(type), type.flag("inlined")});
  return struct_type(std::move(fields));
}

TypePtr read_type(const Yaml& yaml) {
  if (!yaml.is_map()) return parse_type(yaml.as_text());
  yaml.allow_keys(std::vector<std::string>{"fields", "array", "map", "key", "type", "inlined"}, "a type");
  if (const Yaml* type = yaml.find("type")) return read_type(*type);
  if (const Yaml* element = yaml.find("array")) return array_type(read_type(*element));
  const Yaml* values = yaml.find("map");
  if (values == nullptr) return read_fields(yaml.require("fields", "a struct"));
  const Yaml& key = yaml.require("key", "a map");
  TypePtr key_type = read_type(key);
  if (key_type->is_nested()) throw mapping_error("bad-type", key.span(), "a map's keys must be plain values");
  return map_type(std::move(key_type), read_type(*values));
}

}  // namespace

std::string write_schema(const Type& records) {
  SchemaWriter writer;
  writer.write_parts(records, 0);
  return std::move(writer.text);
}

TypePtr read_schema(const Yaml& document) {
  const Yaml* version = document.find(kVersionKey);
  if (version == nullptr || version->as_integer() != kVersion) {
    throw mapping_error("bad-schema", version ? version->span() : document.span(),
                        fmt::format("a saved schema starts with `{}: {}`", kVersionKey, kVersion))
        .with_hint("write one with `treefold schema FILE -o SCHEMA`");
  }
  document.allow_keys(std::vector<std::string>{std::string(kVersionKey), "fields"}, "a schema");
  return read_fields(document.require("fields", "a schema"));
}

}  // namespace treefold
