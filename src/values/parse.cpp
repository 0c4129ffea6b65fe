#include "values/parse.h"

#include <cmath>
#include <limits>

#include "base/errors.h"
#include "base/strings.h"
#include "values/calendar.h"
#include "values/json/decoder.h"
#include "values/print.h"
#include "values/type_text.h"

namespace treefold {
namespace {

std::optional<bool> parse_word_or_bit(std::string_view text) {
  const std::string_view word = trim(text);
  return word == "0" || word == "1" ? word == "1" : parse_boolean(word);
}

void push_boolean(ColumnBuilder& builder, std::string_view text) {
  const auto value = parse_word_or_bit(text);
  if (!value) throw BadValue(fmt::format("{} is neither true nor false", excerpt(text)));
  builder.push(*value);
}

std::optional<double> parse_special_double(std::string_view text) {
  const std::string word = ascii_upper(trim(text));
  if (word == "NAN") return std::numeric_limits<double>::quiet_NaN();
  if (word == "INFINITY" || word == "INF") return std::numeric_limits<double>::infinity();
  if (word == "-INFINITY" || word == "-INF") return -std::numeric_limits<double>::infinity();
  return std::nullopt;
}

void push_number(ColumnBuilder& builder, std::string_view text, Rounding rounding, char point) {
  const Type& type = builder.type();
  const auto numeral = scan_numeral(text, NumberGrammar::lenient, point);
  if (!numeral) {
    const auto special = type.kind == Kind::real ? parse_special_double(text) : std::nullopt;
    if (!special) throw BadValue(fmt::format("{} is not a number", excerpt(text)));
    builder.push(*special);
  } else if (type.kind == Kind::real) {
    const double value = numeral_double(*numeral);
    if (!std::isfinite(value)) throw_misfit(excerpt(text), type, false);
    builder.push(value);
  } else if (const auto digits = numeral_digits(*numeral, type.scale, rounding); digits && fits(*digits, type)) {
    builder.push_digits(*digits);
  } else {
    const auto rounded = numeral_digits(*numeral, type.scale, Rounding::half_away);
    throw_misfit(excerpt(text), type, rounded && fits(*rounded, type));
  }
}

void push_moment(ColumnBuilder& builder, std::string_view text, Rounding rounding) {
  const Type& type = builder.type();
  const auto parsed = parse_iso_moment(text);
  if (!parsed || parsed->has_date != type.is_dated()) {
    throw BadValue(fmt::format("{} is not an ISO 8601 {}", excerpt(text), type_name(type)),
                   "TO_DATE(text, format) reads other spellings");
  }
  if (parsed->has_offset && type.kind != Kind::timestamptz && rounding == Rounding::forbid) {
    throw BadValue(fmt::format("{} has a time zone, which {} does not keep", excerpt(text), type_name(type)),
                   "use the type timestamptz");
  }
  const auto value = moment_value(parsed->moment, type, rounding);
  if (!value) throw_misfit(excerpt(text), type, moment_value(parsed->moment, type, Rounding::down).has_value());
  builder.push(*value);
}

void push_string(ColumnBuilder& builder, std::string_view text) {
  const std::size_t most = builder.type().max_length;
  if (most != 0 && text.size() > most && count_characters(text) > most) {
    throw BadValue(
        fmt::format("{} has {} characters, too many for string({})", excerpt(text), count_characters(text), most),
        "use a longer type, or cut the text with SUBSTR");
  }
  builder.push(text);
}

}  // namespace

std::optional<bool> parse_boolean(std::string_view text) {
  if (text.size() == 4 && equal_ignoring_case(text, "true")) return true;
  if (text.size() == 5 && equal_ignoring_case(text, "false")) return false;
  return std::nullopt;
}

bool may_spell(std::string_view text, const Type& type) {
  if (type.is_number()) {
    return scan_numeral(text, NumberGrammar::lenient) || (type.kind == Kind::real && parse_special_double(text));
  }
  if (type.is_temporal()) return parse_iso_moment(text).has_value();
  return type.kind != Kind::boolean || parse_word_or_bit(text).has_value();
}

void push_parsed(ColumnBuilder& builder, std::string_view text, Rounding rounding, char point) {
  const Type& type = builder.type();
  if (type.kind == Kind::string) {
    push_string(builder, text);
  } else if (type.is_number()) {
    push_number(builder, text, rounding, point);
  } else if (type.is_temporal()) {
    push_moment(builder, text, rounding);
  } else if (type.kind == Kind::boolean) {
    push_boolean(builder, text);
  } else if (type.kind == Kind::binary) {
    builder.push(decode_base64(text));
  } else if (type.kind == Kind::null) {
    throw BadValue(fmt::format("{} stands where only null is allowed", excerpt(text)));
  } else {
    JsonDecoder(builder, {.rounding = rounding}).decode_text(text);
  }
}

void throw_misfit(std::string_view shown, const Type& type, bool would_round) {
  if (!would_round)
    throw BadValue(fmt::format("{} is out of range for {}", shown, type_name(type)), "use a wider type");
  throw BadValue(
      fmt::format("{} would lose {} as {}", shown, type.kind == Kind::date ? "its time" : "digits", type_name(type)),
      type.is_temporal()
          ? fmt::format("use {}, or cut it on purpose with CAST",
                        type.kind == Kind::date ? "timestamp" : type_name(*temporal_type(type.kind, kNanoseconds)))
          : "use a type with more places, or round it on purpose with ROUND or CAST");
}

}  // namespace treefold
