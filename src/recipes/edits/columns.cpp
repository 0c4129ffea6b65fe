// Adding, deleting and renaming one column of `flatten`, or one column or table of `unnest`.
#include <ranges>

#include "base/strings.h"
#include "recipes/edits/editor.h"
#include "steps/tables/names.h"

namespace treefold::edits {
namespace {

std::string path_of(const FieldAddress& field) { return spell_words(std::span(field).subspan(1)); }

std::string kind_of(Yaml& step) {
  const YamlEntry* kind = step_kind_of(step);
  if (kind != nullptr && (kind->key.value == "flatten" || kind->key.value == "unnest")) return kind->key.value;
  throw refused_edit("the fields of this step follow from its options",
                     "change those in its form, or read it with a Hierarchy Processor step");
}

const BoundDataset& bound_dataset(Editor& editor, std::string_view name) {
  const auto found = editor.bindings().datasets.find(std::string(name));
  if (found == editor.bindings().datasets.end())
    throw refused_edit(fmt::format("{} has errors", name), "mend those first");
  return found->second;
}

const FieldAddress& cell_of(const BoundDataset& dataset, const std::string& column) {
  const auto found = dataset.cells.find(column);
  if (found != dataset.cells.end()) return found->second;
  throw refused_edit(fmt::format("{} is no value of the input", column), "the tables need their keys to lead back");
}

// Gives the index of the column's item, after writing out the item, or the default, that stands for several columns.
std::size_t own_item(Editor& editor, const MappingPath& path, const std::string& column) {
  const BoundDataset& flat = bound_dataset(editor, path[1]);
  cell_of(flat, column);
  const Serial item = flat.items.at(column);
  Yaml& step = part_at(editor.root(), path).value;
  const std::vector<Item> items = items_of(step);
  std::size_t at =
      std::ranges::find(items, item, [](const Item& one) { return serial_of(one.value->span()); }) - items.begin();
  if (!items.empty() && std::ranges::count(flat.items | std::views::values, item) == 1) return at;
  if (items.empty()) {
    set_option(step, "fields", new_list({}));
    editor.note(path[1] + " now names its columns, and so gets none that the input may gain.");
  } else {
    take_item(step, at);
  }
  std::size_t index = 0;
  for (const Field& field : flat.type->fields) {
    if (flat.items.at(field.name) != item) continue;
    const FieldAddress& cell = cell_of(flat, field.name);
    const bool is_usual = join(std::span(cell).subspan(1), separator_of(step)) == field.name;
    if (field.name == column) index = at;
    const Yaml value = new_scalar(path_of(cell));
    // In a map, each needs its name.
    const bool needs_name = !is_usual || step.find("fields")->is_map();
    insert_item(step, at++, needs_name ? new_map({{field.name, value}}) : value);
  }
  return index;
}

void check_name_is_new(Editor& editor, const std::string& old, const std::string& name, const Words& taken) {
  const auto is_it = [&](const std::string& other) { return other != old && equal_ignoring_case(other, name); };
  if (name.empty() || std::ranges::any_of(taken, is_it)) {
    throw refused_edit(fmt::format("'{}' cannot be renamed to '{}': {}", old, name,
                                   name.empty() ? "a name cannot be empty" : "another has that name"));
  }
  editor.rules.new_names = {{old, name}};
}

void rename_in_tables(Editor& editor, const MappingEdit& edit) {
  const BoundDataset table = bound_dataset(editor, edit.path[1] + "." + edit.column.front());
  const bool is_table = edit.column.size() == 1;
  Words taken = is_table ? Words() : table.type->field_names();
  for (const auto& [name, other] : editor.bindings().datasets) {
    if (is_table && other.owner == table.owner) taken.push_back(dataset_word(editor.bindings(), name));
  }
  check_name_is_new(editor, edit.column.back(), edit.name, taken);
  const FieldAddress& field = is_table ? table.rows : cell_of(table, edit.column.back());
  Yaml& step = part_at(editor.root(), edit.path).value;
  if (!is_table && (field == table.rows || !begins_with(field, table.rows))) {
    throw refused_edit(fmt::format("{} is named after its place in the documents", edit.column.back()),
                       "read the table with a Hierarchy Processor step, and rename it there");
  }
  if (field.size() == 1 && step.find("by") != nullptr)
    throw refused_edit("the first tables are named after the values of `by`");
  if (field.size() > 1 && step.find("rename") == nullptr) set_option(step, "rename", new_map({}));
  field.size() == 1 ? set_option(step, "name", new_scalar(edit.name))
                    : set_option(*option_of(step, "rename"), path_of(field), new_scalar(edit.name));
}

}  // namespace

void add_column(Editor& editor, const MappingEdit& edit) {
  Yaml& step = part_at(editor.root(), edit.path).value;
  const std::string kind = kind_of(step);
  const std::string option = kind == "unnest" ? "include" : "fields";
  if (!editor.bindings().type_at(edit.field)) throw refused_edit("there is no field " + join(edit.field, "."));
  const auto input = editor.bindings().references.find(serial_of(step.find(kind)->span()));
  if (input == editor.bindings().references.end()) {
    set_option(step, kind, new_scalar(edit.field.front()));
  } else if (input->second.address.front() != edit.field.front()) {
    throw refused_edit(fmt::format("{} reads {} alone", edit.path[1], input->second.address.front()),
                       fmt::format("bring {} in with a Hierarchy Processor step before it", edit.field.front()));
  }
  editor.rules = {.unions_may_change = true, .fields_may_go = false};
  const std::string path = path_of(edit.field);
  const auto is_it = [&](const Yaml& item) { return item.text.value == path || path.empty(); };
  const bool was_left_out = std::ranges::any_of(list_of(step, "exclude"), is_it);
  erase_from(step, "exclude", is_it);
  if (path.empty()) return erase_option(step, option);
  const std::span<Yaml> picked = list_of(step, option);
  if (was_left_out && picked.empty()) return;
  const auto holds_it = [&](const Yaml& item) { return (path + ".").starts_with(item.text.value + "."); };
  if (std::ranges::any_of(picked, holds_it)) return editor.note(fmt::format("{} is there already.", path));
  if (picked.empty()) editor.ask(fmt::format("{} has every field so far, and would have {} alone", edit.path[1], path));
  editor.rules.fields_may_go = picked.empty();
  append_to(step, option, new_scalar(path));
}

void remove_column(Editor& editor, const MappingEdit& edit) {
  if (edit.column.empty()) throw refused_edit("this edit needs a column");
  if (kind_of(part_at(editor.root(), edit.path).value) == "flatten") {
    if (bound_dataset(editor, edit.path[1]).type->fields.size() == 1)
      throw refused_edit("a table needs one column at least");
    const std::size_t index = own_item(editor, edit.path, edit.column.front());
    take_item(part_at(editor.root(), edit.path).value, index);
    return;
  }
  const BoundDataset table = bound_dataset(editor, edit.path[1] + "." + edit.column.front());
  const FieldAddress& field = edit.column.size() == 1 ? table.rows : cell_of(table, edit.column.back());
  if (field.size() == 1) throw refused_edit("the other tables hang from the first", "delete the step to be rid of all");
  Yaml& step = part_at(editor.root(), edit.path).value;
  const auto is_it = [&](const Yaml& item) { return item.text.value == path_of(field); };
  if (begins_with(field, table.rows)) return append_to(step, "exclude", new_scalar(path_of(field)));
  if (std::ranges::none_of(list_of(step, "carry"), is_it))
    throw refused_edit(edit.column.back() + " is carried with its object", "change the step's `carry`");
  erase_from(step, "carry", is_it);
}

void rename_column(Editor& editor, const MappingEdit& edit) {
  if (edit.column.empty()) throw refused_edit("this edit needs a column");
  if (kind_of(part_at(editor.root(), edit.path).value) == "unnest") return rename_in_tables(editor, edit);
  check_name_is_new(editor, edit.column.front(), edit.name, bound_dataset(editor, edit.path[1]).type->field_names());
  const std::size_t index = own_item(editor, edit.path, edit.column.front());
  Yaml& step = part_at(editor.root(), edit.path).value;
  const Item item = items_of(step)[index];
  // An array of objects with one member gives one column too, but adds the member's name to the one given.
  Yaml value = *item.value;
  value.text.value = path_of(cell_of(bound_dataset(editor, edit.path[1]), edit.column.front()));
  const Text name{edit.name, item.key != nullptr ? item.key->span : Span()};
  replace_item(step, index, {.form = Yaml::Form::map, .entries = {{name, std::move(value)}}});
}

}  // namespace treefold::edits
