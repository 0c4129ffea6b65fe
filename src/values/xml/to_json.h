// Elements as `json` values, where no type leads the way.
#pragma once

#include "values/xml/tree.h"

namespace treefold {

// Appends one element's value, or an array of several. An element that repeats anywhere below them is an array
// throughout. A text is a number or a boolean only if JSON then has it just as it was written.
void append_as_json(Bytes& out, const XmlTree& tree, std::span<const XmlTree::Index> elements);
void append_as_json(Bytes& out, std::string_view text);

}  // namespace treefold
