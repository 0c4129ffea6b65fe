// What it means to draw a line on the canvas, and to delete one.
#include <ranges>

#include "base/strings.h"
#include "recipes/edits/rows.h"
#include "steps/node/paths.h"

namespace treefold::edits {
namespace {

bool takes_plain_name(const std::string& kind) { return kind == "flatten" || kind == "unnest"; }

// Those that are empty, or name a dataset that is gone.
std::vector<Yaml*> loose_inputs(const Bindings& bindings, Yaml& step) {
  std::vector<Yaml*> inputs = inputs_of(step);
  std::erase_if(inputs, [&](const Yaml* input) {
    const auto is_unknown = [&](const Finding& finding) {
      return finding.scalar == serial_of(input->span()) && finding.diagnostic.code == "unknown-dataset";
    };
    return !trim(input->text.value).empty() && std::ranges::none_of(bindings.findings, is_unknown);
  });
  return inputs;
}

// The step's references to the dataset that is gone come to mean the new one.
void repair(Editor& editor, Yaml& step, Yaml& input, const std::string& dataset, const std::string& spelt) {
  std::string gone;
  if (!trim(input.text.value).empty()) {
    const Syntax source = parse_source(input.text);
    gone = Path(source).root->name;
  }
  const Serial serial = serial_of(input.span());
  for (const auto& [other, scalar] : scalars_in(step)) {
    std::string& text = scalar.text->value;
    const auto places = find_word(text, gone);
    for (const auto [offset, length] : places | std::views::reverse) {
      if (other == serial && offset == places.front().first) {
        text.replace(offset, length, spelt);
      } else if (text.substr(offset + length).starts_with('.') && (offset == 0 || text[offset - 1] != '.')) {
        text.replace(offset, length, spell_words({{dataset_word(editor.bindings(), dataset)}}));
      }
    }
  }
  if (gone.empty()) input = yaml_scalar({spelt, input.span()});
  if (!gone.empty()) editor.note(fmt::format("{} takes the place of {}.", dataset, gone));
}

void connect_target(Editor& editor, const MappingEdit& edit) {
  if (entry_of(section_of(editor.root(), "targets"), edit.dataset) != nullptr)
    throw refused_edit(edit.dataset + " has a target already", "Add target gives it another file");
  part_at(editor.root(), edit.path).key.value = edit.dataset;
  editor.focus({"targets", edit.dataset});
}

// The dataset that a line stands for, which must be one.
const BoundDataset& dataset_to_read(const Bindings& bindings, const MappingEdit& edit) {
  const auto found = bindings.datasets.find(edit.dataset);
  if (found == bindings.datasets.end()) {
    if (bindings.failed.contains(edit.dataset)) throw refused_edit(edit.dataset + " has errors", "mend those first");
    throw refused_edit(edit.dataset + " is not one dataset", "choose one of its outputs");
  }
  return found->second;
}

}  // namespace

void connect_dataset(Editor& editor, const MappingEdit& edit) {
  const auto is_there = [&](const Wiring::Read& read) {
    return read.path == edit.path && read.dataset == edit.dataset;
  };
  if (std::ranges::any_of(editor.bindings().reads, is_there))
    return editor.note(fmt::format("{} reads {} already.", edit.path[1], edit.dataset));
  if (edit.path[0] == "targets") return connect_target(editor, edit);
  const std::set<std::string> readers = editor.bindings().readers_of(edit.path[1]);
  if (readers.contains(edit.dataset) || readers.contains(dataset_to_read(editor.bindings(), edit).owner))
    throw refused_edit(fmt::format("{} cannot read {}: that would be a loop", edit.path[1], edit.dataset));
  Yaml& step = part_at(editor.root(), edit.path).value;
  const YamlEntry* entry = step_kind_of(step);
  if (entry == nullptr) throw refused_edit(edit.path[1] + " is no step that reads a dataset");
  const std::string kind = entry->key.value;
  const std::string spelt = takes_plain_name(kind) ? edit.dataset : spell_source(editor.bindings(), {edit.dataset});
  editor.rules = {.unions_may_change = true, .fields_may_go = false};
  editor.focus(edit.path);

  // A new Joiner has a join that waits for its source.
  std::string join_kind = "left";
  const auto is_waiting = [&](const Yaml& join) {
    const bool waits = join.entries.size() == 1 && join.entries[0].value.text.value.empty();
    if (waits) join_kind = join.entries[0].key.value;
    return waits;
  };
  if (!text_of(step, kind).empty()) erase_from(step, "join", is_waiting);
  if (const std::vector<Yaml*> loose = loose_inputs(editor.bindings(), step); !loose.empty()) {
    editor.asks = false;
    repair(editor, step, *loose.front(), edit.dataset, spelt);
  } else if (kind == "union") {
    append_to(step, kind, new_scalar(spelt));
  } else if (kind == "from") {
    join_dataset(editor, edit.path, edit.dataset, join_kind);
  } else {
    editor.ask(fmt::format("{} reads one dataset, and would no longer read {}", edit.path[1], text_of(step, kind)));
    set_option(step, kind, new_scalar(spelt));
    editor.keeps_meaning = false;
  }
}

void disconnect_dataset(Editor& editor, const MappingEdit& edit) {
  if (edit.path[0] == "targets") return remove_part(editor, edit);
  const auto reads_it = [&](const Yaml& input) {
    const auto told = editor.bindings().references.find(serial_of(input.span()));
    if (told != editor.bindings().references.end())
      return told->second.kind != Reference::Kind::column && told->second.address.front() == edit.dataset;
    const auto places = find_word(input.text.value, edit.dataset);
    return !places.empty() && places.front().first == 0;
  };
  editor.rules.unions_may_change = true;
  editor.focus(edit.path);
  Yaml& step = part_at(editor.root(), edit.path).value;
  if (Yaml* inputs = option_of(step, "union"); inputs != nullptr && inputs->items.size() > 1) {
    std::erase_if(inputs->items, reads_it);
    return;
  }
  each_node(step, edit.path, [&](Yaml& node, const MappingPath& /*path*/) {
    erase_from(node, "join",
               [&](Yaml join) { return join_kind_of(join) != nullptr && reads_it(join_kind_of(join)->value); });
    erase_from(node, "except",
               [&](const Yaml& name) { return name.text.value.find('.') != std::string::npos && reads_it(name); });
    for (std::size_t i = items_of(node).size(); i-- > 0;) {
      const Item item = items_of(node)[i];
      const YamlEntry* kind = node_kind_of(*item.value);
      if (kind == nullptr || !reads_it(kind->value)) continue;
      editor.ask(fmt::format("{}, which reads {}, would be deleted", item.name(), edit.dataset));
      take_item(node, i);
    }
  });
  for (Yaml* input : inputs_of(step)) {
    if (!reads_it(*input)) continue;
    input->text.value.clear();
    editor.note(fmt::format("{} needs another source: draw a line to it.", edit.path[1]));
    editor.keeps_meaning = false;
  }
}

}  // namespace treefold::edits
