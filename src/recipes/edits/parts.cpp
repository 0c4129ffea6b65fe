// Adding, deleting, renaming and reshaping whole sources, steps and targets.
#include "base/strings.h"
#include "formats/xlsx/xlsx.h"
#include "recipes/edits/editor.h"

namespace treefold::edits {
namespace {

Words dataset_names(Yaml& root) {
  Words names;
  for (const char* key : {"sources", "steps"}) {
    for (const Yaml& section : list_of(root, key)) {
      for (const YamlEntry& entry : section.entries) names.push_back(entry.key.value);
    }
  }
  return names;
}

// The files of tables are named after them, and they after the dataset that is unnested.
void keep_table_names(Editor& editor, const std::string& old) {
  for (const Wiring::Read& read : editor.bindings().reads) {
    if (read.path[0] != "steps" || read.owner != old) continue;
    Yaml& step = part_at(editor.root(), read.path).value;
    const auto writes_it = [&](const Wiring::Read& other) {
      return other.path[0] == "targets" && other.owner == read.path[1];
    };
    if (step.find("unnest") != nullptr && step.find("name") == nullptr &&
        std::ranges::any_of(editor.bindings().reads, writes_it))
      set_option(step, "name", new_scalar(read.dataset));
  }
}

// A target's table or sheet has its dataset's name, unless it is given one.
void keep_target_names(Editor& editor, const std::string& old) {
  Yaml* targets = option_of(editor.root(), "targets");
  for (Yaml& place : targets != nullptr ? list_of(*targets, old) : std::span<Yaml>()) {
    const std::string path = place.is_map() ? text_of(place, "path") : place.text.value;
    const bool is_workbook = text_of(place, "format") == "xlsx" || ascii_upper(path).ends_with(".XLSX");
    const std::string key = is_workbook ? "sheet" : "table";
    if ((!is_workbook && place.find("database") == nullptr) || place.find(key) != nullptr) continue;
    if (!editor.bindings().datasets.contains(old)) continue;  // its outputs have names of their own
    if (!place.is_map()) place = new_map({{"path", place}}, /*is_flow=*/true);
    set_option(place, key, new_scalar(is_workbook ? nearest_sheet_name(old) : old));
    editor.note(fmt::format("Its {} keeps the name {}.", key, old));
  }
}

}  // namespace

MappingPath add_step(Editor& editor, const std::string& wanted_name, Yaml step) {
  const std::string name = free_name(wanted_name, dataset_names(editor.root()));
  set_option(section_of(editor.root(), "steps"), name, std::move(step));
  return {"steps", name};
}

void remove_part(Editor& editor, const MappingEdit& edit) {
  part_at(editor.root(), edit.path);
  std::vector<MappingPath> parts{edit.path};
  for (const Wiring::Read& read : editor.bindings().reads) {
    if (edit.path[0] != "targets" && read.path[0] == "targets" && read.owner == edit.path[1])
      parts.push_back(read.path);
  }
  for (const MappingPath& part : parts) {
    Yaml& section = section_of(editor.root(), part[0]);
    erase_option(section, part[1]);
    if (section.entries.empty()) erase_option(editor.root(), part[0]);
    if (part != edit.path) editor.note(fmt::format("The target of {} is deleted with it.", part[1]));
  }
}

void rename_part(Editor& editor, const MappingEdit& edit) {
  const std::string& old = edit.path[1];
  if (edit.name == old) return;
  Words taken = dataset_names(editor.root());
  std::erase(taken, old);
  const char* reason = nullptr;
  if (free_name(edit.name, taken) != edit.name) reason = "a source or a step has that name";
  if (edit.name.empty()) reason = "a name cannot be empty";
  if (edit.path[0] == "targets") reason = "a target has the name of its dataset";
  if (reason != nullptr) throw refused_edit(fmt::format("'{}' cannot be renamed to '{}': {}", old, edit.name, reason));
  keep_table_names(editor, old);
  keep_target_names(editor, old);
  part_at(editor.root(), edit.path).key.value = edit.name;
  editor.rules.new_names = {{old, edit.name}};
  editor.focus({edit.path[0], edit.name});
}

void reshape_step(Editor& editor, const MappingEdit& edit) {
  Yaml& step = part_at(editor.root(), edit.path).value;
  const YamlEntry* kind = step_kind_of(step);
  if (kind == nullptr || !find_name({{"from", "unnest", "flatten"}}, edit.name))
    throw refused_edit("a step's format is from, unnest or flatten");
  if (kind->key.value == edit.name) return;
  YamlEntry input{{edit.name, kind->key.span}, kind->value};
  if (const auto told = editor.bindings().references.find(serial_of(input.value.span()));
      told != editor.bindings().references.end()) {
    const std::string& dataset = told->second.address.front();
    input.value = new_scalar(edit.name == "from" ? spell_source(editor.bindings(), {dataset}) : dataset);
  }
  const auto is_lost = [&](const YamlEntry& option) {
    return option.key.value != "description" && option.key.value != kind->key.value &&
           (option.value.form != Yaml::Form::list || !option.value.items.empty());
  };
  if (std::ranges::any_of(step.entries, is_lost))
    editor.note(edit.path[1] + " begins anew in this format. Switching back at once, or Undo, brings its fields back.");
  std::erase_if(step.entries, [](const YamlEntry& option) { return option.key.value != "description"; });
  step.entries.insert(step.entries.begin(), std::move(input));
  if (edit.name == "from") set_option(step, "fields", new_list({}));
  editor.rules.redefined = edit.path[1];
  editor.focus(edit.path);
}

}  // namespace treefold::edits
