// Where exact numbers share a result with doubles, as in COALESCE or ARRAY, they become doubles, which may round them.
#pragma once

#include "expr/expr.h"

namespace treefold {

// `value` as `type`. It warns if that changes the digits of a number in it.
ExprPtr convert_with_rounding_warning(ExprPtr value, const TypePtr& type);

}  // namespace treefold
