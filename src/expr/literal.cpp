#include "expr/literal.h"

#include "base/strings.h"
#include "values/calendar.h"
#include "values/parse.h"

namespace treefold {
namespace {

Column parse_literal(TypePtr type, const Token& token) {
  ColumnBuilder builder(std::move(type));
  try {
    push_parsed(builder, token.value, Rounding::forbid);
  } catch (const BadValue& bad) {
    throw mapping_error("bad-constant", token.span, bad.message).with_hint(bad.hint);
  }
  return std::move(builder).finish();
}

}  // namespace

Column number_literal(const Token& token) {
  const auto numeral = scan_numeral(token.value, NumberGrammar::lenient);
  if (!numeral) {
    throw mapping_error("syntax", token.span, fmt::format("{} is not a number", excerpt(token.value)))
        .with_hint("a name that starts with a digit stands in double quotes");
  }
  if (numeral->has_exponent) return parse_literal(plain_type(Kind::real), token);
  const std::size_t precision = numeral->whole.size() + numeral->fraction.size();
  if (precision > kMaxPrecision) {
    throw mapping_error("bad-constant", token.span, fmt::format("a number may have {} digits at most", kMaxPrecision))
        .with_hint("with an exponent, as in 1e40, it is a double");
  }
  const TypePtr& integer = plain_type(Kind::integer);
  if (numeral->fraction.empty() && fits(*numeral_digits(*numeral, 0, Rounding::forbid), *integer)) {
    return parse_literal(integer, token);
  }
  return parse_literal(decimal_type(static_cast<int>(precision), static_cast<int>(numeral->fraction.size())), token);
}

Column temporal_literal(Kind kind, const Token& token) {
  const auto parsed = parse_iso_moment(token.value);
  if (!parsed || kind == Kind::date) return parse_literal(plain_type(kind), token);
  if (kind == Kind::timestamp && parsed->has_offset) kind = Kind::timestamptz;
  const bool needs_nanoseconds = parsed->moment.nanos % power_of_ten(kNanoseconds - kMicroseconds) != 0;
  return parse_literal(temporal_type(kind, needs_nanoseconds ? kNanoseconds : kMicroseconds), token);
}

}  // namespace treefold
