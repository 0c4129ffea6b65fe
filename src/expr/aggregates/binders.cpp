#include "expr/aggregates/binders.h"

#include "expr/typing.h"
#include "values/type_text.h"

namespace treefold::aggregates {

Error wrong_argument(const Expr& call, std::size_t arg, std::string_view wanted) {
  const Expr& given = *call.args[arg];
  return mapping_error("type-mismatch", given.span.source ? given.span : call.span,
                       fmt::format("{} needs {}, but {} is {}", call.name, wanted,
                                   given.origin.empty() ? "this" : given.origin, brief_type_name(*given.type)));
}

const Type& convert_to_number(Expr& call, std::size_t arg) {
  ExprPtr& value = call.args[arg];
  const Kind kind = value->type->kind;
  if (kind == Kind::null || kind == Kind::json) {
    value = make_cast(value, plain_type(kind == Kind::null ? Kind::integer : Kind::real), CastMode::exact, value->span);
  } else if (!value->type->is_number()) {
    const Error error = wrong_argument(call, arg, "a number");
    if (kind == Kind::boolean) throw error.with_hint("COUNT(*, condition) counts the rows for which it is true");
    if (kind != Kind::string) throw Error(error);
    throw error.with_hint("convert it, as in CAST(x AS decimal(18,2)), or state its type in the source's `types`");
  }
  return *value->type;
}

double quotient(long double dividend, long double divisor) {
  const auto narrow_dividend = static_cast<double>(dividend);
  const auto narrow_divisor = static_cast<double>(divisor);
  if (narrow_dividend == dividend && narrow_divisor == divisor) return narrow_dividend / narrow_divisor;
  return static_cast<double>(dividend / divisor);
}

Rows segment_numbers(Bounds bounds) {
  Rows numbers(static_cast<std::size_t>(bounds.back()));
  for (std::size_t index = 0; index + 1 < bounds.size(); ++index) {
    std::fill(numbers.data() + bounds[index], numbers.data() + bounds[index + 1], static_cast<Row>(index));
  }
  return numbers;
}

void fail_at(std::size_t row, std::string message, std::string hint) {
  BadValue bad(std::move(message), std::move(hint));
  bad.row = row;
  throw BadValue(std::move(bad));
}

}  // namespace treefold::aggregates
