// Runs a streaming stage whose other inputs do not fit in memory.
//
// The first input is cut into pieces of consecutive rows. Input by input, the pieces say which keys they look up, and
// get the rows that have them. Then each piece runs as the whole would have, so the result is the same, in the same
// order, whatever the stage does with the rows. A piece that is still too large is cut again.
#pragma once

#include "engine/spill/table.h"
#include "plan/plan.h"

namespace treefold {

// Adds the stage's links to `summary`.
std::unique_ptr<Scan> run_in_pieces(const Stage& stage, std::vector<Table> inputs, Workspace& workspace,
                                    Summary& summary);

// If the transform takes turns, the morsels must be run in order.
std::unique_ptr<Scan> transformed(std::unique_ptr<Scan> input, std::unique_ptr<Transform> transform);

// "1, 'a'"
std::string show_key(std::span<const Column> key);

}  // namespace treefold
