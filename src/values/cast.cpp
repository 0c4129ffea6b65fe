#include "values/cast.h"

#include <algorithm>

#include "base/errors.h"
#include "base/strings.h"
#include "values/builder.h"
#include "values/calendar.h"
#include "values/gather.h"
#include "values/json/decoder.h"
#include "values/json/encoder.h"
#include "values/parse.h"
#include "values/print.h"
#include "values/type_text.h"

namespace treefold {
namespace {

Rounding rounding_of(CastMode mode) { return mode == CastMode::exact ? Rounding::forbid : Rounding::half_away; }

void push_cast(ColumnBuilder& builder, std::string_view text, CastMode mode) {
  if (mode == CastMode::or_null && !may_spell(text, builder.type())) return builder.push_missing();
  push_parsed(builder, text, rounding_of(mode));
}

// `convert(row)` adds the new value of a present row to `builder`.
template <class Convert>
Column convert_rows(const Column& column, ColumnBuilder& builder, CastMode mode, RowFaults* faults,
                    const Convert& convert) {
  builder.reserve(column.size);
  for (std::size_t row = 0; row < column.size; ++row) {
    if (column.is_missing(row)) {
      builder.push_missing(column.state(row));
      continue;
    }
    try {
      convert(row);
    } catch (BadValue& bad) {
      bad.row = row;
      if (mode != CastMode::or_null) {
        if (faults == nullptr) throw;
        faults->push_back(std::move(bad));
      }
      builder.truncate(row);
      builder.push_missing();
    }
  }
  return std::move(builder).finish();
}

Column widen_decimal(const Column& column, const TypePtr& to) {
  const auto factor = static_cast<std::int64_t>(power_of_ten(to->scale - column.type->scale));
  Vec<Int128> digits(column.size);
  for (std::size_t row = 0; row < column.size; ++row) digits[row] = Int128{column.at<std::int64_t>(row)} * factor;
  return flat_column(to, std::move(digits), column.states);
}

Column cast_number(const Column& column, const TypePtr& to, CastMode mode, RowFaults* faults) {
  const Type& from = *column.type;
  if (from.is_exact() && to->is_exact() && to->scale >= from.scale && to->kind == Kind::decimal &&
      to->whole_digits() >= from.whole_digits()) {
    if (to->scale == from.scale && to->layout() == from.layout()) {
      Column same = column;
      same.type = to;
      return same;
    }
    if (from.layout() == Layout::int64 && to->layout() == Layout::int128 &&
        to->scale - from.scale <= kNarrowPrecision) {
      return widen_decimal(column, to);
    }
  }
  const auto digits_at = [&](std::size_t row, Rounding rounding) {
    if (from.kind == Kind::real) return double_digits(column.at<double>(row), to->scale, rounding);
    return rescale(from.kind == Kind::boolean ? Int128{column.at<bool>(row)} : column.digits(row),
                   to->scale - from.scale, rounding);
  };
  ColumnBuilder builder(to);
  return convert_rows(column, builder, mode, faults, [&](std::size_t row) {
    if (to->kind == Kind::real && from.is_exact()) {
      builder.push(decimal_to_double(column.digits(row), from.scale));
    } else if (to->kind == Kind::real) {
      builder.push(column.at<bool>(row) ? 1.0 : 0.0);
    } else if (const auto digits = digits_at(row, rounding_of(mode)); digits && fits(*digits, *to)) {
      builder.push_digits(*digits);
    } else {
      const auto rounded = digits_at(row, Rounding::half_away);
      throw_misfit(show_value(column, row), *to, rounded && fits(*rounded, *to));
    }
  });
}

Column cast_moment(const Column& column, const TypePtr& to, CastMode mode, RowFaults* faults) {
  ColumnBuilder builder(to);
  return convert_rows(column, builder, mode, faults, [&](std::size_t row) {
    const Moment moment = moment_of(column.at<std::int64_t>(row), *column.type);
    const bool drops_date = to->kind == Kind::time && column.type->is_dated();
    const auto value = moment_value(moment, *to, rounding_of(mode));
    if (value && (!drops_date || mode != CastMode::exact)) {
      builder.push(*value);
    } else {
      throw_misfit(show_value(column, row), *to, moment_value(moment, *to, Rounding::down).has_value());
    }
  });
}

Column cast_json(const Column& column, const TypePtr& to, CastMode mode, RowFaults* faults) {
  ColumnBuilder builder(to);
  const JsonDecoding decoding{.rounding = rounding_of(mode)};
  JsonDecoder decoder(builder, decoding);
  return convert_rows(column, builder, mode, faults, [&](std::size_t row) {
    const std::string_view text = column.text(row);
    const bool is_container = text.starts_with('{') || text.starts_with('[');
    if (to->is_nested() || (is_container && (to->kind != Kind::string || mode == CastMode::exact))) {
      decoder.decode_text(text);
      return;
    }
    // These numbers are `json` because a double would change them.
    const auto numeral =
        to->kind == Kind::real && mode == CastMode::exact ? scan_numeral(text, NumberGrammar::json) : std::nullopt;
    if (numeral && !double_holds(*numeral)) throw_misfit(excerpt(text), *to, true);
    push_cast(builder, value_text(column, row), mode);
  });
}

Column cast_through_text(const Column& column, const TypePtr& to, CastMode mode, RowFaults* faults) {
  ColumnBuilder builder(to);
  const bool is_bytes = column.type->layout() == Layout::bytes;
  return convert_rows(column, builder, mode, faults, [&](std::size_t row) {
    if (column.type->kind == Kind::binary && find_invalid_utf8(column.text(row))) {
      throw BadValue(fmt::format("the bytes {} are not UTF-8 text", show_value(column, row)));
    }
    if (to->kind == Kind::binary) {
      builder.push(column.text(row));
    } else if (is_bytes) {
      push_cast(builder, column.text(row), mode);
    } else {
      push_cast(builder, value_text(column, row), mode);
    }
  });
}

Column cast_list(const Column& column, const TypePtr& to, CastMode mode) {
  Column result = column;
  result.type = to;
  try {
    result.children.front() = cast(column.elements(), to->element, mode);
  } catch (BadValue& bad) {
    const std::size_t row = segment_of(offsets_of(column), bad.row);
    bad.inside(fmt::format("[{}]", bad.row - column.begin_of(row)));
    bad.row = row;
    throw;
  }
  if (to->kind == Kind::map) {
    const Column& keys = result.elements().children.front();
    Vec<bool> has_null_key(column.size, false);
    for (std::size_t i = 0; keys.states && i < keys.size; ++i) {
      if (keys.is_missing(i)) has_null_key[segment_of(offsets_of(column), i)] = true;
    }
    return blank_out(result, has_null_key, State::null);
  }
  return result;
}

Column cast_struct(const Column& column, const TypePtr& to, CastMode mode) {
  Column result{.type = to, .size = column.size, .states = column.states};
  const auto matches = match_fields(*to, *column.type);
  for (std::size_t i = 0; i < matches.size(); ++i) {
    const Field& field = to->fields[i];
    const auto match = matches[i];
    try {
      result.children.push_back(match ? cast(column.children[*match], field.type, mode)
                                      : missing_column(field.type, column.size));
    } catch (BadValue& bad) {
      bad.inside(spell_name(field.name));
      throw;
    }
  }
  return result;
}

bool can_cast_struct(const Type& from, const Type& to) {
  const auto matches = match_fields(from, to);
  for (std::size_t i = 0; i < matches.size(); ++i) {
    const auto match = matches[i];
    if (!match || !can_cast(*from.fields[i].type, *to.fields[*match].type)) return false;
  }
  return true;
}

}  // namespace

bool always_casts(const Type& from, const Type& to) {
  if (from.kind == Kind::null || same_type(from, to)) return true;
  if (from.is_exact() && to.kind == Kind::decimal) {
    return from.scale <= to.scale && from.whole_digits() <= to.whole_digits();
  }
  if (from.is_exact() && to.kind == Kind::real) return true;
  const bool prints = from.is_exact() || from.kind == Kind::boolean || from.kind == Kind::string;
  return prints && (to.kind == Kind::json || (to.kind == Kind::string && to.max_length == 0));
}

bool can_cast(const Type& from, const Type& to) {
  if (from.kind == Kind::null || from.kind == Kind::json || from.kind == Kind::string) return true;
  if (to.kind == Kind::json || to.kind == Kind::string) return true;
  if (from.kind == Kind::structure && to.kind == Kind::structure) return can_cast_struct(from, to);
  if (from.kind == Kind::structure && to.kind == Kind::map) return true;
  if (from.is_list()) return from.kind == to.kind && can_cast(*from.element, *to.element);
  const auto is_numeric = [](const Type& type) { return type.is_number() || type.kind == Kind::boolean; };
  return from.kind == to.kind || (is_numeric(from) && is_numeric(to)) || (from.is_dated() && to.is_dated()) ||
         (from.is_timestamp() && to.kind == Kind::time);
}

Column cast(const Column& column, const TypePtr& to, CastMode mode, RowFaults* faults) {
  if (!column.is_read() || same_type(*column.type, *to)) return column;
  const Type& from = *column.type;
  if (from.kind == Kind::null) {
    Column result = missing_column(to, column.size);
    result.states = column.states;
    return result;
  }
  if (to->kind == Kind::json) return encode_json(column);
  if (from.kind == Kind::json) return cast_json(column, to, mode, faults);
  if (from.kind == Kind::structure && to->kind == Kind::map) return cast_json(encode_json(column), to, mode, faults);
  if (from.is_nested() && to->is_nested())
    return from.is_list() ? cast_list(column, to, mode) : cast_struct(column, to, mode);
  if (from.is_temporal() && to->is_temporal()) return cast_moment(column, to, mode, faults);
  if (to->is_number() && from.layout() != Layout::bytes) return cast_number(column, to, mode, faults);
  return cast_through_text(column, to, mode, faults);
}

}  // namespace treefold
