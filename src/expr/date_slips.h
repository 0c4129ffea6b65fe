// Date codes that are valid here, but mean something else in Java, Spark or Oracle.
#pragma once

#include "expr/expr.h"

namespace treefold {

// For a call that has been typed.
std::optional<Diagnostic> date_code_warning(std::string_view function, std::span<const ExprPtr> args);

}  // namespace treefold
