// Looking for a value inside the arrays and maps of a call.
#pragma once

#include "expr/call_site.h"

namespace treefold {

// Gives one type to the elements (of a map, the keys) of argument 0 and to argument 1.
void make_searchable(CallSite& call);

// For each row the last element or key of argument 0 that equals argument 1, or `kNoRow`.
Rows find_elements(const Call& call);

}  // namespace treefold
