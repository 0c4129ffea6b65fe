#include "recipes/edits/nodes.h"

#include <charconv>

#include "base/strings.h"
#include "plan/node.h"
#include "steps/kinds.h"
#include "values/type_text.h"

namespace treefold::edits {
namespace {

constexpr std::size_t kPartDepth = 2;  // of the path of a source, a step or a target

template <class Test>
YamlEntry* first_entry(Yaml& map, const Test& has_key) {
  const auto found = std::ranges::find_if(map.entries, [&](const YamlEntry& one) { return has_key(one.key.value); });
  return found == map.entries.end() ? nullptr : &*found;
}

// The name that a copy gets, or nothing for any other text.
std::optional<std::string> copied_name(const Text& text) {
  try {
    const Syntax syntax = parse_expression({.value = text.value});
    if (syntax.form == Syntax::Form::name || syntax.form == Syntax::Form::member) return syntax.name;
    return std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

// Where an item stands: `fields` or one of its items, and the entry if that is a map.
struct ItemPlace {
  Yaml* holder = nullptr;
  std::size_t entry = 0;
};

std::vector<ItemPlace> item_places(Yaml& node) {
  std::vector<ItemPlace> places;
  for (Yaml& holder : list_of(node, "fields")) {
    for (std::size_t i = 0; i < (holder.is_map() ? holder.entries.size() : 1); ++i) places.push_back({&holder, i});
  }
  return places;
}

// So that each field is an item of its own.
std::vector<Yaml>& as_plain_list(Yaml& fields) {
  const bool is_list = fields.form == Yaml::Form::list;
  std::vector<Yaml> items;
  for (Yaml& item : is_list ? std::span(fields.items) : std::span(&fields, fields.form != Yaml::Form::nothing)) {
    if (!item.is_map() || (is_list && item.entries.size() == 1)) {
      items.push_back(item);
      continue;
    }
    for (YamlEntry& entry : item.entries) items.push_back({.form = Yaml::Form::map, .entries = {entry}});
  }
  if (!is_list) fields = new_list({}, fields.is_flow || fields.is_scalar());
  return fields.items = std::move(items);
}

// For a place in a map of fields. Nothing for a wildcard, which has no name.
std::optional<YamlEntry> as_entry(const Yaml& item) {
  if (item.is_map()) return item.entries.front();
  const std::optional<std::string> name = copied_name(item.text);
  return name ? std::optional(YamlEntry{{.value = *name}, item}) : std::nullopt;
}

}  // namespace

Error refused_edit(std::string reason, std::string hint) {
  return mapping_error("refused-edit", {}, std::move(reason)).with_hint(std::move(hint));
}

Error lost_path(const MappingPath& path) { return refused_edit(fmt::format("the mapping has no {}", join(path, "."))); }

Yaml new_scalar(std::string value) { return yaml_scalar({.value = std::move(value)}); }

Yaml new_list(std::vector<Yaml> items, bool is_flow) {
  return {.form = Yaml::Form::list, .is_flow = is_flow, .items = std::move(items)};
}

Yaml new_map(std::vector<std::pair<std::string, Yaml>> entries, bool is_flow) {
  Yaml map{.form = Yaml::Form::map, .is_flow = is_flow};
  for (auto& [key, value] : entries) map.entries.push_back({{.value = std::move(key)}, std::move(value)});
  return map;
}

YamlEntry* entry_of(Yaml& map, std::string_view key) {
  return first_entry(map, [&](const std::string& other) { return other == key; });
}

Yaml* option_of(Yaml& map, std::string_view key) {
  YamlEntry* entry = entry_of(map, key);
  return entry == nullptr ? nullptr : &entry->value;
}

Yaml& set_option(Yaml& map, const std::string& key, Yaml value) {
  if (Yaml* old = option_of(map, key)) {
    if (old->is_scalar() && value.is_scalar() && !value.span().source) value.text.span = old->span();
    return *old = std::move(value);
  }
  if (!map.is_map()) map = new_map({});
  const auto is_later = [&](const YamlEntry& entry) { return entry.key.value == "fields" && key != "except"; };
  return map.entries.insert(std::ranges::find_if(map.entries, is_later), {{.value = key}, std::move(value)})->value;
}

void erase_option(Yaml& map, std::string_view key) {
  std::erase_if(map.entries, [&](const YamlEntry& entry) { return entry.key.value == key; });
}

std::span<Yaml> list_of(Yaml& map, std::string_view key) {
  Yaml* value = option_of(map, key);
  if (value == nullptr || value->form == Yaml::Form::nothing) return {};
  return value->form == Yaml::Form::list ? std::span(value->items) : std::span(value, 1);
}

void append_to(Yaml& map, const std::string& key, Yaml item) {
  const std::span<Yaml> old = list_of(map, key);
  Yaml* list = option_of(map, key);
  if (list == nullptr || list->form != Yaml::Form::list)
    list = &set_option(map, key, new_list({old.begin(), old.end()}, item.is_scalar()));
  list->items.push_back(std::move(item));
}

void erase_from(Yaml& map, const std::string& key, const std::function<bool(const Yaml&)>& is_it) {
  const std::span<Yaml> items = list_of(map, key);
  if (std::ranges::all_of(items, is_it)) return erase_option(map, key);
  std::erase_if(option_of(map, key)->items, is_it);
}

YamlEntry* step_kind_of(Yaml& step) {
  return first_entry(step, [](const std::string& key) {
    return std::ranges::any_of(step_kinds(), [&](const StepKind& kind) { return kind.options.key == key; });
  });
}

YamlEntry* node_kind_of(Yaml& node) {
  return first_entry(node, [](const std::string& key) { return std::ranges::count(kShapeNames, key) > 0; });
}

YamlEntry* join_kind_of(Yaml& join) {
  return first_entry(
      join, [](const std::string& key) { return key == "cross" || std::ranges::count(kJoinKindNames, key) > 0; });
}

bool is_node(Yaml& options) { return node_kind_of(options) != nullptr || options.find("fields") != nullptr; }

bool holds_fields(Yaml& options) {
  return is_node(options) && options.find("value") == nullptr && options.find("lookup") == nullptr;
}

bool inherits_rows(Yaml& node) {
  const YamlEntry* kind = node_kind_of(node);
  return kind == nullptr || kind->value.text.value == "$parent";
}

std::string Item::name() const { return key != nullptr ? key->value : copied_name(value->text).value_or(head().value); }

bool Item::is_wildcard() const { return key == nullptr && trim(value->text.value).ends_with('*'); }

std::vector<Item> items_of(Yaml& node) {
  std::vector<Item> items;
  for (const auto [holder, entry] : item_places(node)) {
    items.push_back(holder->is_map() ? Item{&holder->entries[entry].value, &holder->entries[entry].key} : Item{holder});
  }
  return items;
}

Yaml new_item(Text name, Yaml value) {
  if (value.is_scalar() && copied_name(value.text) == name.value) return value;
  return {.form = Yaml::Form::map, .entries = {{std::move(name), std::move(value)}}};
}

Yaml take_item(Yaml& node, std::size_t index) {
  const auto [holder, entry] = item_places(node).at(index);
  Yaml& fields = *option_of(node, "fields");
  if (holder->entries.size() > 1) {
    Yaml item{.form = Yaml::Form::map, .entries = {std::move(holder->entries[entry])}};
    holder->entries.erase(holder->entries.begin() + entry);
    return item;
  }
  if (holder == &fields) {
    Yaml item = std::exchange(fields, new_list({}));
    return item.is_map() ? Yaml{.form = Yaml::Form::map, .entries = std::move(item.entries)} : item;
  }
  Yaml item = std::move(*holder);
  fields.items.erase(fields.items.begin() + (holder - fields.items.data()));
  return item;
}

std::size_t insert_item(Yaml& node, std::optional<std::size_t> index, Yaml item) {
  if (node.find("fields") == nullptr) set_option(node, "fields", new_list({new_scalar("*")}));
  const std::vector<ItemPlace> places = item_places(node);
  const std::size_t at = std::min(index.value_or(places.size()), places.size());
  Yaml& fields = *option_of(node, "fields");
  const bool is_inside_map = at < places.size() && places[at].entry > 0;
  const std::optional<YamlEntry> entry = as_entry(item);
  if (entry && (fields.is_map() || is_inside_map)) {
    std::vector<YamlEntry>& entries = fields.is_map() ? fields.entries : places[at].holder->entries;
    entries.insert(entries.begin() + (fields.is_map() ? at : places[at].entry), *entry);
  } else if (fields.form == Yaml::Form::list && !is_inside_map) {
    const auto before = at < places.size() ? places[at].holder - fields.items.data() : std::ssize(fields.items);
    fields.items.insert(fields.items.begin() + before, std::move(item));
  } else {
    std::vector<Yaml>& items = as_plain_list(fields);
    items.insert(items.begin() + at, std::move(item));
  }
  return at;
}

void replace_item(Yaml& node, std::size_t index, Yaml item) {
  const auto [holder, entry] = item_places(node).at(index);
  Yaml& fields = *option_of(node, "fields");
  const std::optional<YamlEntry> named = as_entry(item);
  if (holder->is_map() && named && (item.is_map() || holder == &fields || holder->entries.size() > 1)) {
    YamlEntry& old = holder->entries[entry];
    const Span place = old.key.span;
    old = *named;
    if (!old.key.span.source) old.key.span = place;
  } else if (holder != &fields && holder->entries.size() <= 1) {
    *holder = std::move(item);
  } else {
    as_plain_list(fields)[index] = std::move(item);
  }
}

void each_node(Yaml& node, const MappingPath& path, const std::function<void(Yaml&, const MappingPath&)>& visit) {
  visit(node, path);
  if (Yaml* value = option_of(node, "value"); value != nullptr && is_node(*value)) each_node(*value, path, visit);
  MappingPath inner = path;
  inner.insert(inner.end(), {"fields", ""});
  const std::size_t index = inner.size() - 1;
  const std::vector<Item> items = items_of(node);
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (!items[i].value->is_map()) continue;
    inner.resize(index);
    inner.insert(inner.end(), {std::to_string(i), items[i].name()});
    each_node(*items[i].value, inner, visit);
  }
}

std::vector<Yaml*> sources_of(Yaml& node) {
  std::vector<Yaml*> sources;
  if (YamlEntry* kind = node_kind_of(node)) sources.push_back(&kind->value);
  for (Yaml& join : list_of(node, "join")) {
    if (YamlEntry* kind = join_kind_of(join)) sources.push_back(&kind->value);
  }
  return sources;
}

YamlEntry& part_at(Yaml& root, const MappingPath& path) {
  Yaml* section = path.size() >= kPartDepth ? option_of(root, path[0]) : nullptr;
  YamlEntry* part = section != nullptr ? entry_of(*section, path[1]) : nullptr;
  if (part == nullptr) throw lost_path(path);
  return *part;
}

std::size_t index_in(const MappingPath& item) {
  std::size_t index = 0;
  const char* const end = item.back().data() + item.back().size();
  if (item.back().empty() || std::from_chars(item.back().data(), end, index).ptr != end) throw lost_path(item);
  return index;
}

MappingPath parent_of(const MappingPath& item) {
  if (item.size() < kPartDepth + 2) throw lost_path(item);
  return {item.begin(), item.begin() + std::max(kPartDepth, item.size() - 3)};
}

Item item_at(Yaml& root, const MappingPath& path) {
  const MappingPath parent = parent_of(path);
  const std::vector<Item> items = items_of(node_at(root, parent));
  const bool is_other = parent.size() > kPartDepth && item_at(root, parent).name() != path[parent.size()];
  if (is_other || index_in(path) >= items.size()) throw lost_path(path);
  return items[index_in(path)];
}

Yaml& node_at(Yaml& root, const MappingPath& path) {
  return path.size() <= kPartDepth ? part_at(root, path).value : *item_at(root, path).value;
}

MappingPath child_path(Yaml& root, const MappingPath& node, std::size_t index) {
  MappingPath path = node;
  if (node.size() > kPartDepth) path.push_back(item_at(root, node).name());
  path.insert(path.end(), {"fields", std::to_string(index)});
  return path;
}

Yaml& section_of(Yaml& root, const std::string& name) {
  if (Yaml* section = option_of(root, name)) return *section;
  if (!root.is_map()) root = new_map({});
  const auto is_earlier = [&](const YamlEntry& entry) {
    return std::ranges::find(kSections, entry.key.value) < std::ranges::find(kSections, name);
  };
  const auto after = std::find_if(root.entries.rbegin(), root.entries.rend(), is_earlier).base();
  return root.entries.insert(after, {{.value = name}, {}})->value;
}

std::string free_name(const std::string& wanted, std::span<const std::string> taken) {
  return treefold::free_name(wanted, [&](const std::string& name) {
    return std::ranges::any_of(taken, [&](const std::string& other) { return equal_ignoring_case(other, name); });
  });
}

}  // namespace treefold::edits
