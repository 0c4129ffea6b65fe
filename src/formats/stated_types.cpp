#include "formats/stated_types.h"

#include <algorithm>

#include "base/errors.h"
#include "base/strings.h"
#include "values/type_text.h"

namespace treefold {
namespace {

using Entry = StatedTypes::Entry;

constexpr std::string_view kRecord = "$";

// A bare `map` or `struct`, where inference has not already followed it.
TypePtr as_object(const TypePtr& found, const Entry& entry) {
  if (found->kind == entry.kind || (entry.kind == Kind::structure && found->kind == Kind::null)) return found;
  if (entry.kind == Kind::structure) {
    throw mapping_error(
        "bad-type", entry.path.span,
        fmt::format("{} is {}, so it has no fields to infer", excerpt(entry.path.value), brief_type_name(*found)))
        .with_hint("name them, as in struct<id: integer>");
  }
  TypePtr values = plain_type(Kind::null);
  for (const Field& field : found->fields) values = common_type(values, field.type, Clash::become_json);
  return map_type(plain_type(Kind::string), values->kind == Kind::null ? plain_type(Kind::json) : values);
}

TypePtr replace(const TypePtr& found, const Entry& entry) {
  const bool is_for_elements = found->kind == Kind::array && entry.kind != Kind::array && entry.kind != Kind::json;
  if (is_for_elements) return with_element(*found, replace(found->element, entry));
  return entry.type ? entry.type : as_object(found, entry);
}

class PathWalk {
 public:
  explicit PathWalk(const Entry& entry) : entry_(entry) {}

  // `type` with the entry applied at `path` below it.
  [[nodiscard]] TypePtr apply(const TypePtr& type, std::string_view path) const {
    if (type->is_list()) {
      TypePtr list = with_element(*type, apply(type->element, path));
      if (list->kind == Kind::array || !list->key_type()->is_nested()) return list;
      throw mapping_error("bad-type", entry_.path.span, "a map's keys must be plain values");
    }
    // A name may hold dots, so the longest that fits is taken.
    for (std::size_t end = path.size() + 1; end-- > 0;) {
      if (end < path.size() && path[end] != '.') continue;
      const std::optional<std::size_t> index = type->find_field(path.substr(0, end));
      if (!index) continue;
      std::vector<Field> fields = type->fields;
      TypePtr& field = fields[*index].type;
      if (fields[*index].inlined) {
        field = apply(field, path);
      } else {
        field = end == path.size() ? replace(field, entry_) : apply(field, path.substr(end + 1));
      }
      return with_fields(*type, std::move(fields));
    }
    throw unknown(*type, path);
  }

 private:
  [[nodiscard]] Error unknown(const Type& type, std::string_view rest) const {
    const std::string_view path = entry_.path.value;
    const std::string_view name = rest.substr(0, rest.find('.'));
    const std::size_t offset = path.size() - rest.size();
    const std::string owner = offset == 0 ? "the source" : excerpt(path.substr(0, offset - 1));
    const bool is_plain = type.kind != Kind::structure;
    return unknown_name_error(
        "unknown-field", entry_.path.span_of(offset, name.size()),
        fmt::format("`types` names {}, but {} {}has no field {}", excerpt(path), owner,
                    is_plain ? fmt::format("is {} and ", brief_type_name(type)) : "", excerpt(name)),
        name, type.field_names());
  }

  const Entry& entry_;
};

}  // namespace

StatedTypes::StatedTypes(const Yaml& option) {
  ErrorList errors;
  for (const YamlEntry& item : option.as_map()) {
    errors.attempt([&] {
      const Text& text = item.value.as_text();
      const bool is_map = equal_ignoring_case(trim(text.value), "map");
      if (is_map || equal_ignoring_case(trim(text.value), "struct")) {
        entries_.push_back({item.key, nullptr, is_map ? Kind::map : Kind::structure});
        return;
      }
      const TypePtr type = parse_type(text);
      entries_.push_back({item.key, type, type->kind});
    });
  }
  errors.raise();
  // A field's type comes before those of its parts.
  std::ranges::stable_sort(entries_, {}, [](const Entry& entry) { return entry.path.value.size(); });
}

std::optional<Kind> StatedTypes::object_kind(const std::vector<std::string>& path) const {
  for (const Entry& entry : entries_) {
    if (!entry.type && equal_ignoring_case(entry.path.value, path.empty() ? std::string(kRecord) : join(path, "."))) {
      return entry.kind;
    }
  }
  return std::nullopt;
}

TypePtr StatedTypes::apply(TypePtr records) const {
  ErrorList errors;
  for (const Entry& entry : entries_) {
    if (entry.path.value == kRecord && !entry.type) continue;
    errors.attempt([&] { records = PathWalk(entry).apply(records, entry.path.value); });
  }
  errors.raise();
  return records;
}

}  // namespace treefold
