// A bound node as a stage's operator.
#pragma once

#include "steps/node/bind.h"

namespace treefold {

// It streams, unless the step groups its rows or keeps the unmatched rows of a dataset.
std::shared_ptr<const Operator> make_node_operator(BoundStep step);

}  // namespace treefold
