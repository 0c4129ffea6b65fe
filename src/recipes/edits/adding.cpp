// What it means to add an incoming field, or a new one, to a node of a `from` step.
#include "base/strings.h"
#include "recipes/edits/rows.h"

namespace treefold::edits {
namespace {

using Way = MappingEdit::Way;

class Adder {
 public:
  Adder(Editor& editor, const MappingEdit& edit) : editor_(&editor), edit_(&edit), node_(edit.path) {
    editor.rules = {.unions_may_change = true, .fields_may_go = false};
  }

  void create() {
    if (!holds_fields(options())) node_ = parent_of(node_);
    enter_nodes({});
    const Yaml value = value_of(*edit_).value_or(new_scalar(""));
    editor_->focus(append(node_, edit_->name, value, !edit_->under.empty()));
  }

  void add() {
    const FieldAddress& field = edit_->field;
    if (!editor_->bindings().type_at(field)) throw refused_edit(fmt::format("there is no field {}", join(field, ".")));
    if (editor_->bindings().readers_of(node_[1]).contains(editor_->bindings().datasets.at(field.front()).owner))
      throw refused_edit(fmt::format("{} comes from {}, which cannot read it in turn", field.front(), node_[1]));
    if (edit_->way == Way::tables) return add_tables();
    const bool is_copy = edit_->way == Way::field || edit_->way == Way::preserve;
    if (is_copy && awaits_value()) return fill_in();
    if (!holds_fields(options())) node_ = parent_of(node_);
    enter_nodes(rows_of(editor_->bindings(), field));
    if (is_copy) {
      reach(*editor_, node_, rows_of(editor_->bindings(), field));
      copy(field, node_, edit_->name);
    } else if (edit_->way == Way::array || (edit_->way == Way::structure && is_linked_struct())) {
      nest(edit_->way == Way::array ? "array" : "struct");
    } else {
      spread();
    }
  }

 private:
  Yaml& options() { return node_at(editor_->root(), node_); }
  bool sees(const FieldAddress& rows) { return sight_of(*editor_, node_, rows).has_value(); }

  bool is_linked_struct() { return edit_->field.size() == 1 ? !sees(edit_->field) : !edit_->name.empty(); }

  [[nodiscard]] std::string own_name() const {
    if (!edit_->name.empty()) return edit_->name;
    return edit_->field.size() > 1 ? edit_->field.back() : dataset_word(editor_->bindings(), edit_->field.front());
  }

  [[nodiscard]] std::vector<FieldAddress> children_of(const FieldAddress& field) const {
    std::vector<FieldAddress> children;
    const TypePtr type = editor_->bindings().type_at(field);
    for (const Field& child : inside_lists(*type).fields) children.emplace_back(field).push_back(child.name);
    return children;
  }

  MappingPath append(const MappingPath& path, const std::string& name, Yaml value, bool replaces) {
    Yaml& node = node_at(editor_->root(), path);
    const std::vector<Item> items = items_of(node);
    auto same = std::ranges::find(items, name, &Item::name);
    // The same copy, whose name a schema spells otherwise.
    const auto is_misspelt = [&](const Item& item) {
      return equal_ignoring_case(item.name(), name) && value.is_scalar() && item.value->text.value == value.text.value;
    };
    if (same == items.end()) same = std::ranges::find_if(items, is_misspelt);
    std::size_t index = same - items.begin();
    if (replaces) editor_->rules.redefined = path[1];
    if (replaces && same != items.end()) {
      replace_item(node, index, new_item({.value = name}, std::move(value)));
    } else {
      const std::string free = replaces ? name : free_name(name, names_in(*editor_, path));
      index = insert_item(node, std::nullopt, new_item({.value = free}, std::move(value)));
    }
    return child_path(editor_->root(), path, index);
  }

  MappingPath append_node(const std::string& name, const std::string& kind, bool replaces) {
    Yaml node = new_map({{"fields", new_list({})}});
    if (!kind.empty()) set_option(node, kind, new_scalar("$parent"));
    MappingPath path = append(node_, name, std::move(node), replaces);
    editor_->rebind();
    return path;
  }

  void copy(const FieldAddress& field, const MappingPath& node, const std::string& name = "") {
    const std::string value = spell_field(*editor_, node, field, rows_of(editor_->bindings(), field));
    append(node, name.empty() ? field.back() : name, new_scalar(value), !name.empty());
  }

  void copy_children(const FieldAddress& of, const MappingPath& node, const Words& keys) {
    for (const FieldAddress& child : children_of(of)) {
      if (std::ranges::count(keys, child.back()) == 0) copy(child, node);
    }
  }

  void copy_single_values(const FieldAddress& of) {
    for (const FieldAddress& child : children_of(of)) {
      if (has_rows(editor_->bindings(), child)) continue;
      children_of(child).empty() ? copy(child, node_) : copy_single_values(child);
    }
  }

  // The innermost new node that repeats is the one to stand on `rows`, unless they are in sight.
  void enter_nodes(const FieldAddress& rows) {
    const std::vector<MappingEdit::Node>& under = edit_->under;
    for (auto wanted = under.begin(); wanted != under.end(); ++wanted) {
      const std::vector<Item> items = items_of(options());
      const auto found = std::ranges::find(items, wanted->name, &Item::name);
      if (found != items.end() && holds_fields(*found->value)) {
        node_ = child_path(editor_->root(), node_, found - items.begin());
        continue;
      }
      node_ = append_node(wanted->name, wanted->repeats ? "array" : "", /*replaces=*/true);
      const bool is_innermost = std::none_of(wanted + 1, under.end(), [](const auto& node) { return node.repeats; });
      if (wanted->repeats && is_innermost && !rows.empty() && edit_->way != Way::array) reach(*editor_, node_, rows);
    }
  }

  // A new field, or a new node that gives one value.
  bool awaits_value() {
    if (node_.size() == 2 || !edit_->under.empty()) return false;
    const Yaml* value = options().is_map() ? options().find("value") : &options();
    return value != nullptr && !value->is_map() && trim(value->text.value).empty();
  }

  void fill_in() {
    const FieldAddress rows = rows_of(editor_->bindings(), edit_->field);
    const MappingPath viewer = is_node(options()) ? node_ : parent_of(node_);
    YamlEntry* kind = node_kind_of(options());
    if (kind != nullptr && kind->value.text.value.empty())
      set_option(options(), kind->key.value, new_scalar("$parent"));
    reach(*editor_, viewer, rows);
    Yaml value = new_scalar(spell_field(*editor_, viewer, edit_->field, rows));
    value.text.span = options().is_map() ? Span() : options().span();
    (options().is_map() ? set_option(options(), "value", {}) : options()) = std::move(value);
    editor_->rules.redefined = node_[1];
    editor_->focus(node_);
  }

  void nest(const std::string& kind) {
    const FieldAddress& rows = edit_->field;
    // An array of a dataset that is in sight hangs from the row that holds it.
    if (rows.size() > 1 && sights_of(*editor_, node_).empty())
      reach(*editor_, node_, rows_of(editor_->bindings(), rows));
    const MappingPath inner = append_node(own_name(), kind, !edit_->name.empty());
    const Words keys = stand_on(*editor_, inner, rows);
    if (children_of(rows).empty()) {
      erase_option(node_at(editor_->root(), inner), "fields");
    } else if (edit_->name.empty()) {
      copy_children(rows, inner, keys);
    }
    editor_->focus(inner);
  }

  // The ways that put what is inside the field into the node's own rows.
  void spread() {
    FieldAddress field = edit_->field;
    if (edit_->way == Way::group && children_of(field).empty()) field.pop_back();
    const bool repeats = has_rows(editor_->bindings(), field);
    const Words keys = reach(*editor_, node_, repeats ? field : rows_of(editor_->bindings(), field));
    if (edit_->way == Way::structure) {
      copy_children(field, append_node(own_name(), "", /*replaces=*/false), {});
    } else if (edit_->way == Way::children) {
      copy_single_values(field);
    } else if (children_of(field).empty()) {
      append(node_, own_name(), new_scalar(spell_field(*editor_, node_, field, field)), /*replaces=*/false);
    } else {
      copy_children(field, node_, field.size() == 1 ? keys : Words());
    }
  }

  void add_tables() {
    const FieldAddress& field = edit_->field;
    Yaml step = new_map({{"unnest", new_scalar(field.front())}});
    if (field.size() > 1) append_to(step, "include", new_scalar(spell_words(std::span(field).subspan(1))));
    editor_->focus(add_step(*editor_, "Tables", std::move(step)));
  }

  Editor* editor_;
  const MappingEdit* edit_;
  MappingPath node_;
};

}  // namespace

void add_incoming(Editor& editor, const MappingEdit& edit) { Adder(editor, edit).add(); }

void create_field(Editor& editor, const MappingEdit& edit) { Adder(editor, edit).create(); }

}  // namespace treefold::edits
