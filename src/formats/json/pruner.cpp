#include "formats/json/pruner.h"

namespace treefold {

Bytes& JsonPruner::prune(JsonCursor& cursor) {
  out_.clear();
  states_.assign(paths_.size(), PathMatcher::kRoot);
  if (!copy_value(cursor, 0, true)) append(out_, "{}");
  return out_;
}

bool JsonPruner::copy_value(JsonCursor& cursor, std::size_t depth, bool is_named) {
  bool is_match = false;
  bool may_hold_match = false;
  for (std::size_t path = 0; path < paths_.size(); ++path) {
    may_hold_match |= states(depth, path) != 0;
    if (!paths_[path].matches(states(depth, path))) continue;
    is_match = true;
    has_matched_[path] = true;
  }
  if (is_match || (is_named && cursor.peek() == 'n')) {
    cursor.copy(out_, depth);
    return true;
  }
  if (may_hold_match && opens_container(cursor.peek())) return copy_children(cursor, depth) || is_named;
  cursor.skip(depth);
  return false;
}

bool JsonPruner::copy_children(JsonCursor& cursor, std::size_t depth) {
  bool needs_length = false;
  bool needs_value = false;
  for (std::size_t path = 0; path < paths_.size(); ++path) {
    needs_length |= paths_[path].needs_length(states(depth, path));
    needs_value |= paths_[path].needs_value(states(depth, path));
  }
  states_.resize(std::max(states_.size(), (depth + 2) * paths_.size()));
  out_.push_back(cursor.peek());
  JsonFrame frame = enter_container(cursor, depth, needs_length);
  bool has_kept = false;
  for (bool next = !cursor.accept(frame.closer); next; next = has_more_children(cursor, frame)) {
    const std::size_t size_before = out_.size();
    if (has_kept) out_.push_back(',');
    if (frame.closer == '}') {
      append(out_, cursor.raw());
      out_.push_back(':');
    }
    const PathMatcher::Child child = next_child(cursor, frame, needs_value, key_);
    bool is_named = false;
    for (std::size_t path = 0; path < paths_.size(); ++path) {
      const PathMatcher::States selected = paths_[path].selected(states(depth, path), child);
      states(depth + 1, path) = selected | paths_[path].handed_down(states(depth, path));
      is_named |= selected != 0;
    }
    if (copy_value(cursor, depth + 1, is_named)) {
      has_kept = true;
    } else {
      out_.resize(size_before);
    }
  }
  out_.push_back(frame.closer);
  return has_kept;
}

}  // namespace treefold
