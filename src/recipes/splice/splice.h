// Edits of a YAML text, made on its tree and written back as a splice of their own lines.
//
// A node or key of the edited tree that still has its span is that piece of the text, wherever it now stands and
// whatever it now holds. It keeps its spelling and its comments. One without a span is new. An item's comments are the
// lines directly above it, the one that ends its line, and all inside it. Other comments and blank lines stay in place.
#pragma once

#include <string>

#include "base/yaml.h"

namespace treefold {

// `edited` is a changed copy of `original`, which is what parse_yaml gave for `text`.
// The result reads back as `edited`, or an Error is thrown. `is_flow` counts for new collections only, and a scalar
// with `quoted` gets quotes.
std::string splice_yaml(const std::string& text, const Yaml& original, const Yaml& edited);

// `next`, with the places of those parts of `old` that it still has.
Yaml graft_yaml(const Yaml& old, Yaml next);

}  // namespace treefold
