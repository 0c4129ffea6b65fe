#include "expr/date_slips.h"

#include "base/strings.h"
#include "expr/coerce.h"
#include "values/date_format.h"

namespace treefold {

std::optional<Diagnostic> date_code_warning(std::string_view function, std::span<const ExprPtr> args) {
  if (args.size() != 2 || !is_constant(args[1]) || args[1]->type->kind != Kind::string || args[1]->value.is_missing(0))
    return std::nullopt;
  const std::string_view code = args[1]->value.text(0);
  if (function == "TO_CHAR" || function == "TO_DATE" || function == "IS_DATE") {
    const DateFormat format(code);
    if (format.has_month_for_minutes()) return month_for_minutes_warning(format, args[1]->span);
  }
  if (function == "GET_DATE_PART" && (equal_ignoring_case(code, "DDD") || equal_ignoring_case(code, "DY"))) {
    return warning("date-code", args[1]->span, fmt::format("as a part, {} is the day of the month", excerpt(code)),
                   "write 'DD' for that; TO_CHAR(date, 'DDD') gives the day of the year, and 'D' or 'DY' the weekday");
  }
  return std::nullopt;
}

}  // namespace treefold
