// Text sorts by code point, which puts 01.02.2021 before 31.12.2020.
#pragma once

#include "expr/expr.h"

namespace treefold {

// The same values, with a warning at the first text that looks like a date and does not start with its year.
ExprPtr as_sort_key(ExprPtr value);

}  // namespace treefold
