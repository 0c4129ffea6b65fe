// The TO_ functions, and the tests that say whether they would succeed.
#include <array>

#include "base/strings.h"
#include "expr/functions/by_row.h"
#include "expr/functions/families.h"
#include "expr/typing.h"
#include "values/date_format.h"
#include "values/parse.h"

namespace treefold {
namespace {

using View = std::string_view;

// Of TO_DECIMAL for text, `json` and doubles, whose places are not known ahead.
constexpr int kDefaultScale = 9;

ExprPtr cast_first(const CallSite& call, const TypePtr& type, CastMode mode) {
  return make_cast(call.args[0], type, mode, call.span);
}

ExprPtr bind_to_char(CallSite& call) {
  if (call.args.size() == 1) return cast_first(call, plain_type(Kind::string), CastMode::rounding);
  if (call.type(0).is_number()) {
    throw call.misfit(0, "a date with its format").with_hint("TO_CHAR(ROUND(x, 2)) gives a number fixed places");
  }
  return bind_rows(call, [](Bytes& out, Moment moment, const DateFormat& format) { format.write(out, moment); });
}

TypePtr type_of_format(const CallSite& call) {
  const Column* format = call.constant(1);
  try {
    const Part finest = format == nullptr ? Part::micro : DateFormat(format->text(0)).finest_part();
    if (finest <= Part::day) return plain_type(Kind::date);
    return temporal_type(Kind::timestamp, finest == Part::nano ? kNanoseconds : kMicroseconds);
  } catch (const BadValue& bad) {
    throw constant_error(bad, call.args[1]->span);
  }
}

ExprPtr bind_to_date(CallSite& call) {
  if (call.args.size() == 1) {
    call.need_moment(0);
    return call.args[0];
  }
  call.spell_out(0);
  call.need_text(1);
  const TypePtr type = type_of_format(call);
  const auto read = [type](View text, const DateFormat& format) {
    const auto moment = format.read(text);
    if (!moment) {
      throw BadValue(fmt::format("{} is not a date in the format {}", excerpt(text), excerpt(format.text())),
                     format.has_month_for_minutes() ? month_for_minutes_warning(format, {}).hint
                                                    : "IS_DATE(text, format) tests for it");
    }
    const auto value = moment_value(*moment, *type, Rounding::forbid);
    if (!value) throw_misfit(excerpt(text), *type, moment_value(*moment, *type, Rounding::down).has_value());
    return *value;
  };
  return bind_rows(call, read, type);
}

ExprPtr bind_to_integer(CallSite& call) {
  const TypePtr& integer = plain_type(Kind::integer);
  if (call.args.size() == 1) return cast_first(call, integer, CastMode::rounding);
  call.spell_out(0);
  return bind_rows(call, [&integer](View text, bool truncates) {
    const auto numeral = scan_numeral(text, NumberGrammar::lenient);
    if (!numeral) throw BadValue(fmt::format("{} is not a number", excerpt(text)));
    const auto digits = numeral_digits(*numeral, 0, truncates ? Rounding::toward_zero : Rounding::half_away);
    if (!digits || !fits(*digits, *integer)) throw_misfit(excerpt(text), *integer, false);
    return static_cast<std::int64_t>(*digits);
  });
}

ExprPtr bind_to_decimal(CallSite& call) {
  if (call.args.size() == 1) {
    const int scale = call.type(0).is_exact() ? call.type(0).scale : kDefaultScale;
    return cast_first(call, decimal_type(kMaxPrecision, scale), CastMode::exact);
  }
  call.need_integer(1);
  const std::int64_t scale = call.constant(1) == nullptr ? -1 : call.constant(1)->at<std::int64_t>(0);
  if (scale < 0 || scale > kMaxPrecision) throw call.misuse("needs a constant from 0 to 38 as its scale");
  return cast_first(call, decimal_type(kMaxPrecision, static_cast<int>(scale)), CastMode::rounding);
}

ExprPtr bind_to_float(CallSite& call) { return cast_first(call, plain_type(Kind::real), CastMode::rounding); }

// A test may be asked of any value, also of `json` that holds an object.
void spell_out_subject(CallSite& call) {
  if (call.type(0).kind == Kind::json) call.args[0] = cast_first(call, plain_type(Kind::string), CastMode::rounding);
  call.spell_out(0);
}

ExprPtr bind_is_number(CallSite& call) {
  spell_out_subject(call);
  return bind_rows(call, [](View text) { return scan_numeral(text, NumberGrammar::lenient).has_value(); });
}

ExprPtr bind_is_date(CallSite& call) {
  spell_out_subject(call);
  if (call.args.size() == 2) {
    return bind_rows(call, [](View text, const DateFormat& format) { return format.read(text).has_value(); });
  }
  return bind_rows(call, [](View text) { return parse_iso_moment(text).value_or(ParsedMoment()).has_date; });
}

constexpr auto kConversionFunctions = std::to_array<Function>({
    {"TO_CHAR", "TO_CHAR(x), TO_CHAR(date, format)", "Any value as text, or a date in a format.",
     "TO_CHAR(DATE '2020-10-01', 'DY, DD MON YYYY')", R"("Thu, 01 Oct 2020")", 1, 2, bind_to_char},
    {"TO_DATE", "TO_DATE(text[, format])",
     "A date if the format has no time of day, else a timestamp. Without a format the text must be ISO 8601.",
     "TO_DATE('31.12.2020', 'DD.MM.YYYY')", R"("2020-12-31")", 1, 2, bind_to_date},
    {"TO_INTEGER", "TO_INTEGER(x[, truncate])", "An integer of 64 bits: rounded, or cut if the flag is set.",
     "TO_INTEGER('2.5')", "3", 1, 2, bind_to_integer},
    {"TO_BIGINT", "TO_BIGINT(x[, truncate])", "As TO_INTEGER.", "TO_BIGINT(-2.9, TRUE)", "-2", 1, 2, bind_to_integer},
    {"TO_DECIMAL", "TO_DECIMAL(x[, scale])",
     "A decimal, rounded to the scale. Without one nothing is rounded, and text or a double may have up to 9 places.",
     "TO_DECIMAL('19.995', 2)", "20", 1, 2, bind_to_decimal},
    {"TO_FLOAT", "TO_FLOAT(x)", "The nearest double.", "TO_FLOAT('1.5e3')", "1500", 1, 1, bind_to_float},
    {"IS_NUMBER", "IS_NUMBER(text)", "Whether the text spells a number.", "IS_NUMBER(' -1.5e3 ')", "true", 1, 1,
     bind_is_number, 0, kNeverFails},
    {"IS_DATE", "IS_DATE(text[, format])", "Whether the text is a date in the format, or in ISO 8601.",
     "IS_DATE('02/30/2020', 'MM/DD/YYYY')", "false", 1, 2, bind_is_date},
});

}  // namespace

std::span<const Function> conversion_functions() { return kConversionFunctions; }

}  // namespace treefold
