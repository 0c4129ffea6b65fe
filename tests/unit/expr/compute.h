// Runs an expression's text, for tests. Names stand for whole columns.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "expr/expr.h"

namespace treefold::test {

using Columns = std::map<std::string, Column>;

// A scalar that stands alone in a file.
Text text_of(std::string_view expression);
ExprPtr bind_text(std::string_view expression, const Columns& columns = {});

// The rows as a JSON array, then the messages of any warnings. Or "mapping: " or "data: ", a message and its hint.
std::string compute(std::string_view expression, const Columns& columns);

// The one value as JSON, or a fault as above. It is computed twice, from constants and from columns, which must agree.
std::string compute(std::string_view expression);

// An expression, and its result or how its fault begins.
using Cases = std::vector<std::pair<std::string_view, std::string_view>>;
void expect_values(const Cases& cases);
void expect_columns(const Columns& columns, const Cases& cases);

}  // namespace treefold::test
