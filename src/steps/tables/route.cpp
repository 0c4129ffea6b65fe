#include "steps/tables/route.h"

#include "base/strings.h"
#include "values/type_text.h"

namespace treefold {
namespace {

struct Step {
  std::size_t field;
  std::size_t length;  // of its name in the path
};

// A name may hold dots, so the longest that fits is taken.
std::optional<Step> first_step(const Type& type, std::string_view path) {
  for (std::size_t end = path.size() + 1; end-- > 0;) {
    if (end < path.size() && path[end] != '.') continue;
    const std::string_view name = path.substr(0, end);
    if (const auto field = type.find_field(name)) return Step{*field, end};
    for (std::size_t i = 0; name.starts_with('"') && i < type.fields.size(); ++i) {
      if (enclose(type.fields[i].name, '"') == name) return Step{i, end};
    }
  }
  return std::nullopt;
}

// The child that a path may pass through without naming it.
std::optional<std::size_t> unspoken_step(const Type& type, bool is_map_entry) {
  if (type.is_list()) return 0;
  if (is_map_entry) return 1;
  const auto inlined = std::ranges::find_if(type.fields, &Field::inlined);
  if (inlined == type.fields.end()) return std::nullopt;
  return inlined - type.fields.begin();
}

Error unknown_path_error(const Dataset& dataset, const Text& path, std::size_t offset, const Type& holder) {
  const std::string name = split(path.value.substr(offset), '.').front();
  const std::string owner = offset == 0 ? dataset.name : path.value.substr(0, offset - 1);
  const std::string which = holder.kind == Kind::structure ? "" : ", which is " + brief_type_name(holder);
  const Error error =
      unknown_name_error("unknown-field", path.span_of(offset, name.size()),
                         fmt::format("no field '{}' in {}{}", name, owner, which), name, holder.field_names());
  return holder.kind == Kind::json ? error.with_hint("the step `extract` reads paths inside json") : error;
}

}  // namespace

FoundPath find_path(const Dataset& dataset, const Text& path) {
  const std::string_view text = path.value;
  const Type* type = dataset.type.get();
  const bool names_dataset = text.starts_with(dataset.name + ".") && !first_step(*type, text);
  FoundPath found;
  bool is_map_entry = false;
  for (std::size_t offset = names_dataset ? dataset.name.size() + 1 : 0; offset <= text.size();) {
    const std::optional<Step> step = first_step(*type, text.substr(offset));
    const std::optional<std::size_t> child = step ? step->field : unspoken_step(*type, is_map_entry);
    if (!child) {
      const bool is_shapeless = type->kind == Kind::null || (type->kind == Kind::structure && type->fields.empty());
      if (!is_shapeless) throw unknown_path_error(dataset, path, offset, *type);
      found.beyond = split(text.substr(offset), '.');
      break;
    }
    if (step) offset += step->length + 1;
    found.route.push_back(*child);
    is_map_entry = type->kind == Kind::map;
    type = child_type(*type, *child).get();
  }
  return found;
}

Route extended(Route route, std::size_t child) {
  route.push_back(child);
  return route;
}

const TypePtr& child_type(const Type& type, std::size_t child) {
  return type.is_list() ? type.element : type.fields[child].type;
}

const Type& type_at(const Type& records, const Route& route) {
  const Type* type = &records;
  for (const std::size_t child : route) type = child_type(*type, child).get();
  return *type;
}

ValuePath value_path(const Type& records, const Route& route) {
  ValuePath path;
  const Type* type = &records;
  for (const std::size_t child : route) {
    path.push_back(type->is_list() ? kIntoElements : child);
    type = child_type(*type, child).get();
  }
  return path;
}

const Column& column_at(const Column& records, const Route& route) {
  const Column* column = &records;
  for (const std::size_t child : route) column = &column->children[child];
  return *column;
}

Usage& use_route(Usage& usage, const Type& records, const Route& route) {
  Usage* used = &usage;
  const Type* type = &records;
  for (const std::size_t child : route) {
    if (type->kind == Kind::structure) used = &used->use_field(child);
    type = child_type(*type, child).get();
    if (type->kind == Kind::map) used->use_whole();
  }
  return *used;
}

}  // namespace treefold
