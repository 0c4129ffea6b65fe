// The values of the constants that an expression spells out.
#pragma once

#include "expr/lexer.h"
#include "values/column.h"

namespace treefold {

// Both give one row, or throw a mapping error.
// An integer; a decimal if it has a point or passes 64 bits; a double if it has an exponent.
Column number_literal(const Token& token);
// The text after DATE, TIME, TIMESTAMP or TIMESTAMPTZ.
Column temporal_literal(Kind kind, const Token& token);

}  // namespace treefold
