#include <fmt/format.h>
#include <utf8proc.h>

#include <map>
#include <set>

#include "base/strings.h"
#include "formats/avro/schema.h"
#include "formats/typed/foreign_types.h"
#include "values/json/encoder.h"
#include "values/type_text.h"

namespace treefold {
namespace {

std::string without_accents(std::string_view text) {
  utf8proc_uint8_t* mapped = nullptr;
  const auto size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &mapped,
                                 static_cast<utf8proc_option_t>(UTF8PROC_DECOMPOSE | UTF8PROC_STRIPMARK));
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(mapped, std::free);
  return size < 0 ? std::string(text) : std::string(mapped, mapped + size);
}

// Avro's names are [A-Za-z_][A-Za-z0-9_]*.
std::string legal_name(std::string_view name) {
  std::string legal;
  for (const char c : without_accents(name)) {
    if (starts_character(c)) legal += is_letter(c) || is_digit(c) ? c : '_';
  }
  return legal.empty() || is_digit(legal.front()) ? '_' + legal : legal;
}

// With its namespace, which is `space` unless the name has dots.
std::string legal_record_name(std::string_view name, const std::string& space) {
  static const std::set<std::string> kTypeNames = {"null",   "boolean", "int",  "long",  "float", "double", "bytes",
                                                   "string", "record",  "enum", "array", "map",   "fixed",  "error"};
  std::vector<std::string> parts = split(name, '.');
  if (parts.empty()) parts.emplace_back();
  for (std::string& part : parts) part = legal_name(part);
  if (kTypeNames.contains(parts.back())) parts.back() += '_';
  return (parts.size() == 1 ? space : "") + join(parts, ".");
}

std::string attribute(std::string_view key, std::string_view text) {
  return fmt::format(R"(,"{}":{})", key, json_string(text));
}

// Of two that are the same type: whether one definition says all about both.
bool same_notes(const Type& a, const Type& b) {
  if (a.is_list()) return same_notes(*a.element, *b.element);
  return a.struct_name == b.struct_name && std::ranges::equal(a.fields, b.fields, [](const Field& x, const Field& y) {
           return x.description == y.description && x.inlined == y.inlined && same_notes(*x.type, *y.type);
         });
}

std::string plain_schema(const Type& type) {
  const auto moment = [&](std::string_view name) {
    return fmt::format(R"({{"type":"long","logicalType":"{}-{}"}})", name,
                       type.scale == kNanoseconds ? "nanos" : "micros");
  };
  switch (type.kind) {
    case Kind::boolean:
      return R"("boolean")";
    case Kind::integer:
      return R"("long")";
    case Kind::real:
      return R"("double")";
    case Kind::binary:
      return R"("bytes")";
    case Kind::decimal:
      return fmt::format(R"({{"type":"bytes","logicalType":"decimal","precision":{},"scale":{}}})", type.precision,
                         type.scale);
    case Kind::date:
      return R"({"type":"int","logicalType":"date"})";
    case Kind::time:
      return moment("time");
    case Kind::timestamp:
      return moment("local-timestamp");
    case Kind::timestamptz:
      return moment("timestamp");
    default:
      if (type.kind == Kind::string && type.max_length == 0) return R"("string")";
      return fmt::format(R"({{"type":"string"{}}})", attribute(kTypeKey, type_name(type)));
  }
}

class SchemaWriter {
 public:
  explicit SchemaWriter(const Type& records) { reserve_stated_names(records); }

  // A struct without a name is called after its field. `space` is the enclosing namespace with its dot, or empty.
  std::string record(const Type& type, const std::string& field_name, const std::string& space) {
    const bool is_stated = !type.struct_name.empty();
    const std::string wanted = legal_record_name(is_stated ? type.struct_name : legal_name(field_name), space);
    const std::string name = free_name(wanted, [&](const std::string& candidate) {
      const auto found = defined_.find(candidate);
      if (found == defined_.end()) return !is_stated && stated_.contains(candidate.substr(space.size()));
      return !same_type(*found->second, type) || !same_notes(*found->second, type);
    });
    if (!defined_.emplace(name, &type).second) return json_string(name);
    const bool is_changed = is_stated && name != type.struct_name && name != space + type.struct_name;
    return fmt::format(R"({{"type":"record","name":"{}"{},"fields":[{}]}})", name,
                       is_changed ? attribute(kAvroNameKey, type.struct_name) : "",
                       fields(type, name.substr(0, name.rfind('.') + 1)));
  }

 private:
  void reserve_stated_names(const Type& type) {
    stated_.insert(type.struct_name);
    if (type.is_list()) reserve_stated_names(*type.element);
    for (const Field& field : type.fields) reserve_stated_names(*field.type);
  }

  std::string fields(const Type& type, const std::string& space) {
    // A name that is legal stays as it is, whatever comes before it.
    const std::vector<std::string> names = type.field_names();
    std::set<std::string> taken(names.begin(), names.end());
    std::map<std::string, int> uses;
    std::vector<std::string> written;
    for (const Field& field : type.fields) {
      std::string name = legal_name(field.name);
      std::string notes;
      if (name != field.name) {
        // Names in another script all become underscores, and are numbered without a search from the start.
        if (const int use = ++uses[name]; use > 1) name += fmt::format("_{}", use);
        name = free_name(name, [&](const std::string& candidate) { return !taken.insert(candidate).second; });
        notes += attribute(kAvroNameKey, field.name);
      }
      if (!field.description.empty()) notes += attribute("doc", field.description);
      if (field.inlined) notes += attribute(kInlinedKey, "true");
      written.push_back(fmt::format(R"({{"name":"{}","type":{},"default":null{}}})", name,
                                    nullable(*field.type, name, space), notes));
    }
    return join(written, ",");
  }

  std::string nullable(const Type& type, const std::string& field_name, const std::string& space) {
    if (type.kind == Kind::null) return R"("null")";
    return fmt::format(R"(["null",{}])", present(type, field_name, space));
  }

  std::string present(const Type& type, const std::string& field_name, const std::string& space) {
    if (type.kind == Kind::structure) return record(type, field_name, space);
    if (type.kind == Kind::array) {
      return fmt::format(R"({{"type":"array","items":{}}})", nullable(*type.element, field_name, space));
    }
    if (type.kind != Kind::map) return plain_schema(type);
    const bool has_text_keys = same_type(*type.key_type(), *plain_type(Kind::string));
    return fmt::format(R"({{"type":"map","values":{}{}}})", nullable(*type.value_type(), field_name, space),
                       has_text_keys ? "" : attribute(kAvroMapKeyKey, type_name(*type.key_type())));
  }

  std::set<std::string> stated_;
  std::map<std::string, const Type*> defined_;
};

}  // namespace

std::string avro_schema_of(const Type& records, const std::string& name) {
  return SchemaWriter(records).record(records, name, "");
}

}  // namespace treefold
