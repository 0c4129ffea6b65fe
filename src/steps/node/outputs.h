// The names of a node's output fields, with wildcards spelt out.
#pragma once

#include "steps/node/scope.h"

namespace treefold {

// Fills in the outputs of `scope`, whose sources are bound. It binds no field.
void list_outputs(Scope& scope, StepState& step);

}  // namespace treefold
