// Finds where a JSON file may be cut between records, without parsing it: after a top-level value, or after a comma
// of a top-level array. It checks nothing. Where the text is not JSON, the first chunk that is cut wrongly fails to
// parse.
#pragma once

#include <string_view>

namespace treefold {

struct JsonCut {
  std::size_t end = 0;    // 0 if there is no place
  bool in_array = false;  // an element comes next
};

// The last place in a padded text that starts at one.
JsonCut find_json_cut(std::string_view text, bool in_array);

}  // namespace treefold
