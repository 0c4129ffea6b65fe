// What a form does: it sets one option, or takes it away.
#include "base/strings.h"
#include "recipes/edits/editor.h"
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
      if (item.key == nullptr || item.name() != (*path_)[at + 1]) throw lost();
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
    if (index >= count) throw lost();
    return index;
  }

  [[nodiscard]] Error lost() const { return refused_edit(fmt::format("the mapping has no {}", join(*path_, "."))); }

  const MappingPath* path_;
  std::optional<Yaml> value_;
};

void unquote(Yaml& yaml) {
  yaml.text.quoted = false;
  std::ranges::for_each(yaml.items, unquote);
  for (YamlEntry& entry : yaml.entries) {
    entry.key.quoted = false;
    unquote(entry.value);
  }
}

}  // namespace

std::optional<Yaml> value_of(const MappingEdit& edit) {
  if (!edit.value) return std::nullopt;
  Yaml value = parse_yaml("", *edit.value);
  unquote(value);
  return graft_yaml({}, std::move(value));
}

void put_value(Editor& editor, const MappingEdit& edit) {
  Putter(edit.path, value_of(edit)).put_in(editor.root());
  // A source that is read in another way has other fields, as it is meant to.
  editor.keeps_meaning &= edit.path.size() > 1 && edit.path.front() == "steps";
  if (!editor.keeps_meaning) return;
  editor.rules = {.unions_may_change = true, .unfinished = edit.path[1], .redefined = edit.path[1]};

  // Whoever gives a field another expression, or a node another source, means its values to change.
  Yaml old_root = editor.bindings().root;
  const std::map<Serial, ScalarPlace> old = scalars_in(old_root);
  for (const auto& [serial, scalar] : scalars_in(editor.root())) {
    const auto reference = editor.bindings().references.find(serial);
    if (reference == editor.bindings().references.end() || old.at(serial).text->value == scalar.text->value) continue;
    if (scalar.is_key && reference->second.kind == Reference::Kind::rows) continue;
    editor.asks = false;
    const auto is_it = [&](const Yaml* input) { return serial_of(input->span()) == serial; };
    editor.keeps_meaning &= std::ranges::any_of(inputs_of(part_at(editor.root(), edit.path).value), is_it);
  }
}

}  // namespace treefold::edits
