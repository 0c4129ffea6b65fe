// Cuts a bound node into stages that stream, so that each can run on a piece of its input.
//
// Where all rows must meet, the slots are packed into records and a shuffle takes over:
//   group_by        rows -> pack -> groups stage -> unpack -> the rest
//   right join      the pairs, then the unmatched right rows -> pack -> concat stage -> unpack -> the rest
//   a joined side   its own arrays and joins -> pack, so that a join only ever indexes a dataset's records
#pragma once

#include "steps/node/bind.h"

namespace treefold {

// Gives the last stage, and adds those before it to the catalog.
Stage make_node_stages(BoundStep step, std::string output, Catalog& catalog);

}  // namespace treefold
