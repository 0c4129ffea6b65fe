#include "expr/rounded_results.h"

#include <limits>

#include "expr/coerce.h"
#include "expr/functions/kernel.h"
#include "values/number.h"

namespace treefold {
namespace {

std::optional<std::size_t> first_rounded_number(const Column& numbers) {
  const Int128 always_kept = power_of_ten(std::numeric_limits<double>::digits10);
  for (std::size_t row = 0; row < numbers.size; ++row) {
    const Int128 digits = numbers.digits(row);
    if ((digits < always_kept && digits > -always_kept) || numbers.is_missing(row)) continue;
    const int scale = numbers.type->scale;
    if (double_digits(decimal_to_double(digits, scale), scale, Rounding::forbid) != digits) return row;
  }
  return std::nullopt;
}

std::optional<std::size_t> first_rounded_row(const Column& column, const Type& to) {
  if (!column.is_read()) return std::nullopt;
  if (column.type->is_exact() && to.kind == Kind::real) return first_rounded_number(column);
  if (column.type->kind != to.kind) return std::nullopt;
  if (to.is_list()) {
    const auto element = first_rounded_row(column.elements(), *to.element);
    return element ? std::optional(segment_of(offsets_of(column), *element)) : std::nullopt;
  }
  std::optional<std::size_t> first;
  const auto matches = match_fields(to, *column.type);
  for (std::size_t i = 0; i < matches.size(); ++i) {
    const auto match = matches[i];
    const auto row = match ? first_rounded_row(column.children[*match], *to.fields[i].type) : std::nullopt;
    if (row && (!first || row < first)) first = row;
  }
  return first;
}

}  // namespace

ExprPtr convert_with_rounding_warning(ExprPtr value, const TypePtr& type) {
  const Diagnostic rounded =
      warning("rounded-number", value->span,
              fmt::format("{} stands beside a double, and loses digits in becoming one", describe(*value)),
              "CAST the double to a decimal; or CAST this to double, if it may be rounded");
  Expr call{.form = Expr::Form::call, .type = type, .span = value->span, .name = "CONVERT", .can_fail = true};
  call.args = {std::move(value)};
  call.kernel = [type, rounded](const Call& in) {
    const Column values = expand(in, 0);
    if (const auto row = first_rounded_row(values, *type)) in.warn(rounded, *row, 0);
    return cast(values, type, CastMode::exact, in.faults);
  };
  return fold(std::move(call));
}

}  // namespace treefold
