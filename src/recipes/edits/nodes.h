// Finding and changing the steps, nodes and items of a mapping's YAML, in whichever form they are written.
#pragma once

#include <functional>

#include "base/errors.h"
#include "base/yaml.h"
#include "mapping/mapping.h"
#include "treefold/workbench/edits.h"

namespace treefold::edits {

Error refused_edit(std::string reason, std::string hint = {});
// The refusal for a path that leads nowhere.
Error lost_path(const MappingPath& path);

Yaml new_scalar(std::string value);
Yaml new_list(std::vector<Yaml> items, bool is_flow = false);
Yaml new_map(std::vector<std::pair<std::string, Yaml>> entries, bool is_flow = false);

// Null if there is no such key.
Yaml* option_of(Yaml& map, std::string_view key);
YamlEntry* entry_of(Yaml& map, std::string_view key);
// A new option of a node goes before its `fields`.
Yaml& set_option(Yaml& map, const std::string& key, Yaml value);
void erase_option(Yaml& map, std::string_view key);
// What takes a list also takes one item, or nothing. These three make the list where they need it.
std::span<Yaml> list_of(Yaml& map, std::string_view key);
void append_to(Yaml& map, const std::string& key, Yaml item);
void erase_from(Yaml& map, const std::string& key, const std::function<bool(const Yaml&)>& is_it);

// The entry that names a step's kind and its input, a node's shape and its source, or a join's kind; or null.
YamlEntry* step_kind_of(Yaml& step);
YamlEntry* node_kind_of(Yaml& node);
YamlEntry* join_kind_of(Yaml& join);
bool is_node(Yaml& options);
// As against a node that gives one `value`.
bool holds_fields(Yaml& options);
// Whether its rows are its parent's.
bool inherits_rows(Yaml& node);

// One field of `fields`, in the tree.
struct Item {
  Yaml* value = nullptr;
  Text* key = nullptr;  // null for a copy or a wildcard

  [[nodiscard]] std::string name() const;
  [[nodiscard]] bool is_wildcard() const;
  // What identifies it: its key, or else its text.
  [[nodiscard]] const Text& head() const { return key != nullptr ? *key : value->text; }
};

std::vector<Item> items_of(Yaml& node);
// An item by itself is a scalar, or a map with one entry. In its shortest form:
Yaml new_item(Text name, Yaml value);
Yaml take_item(Yaml& node, std::size_t index);
// A node without `fields` goes on copying all.
std::size_t insert_item(Yaml& node, std::optional<std::size_t> index, Yaml item);
void replace_item(Yaml& node, std::size_t index, Yaml item);

// Visits a node and all nodes inside it, and the scalars that name their sources.
void each_node(Yaml& node, const MappingPath& path, const std::function<void(Yaml&, const MappingPath&)>& visit);
std::vector<Yaml*> sources_of(Yaml& node);

// These take the path of a step or an item, and throw if it leads nowhere.
YamlEntry& part_at(Yaml& root, const MappingPath& path);
Item item_at(Yaml& root, const MappingPath& path);
Yaml& node_at(Yaml& root, const MappingPath& path);
std::size_t index_in(const MappingPath& item);
MappingPath parent_of(const MappingPath& item);
MappingPath child_path(Yaml& root, const MappingPath& node, std::size_t index);

// A section, which is made in its usual place if it is missing.
Yaml& section_of(Yaml& root, const std::string& name);
// `wanted`, or that with a number.
std::string free_name(const std::string& wanted, std::span<const std::string> taken);

}  // namespace treefold::edits
