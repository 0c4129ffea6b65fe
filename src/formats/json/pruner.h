// Cuts a record down to the paths of `keep`.
//
// What a path matches stays whole. The objects, arrays and nulls that a path names on its way stay too, even if nothing
// is left in them, so that no parent vanishes. Those that `..` only passes through stay if a match lies in them.
#pragma once

#include <span>

#include "formats/json/selection.h"

namespace treefold {

// For one thread.
class JsonPruner {
 public:
  explicit JsonPruner(std::span<const PathMatcher> paths) : paths_(paths), has_matched_(paths.size()) {}

  // Takes the cursor's next value. The result lasts until the next call.
  Bytes& prune(JsonCursor& cursor);
  // For each path, whether it has matched in any record.
  [[nodiscard]] const std::vector<bool>& has_matched() const { return has_matched_; }

 private:
  // Each says whether the value stays. If not, what it wrote is to be dropped.
  bool copy_value(JsonCursor& cursor, std::size_t depth, bool is_named);
  bool copy_children(JsonCursor& cursor, std::size_t depth);
  PathMatcher::States& states(std::size_t depth, std::size_t path) { return states_[(depth * paths_.size()) + path]; }

  std::span<const PathMatcher> paths_;
  std::vector<bool> has_matched_;
  std::vector<PathMatcher::States> states_;
  std::string key_;
  Bytes out_;
};

}  // namespace treefold
