// Moving, deleting and renaming the fields of a `from` step, be they written out or copied by a wildcard.
#include "base/strings.h"
#include "recipes/edits/rows.h"
#include "values/type_text.h"

namespace treefold::edits {
namespace {

BoundOutput copied_output(Editor& editor, const MappingPath& node, const Words& column) {
  if (column.size() > 1) {
    throw refused_edit(fmt::format("{} is copied whole, with all that is inside it", column.front()),
                       "add it as a nested array or as a struct, whose fields can be changed one by one");
  }
  const BoundNode* bound = editor.bound_node(node);
  for (const BoundOutput& output : bound != nullptr ? bound->outputs : std::vector<BoundOutput>()) {
    if (output.name == column.front() && output.copied) return output;
  }
  throw refused_edit(fmt::format("no wildcard here copies a field {}", excerpt(column.front())));
}

// The wildcard's node, or the node itself if it has no `fields`.
MappingPath node_of_column(Editor& editor, const MappingPath& path) {
  return path.size() > 2 && item_at(editor.root(), path).is_wildcard() ? parent_of(path) : path;
}

// A field that took the place of a wildcard's copy must not leave that copy behind.
void leave_no_copy(Editor& editor, const MappingPath& path, const std::string& name) {
  if (std::ranges::none_of(items_of(node_at(editor.root(), path)), &Item::is_wildcard)) return;
  editor.rebind();
  const BoundNode* bound = editor.bound_node(path);
  const auto is_copy = [&](const BoundOutput& output) { return output.copied && output.name == name; };
  if (bound != nullptr && std::ranges::any_of(bound->outputs, is_copy))
    append_to(node_at(editor.root(), path), "except", new_scalar(name));
}

void check_name_is_free(Editor& editor, const MappingPath& node, const std::string& old, const std::string& name) {
  editor.refusal = fmt::format("'{}' cannot be renamed to '{}'", old, name);
  if (name.empty()) throw refused_edit(editor.refusal + ": a name cannot be empty");
  if (std::ranges::count(names_in(editor, node), name) > 0)
    throw refused_edit(editor.refusal + ": a field beside it has that name");
  editor.rules.new_names = {{old, name}};
}

// With a name of its own, so that it can be given another.
Yaml renamed(Editor& editor, const Item& item, const std::string& name) {
  editor.tree().spell_out_value(item);
  return new_item({name, item.key != nullptr ? item.key->span : Span()}, *item.value);
}

void make_essential(Editor& editor, Yaml& item) {
  for (const auto& [serial, scalar] : scalars_in(item)) editor.essential.insert(serial);
}

}  // namespace

void move_item(Editor& editor, const MappingEdit& edit) {
  const MappingPath from = parent_of(edit.path);
  MappingPath to = edit.to;
  const Item old = item_at(editor.root(), edit.path);
  const std::string name = old.name();
  editor.refusal = fmt::format("{} cannot be moved there", name);
  if (begins_with(to, edit.path) || to.size() < 2 || to[1] != from[1] || !holds_fields(node_at(editor.root(), to)))
    throw refused_edit(editor.refusal, "drop it on another node of its step that has fields");
  const std::string free = to == from || old.is_wildcard() ? name : free_name(name, names_in(editor, to));
  if (to != from && old.is_wildcard()) old.value->text.value = qualified_wildcard(editor, from, name);
  if (free != name) {
    replace_item(node_at(editor.root(), from), index_in(edit.path), renamed(editor, old, free));
    editor.note(fmt::format("It is called {}, since {} is taken there.", free, name));
  }
  Yaml item = take_item(node_at(editor.root(), from), index_in(edit.path));
  make_essential(editor, item);
  // Taking it out may have moved the node up by one.
  const std::size_t at = edit.path.size() - 1;
  if (to.size() > at && begins_with(to, std::span(edit.path).first(at)) && index_in({to[at]}) > index_in(edit.path))
    to[at] = std::to_string(index_in({to[at]}) - 1);
  const std::size_t index = insert_item(node_at(editor.root(), to), edit.index, std::move(item));
  editor.focus(child_path(editor.root(), to, index));

  // And putting it in may have moved the one that it came from down.
  MappingPath left = from;
  const MappingPath placed = child_path(editor.root(), to, index);
  const std::size_t last = placed.size() - 1;
  if (left.size() > last && begins_with(left, std::span(placed).first(last)) && index_in({left[last]}) >= index)
    left[last] = std::to_string(index_in({left[last]}) + 1);
  if (edit.to != from) leave_no_copy(editor, left, name);
}

void remove_item(Editor& editor, const MappingEdit& edit) {
  if (!edit.column.empty()) {
    const MappingPath node = node_of_column(editor, edit.path);
    append_to(node_at(editor.root(), node), "except", new_scalar(copied_output(editor, node, edit.column).name));
    return;
  }
  const MappingPath path = parent_of(edit.path);
  const std::string name = item_at(editor.root(), edit.path).name();
  editor.rules.new_names = {{name, name}};
  Yaml& node = node_at(editor.root(), path);
  take_item(node, index_in(edit.path));
  const std::size_t left = items_of(node).size();
  if (std::ranges::none_of(items_of(node), &Item::is_wildcard)) erase_option(node, "except");
  editor.focus(left == 0 ? path : child_path(editor.root(), path, std::min(index_in(edit.path), left - 1)));
  leave_no_copy(editor, path, name);
}

void rename_item(Editor& editor, const MappingEdit& edit) {
  if (!edit.column.empty()) {
    const MappingPath path = node_of_column(editor, edit.path);
    const BoundOutput output = copied_output(editor, path, edit.column);
    check_name_is_free(editor, path, output.name, edit.name);
    const FieldAddress& field = output.copied.value_or(Reference()).address;
    const std::string value = spell_field(editor, path, field, rows_of(editor.bindings(), field));
    Yaml& node = node_at(editor.root(), path);
    const std::optional<std::size_t> after = path != edit.path ? std::optional(index_in(edit.path) + 1) : std::nullopt;
    const std::size_t index = insert_item(node, after, new_item({.value = edit.name}, new_scalar(value)));
    append_to(node, "except", new_scalar(output.name));
    editor.note(fmt::format("{} now stands after the fields that * copies.", edit.name));
    editor.tree().number();
    make_essential(editor, *items_of(node)[index].value);
    editor.focus(child_path(editor.root(), path, index));
    return;
  }
  const MappingPath path = parent_of(edit.path);
  const Item old = item_at(editor.root(), edit.path);
  const std::string name = old.name();
  if (name == edit.name) return;
  if (old.is_wildcard()) throw refused_edit("a wildcard has no name", "select one of the fields that it copies");
  check_name_is_free(editor, path, name, edit.name);
  replace_item(node_at(editor.root(), path), index_in(edit.path), renamed(editor, old, edit.name));
  editor.tree().number();
  make_essential(editor, *item_at(editor.root(), edit.path).value);
  leave_no_copy(editor, path, name);
}

void reshape_array(Editor& editor, const MappingEdit& edit) {
  Yaml& node = node_at(editor.root(), edit.path);
  if (node.find("array") == nullptr) throw refused_edit("only an array has elements");
  if (holds_fields(node) == (edit.name != "values")) return;
  editor.rules.redefined = edit.path[1];
  if (!holds_fields(node)) {
    Yaml value = *option_of(node, "value");
    const Item copy{&value};
    const std::string name =
        copy.name() == value.text.value && spell_name(copy.name()) != copy.name() ? "value" : copy.name();
    const bool is_blank = value.text.value.empty() && !value.is_map();
    if (const Yaml* type = node.find("type")) value = new_map({{"value", value}, {"type", *type}}, /*is_flow=*/true);
    erase_option(node, "type");
    *entry_of(node, "value") = {{.value = "fields"}, new_list({}, /*is_flow=*/!is_blank)};
    if (!is_blank) insert_item(node, std::nullopt, new_item({.value = name}, std::move(value)));
    return;
  }
  const std::vector<Item> items = items_of(node);
  const auto plain =
      std::ranges::find_if(items, [](const Item& item) { return item.value->is_scalar() && !item.is_wildcard(); });
  Yaml value = plain != items.end() ? *plain->value : new_scalar("");
  if (items.size() > (plain != items.end() ? 1 : 0))
    editor.note("The other fields are left out. Switching back at once, or Undo, brings them back.");
  for (const char* key : {"fields", "except", "struct_name", "unflatten"}) erase_option(node, key);
  set_option(node, "value", std::move(value));
}

}  // namespace treefold::edits
