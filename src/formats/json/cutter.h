// Finds where a JSON file may be cut without parsing it: after a top-level value, or after a comma that lies in no
// record. It checks nothing. Where the text is not JSON, the first chunk that is cut wrongly fails to parse.
#pragma once

#include <string_view>

#include "formats/json/selection.h"

namespace treefold {

// The last place in a padded text that starts at one, or 0. `frames` are the containers that are open at the start,
// and become those that are open at the place.
std::size_t find_json_cut(std::string_view text, const JsonSelection& selection, JsonFrames& frames);

}  // namespace treefold
