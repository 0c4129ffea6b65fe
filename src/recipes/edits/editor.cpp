#include "recipes/edits/editor.h"

#include "base/memory.h"
#include "base/strings.h"

namespace treefold::edits {

Bindings Editor::bind() {
  tree_.spell_out();
  Bindings bindings = bind_tree(*mapping_, tree_.root(), *memory_);
  tree_.abbreviate();
  return bindings;
}

const Bindings& Editor::bindings() {
  if (!bindings_) bindings_ = bind();
  return *bindings_;
}

const BoundNode* Editor::bound_node(const MappingPath& node) {
  const Text& head = node.size() > 2 ? item_at(root(), node).head() : part_at(root(), node).key;
  if (const BoundNode* bound = bindings().node_with(serial_of(head.span))) return bound;
  const YamlEntry* kind = node_kind_of(node_at(root(), node));
  if (kind != nullptr && trim(kind->value.text.value).empty()) return nullptr;
  throw refused_edit(
      fmt::format("the rows of {} are not known, because of an error in it or in what it reads", head.value),
      "mend that first");
}

Column Editor::sample(const FieldAddress& rows) {
  Draft draft(*mapping_, parse_mapping(*mapping_, root()), *memory_);
  Column column = draft.rows(draft.catalog().dataset({.value = rows.front()}), Sampler::kTableRows).batch.records;
  for (const std::string& name : std::span(rows).subspan(1)) {
    const std::optional<std::size_t> field = column.type->find_field(name);
    if (!field) return struct_column(struct_type({}), 0, {});
    column = Column(column.children[*field]);
    while (column.type->is_list()) column = Column(column.children.front());
  }
  return column;
}

void Editor::operate(const MappingEdit& edit) {
  using enum MappingEdit::Op;
  if (edit.op == put) return put_value(*this, edit);
  const bool is_part = edit.path.size() == 2;
  const YamlEntry* kind = edit.path.at(0) == "steps" ? step_kind_of(part_at(root(), edit.path).value) : nullptr;
  const bool has_nodes = kind != nullptr && kind->key.value == "from";
  const auto by_subject = [&](auto* of_part, auto* of_item, auto* of_column) {
    (edit.column.empty() && is_part ? of_part : has_nodes ? of_item : of_column)(*this, edit);
  };
  if (edit.op == add) (has_nodes ? add_incoming : add_column)(*this, edit);
  if (edit.op == create) create_field(*this, edit);
  if (edit.op == move) move_item(*this, edit);
  if (edit.op == remove) by_subject(remove_part, remove_item, remove_column);
  if (edit.op == rename) by_subject(rename_part, rename_item, rename_column);
  if (edit.op == connect) connect_dataset(*this, edit);
  if (edit.op == disconnect) disconnect_dataset(*this, edit);
  if (edit.op == reshape) (is_part ? reshape_step : reshape_array)(*this, edit);
}

// The binder cannot see all references of a step that has an error, nor any of one that reads it. A document path is
// no reference either, since what it does not find is null.
void Editor::ask_about_unchecked(const Bindings& before, const std::string& owner) {
  const std::set<std::string> readers = before.readers_of(owner);
  for (const auto& [serial, scalar] : scalars_in(root())) {
    const std::string& text = scalar.text->value;
    if (scalar.path.size() < 3 || !readers.contains(scalar.path[1]) || before.references.contains(serial)) continue;
    const bool is_path = text.starts_with("$.") || text.starts_with("$[");
    if (!is_path && (scalar.is_key || !before.failed.contains(scalar.path[1]))) continue;
    for (const auto& [old, name] : rules.new_names) {
      if (find_word(text, old).empty() || essential.contains(serial)) continue;
      ask(fmt::format("{} in {} may name {}, and stays as it is{}", excerpt(text), describe_path(scalar.path), old,
                      is_path ? "" : ", since an error hides what it means"));
    }
  }
}

void Editor::apply(const MappingEdit& edit) {
  if (edit.op != MappingEdit::Op::put && edit.path.size() < 2)
    throw refused_edit("this edit needs a source, a step or a target");
  rules = {};
  essential.clear();
  asks = true;
  keeps_meaning = !edit.is_typing;
  std::optional<Bindings> before;
  try {
    if (keeps_meaning) before = bindings();
  } catch (const Error& error) {
    // The edit may be what mends the mapping's head.
    if (edit.op != MappingEdit::Op::put || error.fault() != Fault::mapping) throw;
    keeps_meaning = false;
  }
  operate(edit);
  tree_.number();
  bindings_.reset();
  if (!before || !keeps_meaning) return;

  tree_.spell_out();
  try {
    parse_mapping(*mapping_, tree_.root());
  } catch (const Error&) {
    // The page shows an error in the mapping's head, and nothing can be bound until it is mended.
    if (edit.op == MappingEdit::Op::put && edit.path.front() != "steps") return tree_.abbreviate();
  }
  Kept kept = keep_meaning(*before, tree_, rules, [&] {
    tree_.number();
    return bind_tree(*mapping_, tree_.root(), *memory_);
  });
  tree_.abbreviate();
  bindings_ = std::move(kept.bindings);
  for (const Serial serial : std::set(essential)) essential.insert(tree_.twin_of(serial));
  for (Change& change : kept.changes) {
    if (change.scalar != kNoSerial && essential.contains(change.scalar))
      throw refused_edit(fmt::format("{}: {}", refusal, change.message));
    if (asks) ask(std::move(change.message));
  }
  if (asks_about_unchecked && edit.path.size() >= 2) ask_about_unchecked(*before, edit.path[1]);
}

Edited Editor::finish() && {
  tree_.number();
  result_.text = tree_.text();
  return std::move(result_);
}

}  // namespace treefold::edits

namespace treefold {

Edited Workbench::edit(const Mapping& mapping, const std::vector<MappingEdit>& edits) {
  const MemoryScope scope(state_->context->memory);
  edits::Editor editor(mapping, *state_);
  for (const MappingEdit& edit : edits) editor.apply(edit);
  return std::move(editor).finish();
}

}  // namespace treefold
