// A new name as a list of scalars to change, for callers that keep the text themselves.
#include "base/memory.h"
#include "base/strings.h"
#include "recipes/edits/editor.h"

namespace treefold::edits {
namespace {

// `key` counts the items of `fields` as the YAML has them, and an edit counts their fields.
MappingPath path_to_key(Yaml& root, const std::vector<std::string>& key) {
  for (const auto& [serial, scalar] : scalars_in(root)) {
    if (!scalar.is_key || scalar.path != key) continue;
    MappingPath found = key.size() == 2 ? key : MappingPath();
    each_node(part_at(root, key).value, {key[0], key[1]}, [&](Yaml& node, const MappingPath& path) {
      const std::vector<Item> items = items_of(node);
      const auto item = std::ranges::find(items, scalar.text, &Item::key);
      if (item == items.end()) return;
      found = path;
      found.insert(found.end(), {"fields", std::to_string(item - items.begin())});
    });
    if (!found.empty()) return found;
  }
  throw mapping_error("bad-name", {}, fmt::format("the mapping has no {}", join(key, ".")));
}

}  // namespace

}  // namespace treefold::edits

namespace treefold {

Renaming Workbench::rename(const Mapping& mapping, const std::vector<std::string>& key, const std::string& name) {
  using namespace edits;
  using Part = ScalarEdit::Part;
  const MemoryScope scope(state_->context->memory);
  Editor editor(mapping, *state_);
  Renaming renaming;
  for (const std::string& owner : editor.bindings().failed) {
    if (editor.root().find("steps") != nullptr && editor.root().find("steps")->find(owner) != nullptr)
      renaming.unchecked.push_back(owner);
  }
  Yaml written = editor.root();
  const MappingPath path = path_to_key(written, key);
  editor.asks_about_unchecked = false;
  editor.apply({.op = MappingEdit::Op::rename, .path = path, .name = name});
  if (!editor.changes().empty()) {
    throw mapping_error("bad-name", {},
                        fmt::format("'{}' cannot be renamed to '{}': {}", key.back(), name, editor.changes().front()));
  }
  editor.tree().spell_out();
  const std::map<Serial, ScalarPlace> now = scalars_in(editor.root());
  for (const auto& [serial, scalar] : scalars_in(written)) {
    const auto add = [&](Serial of, Part part) {
      if (now.contains(of) && now.at(of).text->value != scalar.text->value)
        renaming.edits.push_back({scalar.path, part, now.at(of).text->value});
    };
    const Serial twin = editor.tree().twin_of(serial);
    if (scalar.is_key && scalar.path == key) {
      renaming.edits.push_back({key, Part::key, name});
    } else if (scalar.is_key || twin == kNoSerial) {
      add(serial, scalar.is_key ? Part::key : Part::value);
    } else {
      add(twin, Part::own_side);
      add(serial, Part::parent_side);
    }
  }
  return renaming;
}

}  // namespace treefold
