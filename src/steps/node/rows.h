// A node's rows: its sources, joins, link, where and group_by.
#pragma once

#include "steps/node/scope.h"

namespace treefold {

// Fills in the sources and the group of `scope`. Errors that leave the fields checkable go to `errors`.
Ops bind_rows(Scope& scope, StepState& step, ErrorList& errors);

}  // namespace treefold
