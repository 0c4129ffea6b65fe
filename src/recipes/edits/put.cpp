// What a form does: it sets one option, or takes it away.
#include "base/strings.h"
#include "recipes/edits/definitions.h"
#include "recipes/edits/rows.h"
#include "recipes/splice/splice.h"

namespace treefold::edits {
namespace {

class Putter {
 public:
  Putter(const MappingPath& path, std::optional<Yaml> value) : path_(&path), value_(std::move(value)) {}

  void put_in(Yaml& root) {
    if (path_->empty()) throw refused_edit("this edit needs a path");
    if (path_->size() > 1 || value_) section_of(root, path_->front());
    descend(root, 0, false);
  }

 private:
  void descend(Yaml& owner, std::size_t at, bool in_nodes) {
    const std::string& key = (*path_)[at];
    const bool is_last = at + 1 == path_->size();
    in_nodes |= at == 2 && path_->front() == "steps" && owner.find("from") != nullptr;
    if (in_nodes && key == "fields" && !is_last) return descend_item(owner, at + 1);
    if (owner.form == Yaml::Form::list) {
      const std::size_t index = index_at(at, owner.items.size());
      if (!is_last) return descend(owner.items[index], at + 1, in_nodes);
      if (value_) return graft(owner.items[index]);
      owner.items.erase(owner.items.begin() + index);
    } else if (Yaml* inner = option_of(owner, key); inner != nullptr && (value_ || !is_last)) {
      is_last ? graft(*inner) : descend(*inner, at + 1, in_nodes);
    } else if (!value_) {
      erase_option(owner, key);
    } else {
      Yaml& made = set_option(owner, key, {});
      is_last ? graft(made) : descend(made, at + 1, in_nodes);
    }
  }

  void descend_item(Yaml& node, std::size_t at) {
    const std::vector<Item> items = items_of(node);
    const std::size_t index = index_at(at, items.size());
    const Item& item = items[index];
    if (at + 1 < path_->size()) {
      if (item.key == nullptr || item.name() != (*path_)[at + 1]) throw lost_path(*path_);
      if (at + 2 < path_->size()) return descend(*item.value, at + 2, true);
      if (value_) return graft(*item.value);
    }
    if (!value_) {
      take_item(node, index);
      return;
    }
    Yaml whole = *item.value;
    if (item.key != nullptr) whole = {.form = Yaml::Form::map, .entries = {{*item.key, *item.value}}};
    graft(whole);
    replace_item(node, index, std::move(whole));
  }

  void graft(Yaml& old) { old = graft_yaml(old, value_.value_or(Yaml())); }

  [[nodiscard]] std::size_t index_at(std::size_t at, std::size_t count) const {
    const std::size_t index = index_in({path_->begin(), path_->begin() + at + 1});
    if (index >= count) throw lost_path(*path_);
    return index;
  }

  const MappingPath* path_;
  std::optional<Yaml> value_;
};

// Whoever gives a field another expression, or a node another dataset, means its values to change.
void note_what_is_meant(Editor& editor, const MappingPath& path, Yaml& old_root) {
  const std::map<Serial, ScalarPlace> old = scalars_in(old_root);
  const std::vector<Yaml*> inputs = inputs_of(part_at(editor.root(), path).value);
  for (const auto& [serial, scalar] : scalars_in(editor.root())) {
    const auto told = editor.bindings().references.find(serial);
    if (told == editor.bindings().references.end() || !old.contains(serial) ||
        old.at(serial).text->value == scalar.text->value)
      continue;
    const Reference& reference = told->second;
    if (scalar.is_key && reference.kind == Reference::Kind::rows) continue;
    const bool is_input = std::ranges::any_of(inputs, [&](const Yaml* input) { return &input->text == scalar.text; });
    editor.keeps_meaning &= is_input;
    editor.asks &= is_input && !find_word(scalar.text->value, reference.address.front()).empty();
  }
}

// A join whose dataset has just been chosen gets its condition, as if a line had been drawn.
void link_new_joins(Editor& editor, const MappingPath& path, Yaml& old_root) {
  const std::map<Serial, ScalarPlace> old = scalars_in(old_root);
  std::vector<MappingPath> nodes;
  each_node(part_at(editor.root(), path).value, {path[0], path[1]}, [&](Yaml& node, const MappingPath& inside) {
    const std::span<Yaml> joins = list_of(node, "join");
    if (joins.empty() || joins.back().entries.size() != 1 || joins.back().find("cross") != nullptr) return;
    const Text& source = joins.back().entries.front().value.text;
    const auto before = old.find(serial_of(source.span));
    const bool is_new = before == old.end() || before->second.text->value != source.value;
    const MappingPath own(inside.begin(), inside.end() - (inside.size() > 2 ? 1 : 0));
    // One that is read already needs an alias first.
    const auto reads_it = [&](const Wiring::Read& read) {
      return read.path[1] == path[1] && read.dataset == source.value;
    };
    if (is_new && editor.bindings().datasets.contains(source.value) && !editor.bindings().failed.contains(path[1]) &&
        std::ranges::none_of(editor.bindings().reads, reads_it)) {
      nodes.push_back(own);
    }
  });
  for (const MappingPath& node : nodes) {
    Yaml& options = node_at(editor.root(), node);
    const YamlEntry join = list_of(options, "join").back().entries.front();
    list_of(options, "join").size() == 1 ? erase_option(options, "join") : option_of(options, "join")->items.pop_back();
    editor.rebind();
    join_dataset(editor, node, join.value.text.value, join.key.value);
  }
}

}  // namespace

std::optional<Yaml> value_of(const MappingEdit& edit) {
  if (!edit.value) return std::nullopt;
  Yaml value = parse_yaml("", *edit.value);
  each_text(value, [](Text& text) { text.quoted = false; });
  return graft_yaml({}, std::move(value));
}

void put_value(Editor& editor, const MappingEdit& edit) {
  Yaml old_root = editor.root();
  Putter(edit.path, value_of(edit)).put_in(editor.root());
  const std::string& section = edit.path.front();
  const bool is_definition = section == "params" || section == "functions";
  if (editor.keeps_meaning && is_definition) return follow_definitions(std::move(old_root), editor.root());
  // A source that is read in another way has other fields, as it is meant to.
  editor.keeps_meaning &=
      edit.path.size() > 1 && section == "steps" && editor.root().find("steps")->find(edit.path[1]) != nullptr;
  if (!editor.keeps_meaning) return;
  editor.rules = {.unions_may_change = true, .unfinished = edit.path[1], .redefined = edit.path[1]};
  note_what_is_meant(editor, edit.path, old_root);
  if (editor.keeps_meaning && old_root.find("steps")->find(edit.path[1]) != nullptr)
    link_new_joins(editor, edit.path, old_root);
}

}  // namespace treefold::edits
