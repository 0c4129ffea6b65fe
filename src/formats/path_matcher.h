// Follows a document path down a document that is read only once, as `split` and `keep` do.
//
// So matches come in the order of the file, and each only once, whatever order the path's selectors would give them.
#pragma once

#include <optional>
#include <string_view>

#include "values/path/path.h"

namespace treefold {

// For any threads at once.
class PathMatcher {
 public:
  // Of one value. Bit n says that the first n segments lead to it; 0, that no match lies in it.
  using States = std::uint64_t;
  static constexpr States kRoot = 1;

  // A member or an element.
  struct Child {
    std::optional<std::string_view> key;
    std::uint64_t index = 0;
    std::uint64_t length = 0;  // of its array, where `needs_length`
    std::string_view json;     // where `needs_value`
  };

  // Throws a mapping error for a bad path, and for a filter that looks outside the value that it tests.
  explicit PathMatcher(const Text& text);

  [[nodiscard]] const Text& text() const { return path_.text; }
  [[nodiscard]] States at_match() const { return States{1} << path_.segments.size(); }
  [[nodiscard]] bool matches(States states) const { return (states & at_match()) != 0; }
  // What must be known of a value's children.
  [[nodiscard]] bool needs_length(States states) const { return (states & counting_) != 0; }
  [[nodiscard]] bool needs_value(States states) const { return (states & filtering_) != 0; }

  // A child's states are those that a selector gives it, and those that `..` hands down.
  [[nodiscard]] States selected(States parent, const Child& child) const;
  [[nodiscard]] States handed_down(States parent) const { return parent & descending_; }
  [[nodiscard]] States below(States parent, const Child& child) const {
    return selected(parent, child) | handed_down(parent);
  }

 private:
  DocumentPath path_;
  // The segments that count from an array's end, that have a filter, and that follow `..`.
  States counting_ = 0;
  States filtering_ = 0;
  States descending_ = 0;
};

}  // namespace treefold
