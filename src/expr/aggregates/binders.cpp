#include "expr/aggregates/binders.h"

#include "expr/coerce.h"

namespace treefold::aggregates {

Error wrong_argument(const Expr& call, std::size_t arg, std::string_view wanted) {
  const Expr& given = *call.args[arg];
  return mapping_error("type-mismatch", given.span.source ? given.span : call.span,
                       fmt::format("{} needs {}, but got {}", call.name, wanted, describe(given)));
}

const Type& convert_to_number(Expr& call, std::size_t arg) {
  ExprPtr& value = call.args[arg];
  const Kind kind = value->type->kind;
  if (kind == Kind::null || kind == Kind::json) {
    value = convert(value, plain_type(kind == Kind::null ? Kind::integer : Kind::real));
  } else if (!value->type->is_number()) {
    std::string hint;
    if (kind == Kind::boolean) hint = "COUNT(*, condition) counts the rows for which it is true";
    if (kind == Kind::string) hint = "write " + spell_cast(*value, "decimal(18,2)");
    throw wrong_argument(call, arg, "a number").with_hint(hint);
  }
  return *value->type;
}

double quotient(long double dividend, long double divisor) {
  const auto narrow_dividend = static_cast<double>(dividend);
  const auto narrow_divisor = static_cast<double>(divisor);
  if (narrow_dividend == dividend && narrow_divisor == divisor) return narrow_dividend / narrow_divisor;
  return static_cast<double>(dividend / divisor);
}

void fail_at(std::size_t row, std::string message, std::string hint) {
  BadValue bad(std::move(message), std::move(hint));
  bad.row = row;
  throw BadValue(std::move(bad));
}

}  // namespace treefold::aggregates
