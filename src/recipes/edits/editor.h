// One change of a mapping. The operations alter the tree, and the editor then keeps the meaning of all else.
#pragma once

#include "recipes/edits/keeper.h"

namespace treefold::edits {

class Editor {
 public:
  Editor(const Mapping& mapping, DraftMemory& memory) : mapping_(&mapping), memory_(&memory), tree_(mapping) {}

  void apply(const MappingEdit& edit);
  Edited finish() &&;

  [[nodiscard]] const std::vector<std::string>& changes() const { return result_.changes; }
  bool asks_about_unchecked = true;

  // For the operations.
  Yaml& root() { return tree_.root(); }
  MappingTree& tree() { return tree_; }
  // Of the tree as it was before the operation, or at the last `rebind`.
  const Bindings& bindings();
  void rebind() { bindings_ = bind(); }
  // Null if it has no rows yet. Throws if errors hide them.
  const BoundNode* bound_node(const MappingPath& node);
  // Some records of a dataset, or the elements of an array in one.
  Column sample(const FieldAddress& rows);
  void note(std::string text) { result_.notes.push_back(std::move(text)); }
  void ask(std::string change) { result_.changes.push_back(std::move(change)); }
  void focus(MappingPath path) { result_.focus = std::move(path); }

  // An operation may set these.
  KeepingRules rules;
  bool keeps_meaning = true;
  bool asks = true;
  // Where one of these scalars cannot keep its meaning, the edit is refused with this sentence.
  std::set<Serial> essential;
  std::string refusal;

 private:
  Bindings bind();
  void operate(const MappingEdit& edit);
  void ask_about_unchecked(const Bindings& before, const std::string& owner);

  const Mapping* mapping_;
  DraftMemory* memory_;
  MappingTree tree_;
  std::optional<Bindings> bindings_;
  Edited result_;
};

// How it was quoted and laid out says nothing of how it is to be written.
std::optional<Yaml> value_of(const MappingEdit& edit);

// The operations, by the file that has them.
void put_value(Editor& editor, const MappingEdit& edit);

void add_incoming(Editor& editor, const MappingEdit& edit);
void create_field(Editor& editor, const MappingEdit& edit);

void move_item(Editor& editor, const MappingEdit& edit);
void remove_item(Editor& editor, const MappingEdit& edit);
void rename_item(Editor& editor, const MappingEdit& edit);
void reshape_array(Editor& editor, const MappingEdit& edit);

void add_column(Editor& editor, const MappingEdit& edit);
void remove_column(Editor& editor, const MappingEdit& edit);
void rename_column(Editor& editor, const MappingEdit& edit);

void remove_part(Editor& editor, const MappingEdit& edit);
void rename_part(Editor& editor, const MappingEdit& edit);
void reshape_step(Editor& editor, const MappingEdit& edit);
// Gives its path.
MappingPath add_step(Editor& editor, const std::string& wanted_name, Yaml step);

void connect_dataset(Editor& editor, const MappingEdit& edit);
void disconnect_dataset(Editor& editor, const MappingEdit& edit);

}  // namespace treefold::edits
