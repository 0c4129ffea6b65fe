// Spells a scalar: as it was written if it can, else in the same style, else with the least quoting.
#pragma once

#include <cstdint>
#include <string>

#include "recipes/splice/match.h"

namespace treefold::splicing {

// What to give up for a scalar that did not read back. A block scalar, above all, depends on the lines after it.
enum class Caution : std::uint8_t { none, respell, quote };

struct ScalarPlace {
  bool is_key = false;
  bool is_after_dash = false;
  bool is_inside_flow = false;
  int indent = 0;  // the column of the block item that it lies in
  int step = 2;    // how much further new lines are indented
  Caution caution = Caution::none;
};

struct SpeltScalar {
  std::string text;
  std::string lines;  // of a block scalar, which follow the comment on its header
};

// Without its anchor and tag.
SpeltScalar spell_scalar(const MatchedNode& node, const ScalarPlace& place);

}  // namespace treefold::splicing
