// Which values of a JSON file are its records, and which parts of them are kept.
#pragma once

#include <vector>

#include "formats/json/json.h"
#include "formats/path_matcher.h"
#include "values/json/cursor.h"

namespace treefold {

struct JsonSelection {
  JsonSelection(const Yaml& options, Framing file_framing);

  // Of a top-level value that starts with this byte.
  [[nodiscard]] PathMatcher::States at_root(char first) const {
    return has_split || (first == '[' && framing == Framing::document) ? PathMatcher::kRoot : split.at_match();
  }

  Framing framing;
  bool has_split;
  PathMatcher split;  // without the option, a top-level array's elements
  std::vector<PathMatcher> keep;
};

// An object or an array that is being read.
struct JsonFrame {
  char closer;
  PathMatcher::States states = 0;
  std::uint64_t index = 0;   // of the child that is being read
  std::uint64_t length = 0;  // where the path needs it
};
// From the outermost in.
using JsonFrames = std::vector<JsonFrame>;

inline bool opens_container(char first) { return first == '{' || first == '['; }
inline char closer_of(char opener) { return opener == '{' ? '}' : ']'; }

// Takes the opening bracket of a container that lies `depth` levels deep.
JsonFrame enter_container(JsonCursor& cursor, std::size_t depth, bool needs_length);
// Leaves the cursor on the child's value. The child may refer to `key`.
PathMatcher::Child next_child(JsonCursor& cursor, const JsonFrame& parent, bool needs_value, std::string& key);
// After a child: takes the comma and says true, or else takes the closing bracket.
inline bool has_more_children(JsonCursor& cursor, JsonFrame& parent) {
  ++parent.index;
  return cursor.more(parent.closer);
}
// Takes the next value, and gives it as it is written.
std::string_view take_value_text(JsonCursor& cursor);

}  // namespace treefold
