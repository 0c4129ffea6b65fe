#include "formats/csv/cells.h"

#include "base/errors.h"
#include "formats/csv/column_facts.h"
#include "values/calendar.h"
#include "values/padded_number.h"
#include "values/parse.h"

namespace treefold {
namespace {

void push_guessed(ColumnBuilder& builder, std::string_view text, char mark) {
  if (builder.type().kind == Kind::boolean) {
    const auto value = parse_boolean(text);
    if (!value) throw WrongGuess();
    builder.push(*value);
    return;
  }
  const auto numeral = scan_numeral(text, NumberGrammar::cell, mark);
  if (!numeral || !push_inferred_number(builder, *numeral)) throw WrongGuess();
}

void push_stated(ColumnBuilder& builder, std::string_view text, std::optional<char> decimal_mark) {
  const Type& type = builder.type();
  if (text.empty() && type.kind != Kind::string && type.kind != Kind::binary) return builder.push_missing();
  const char other_mark = decimal_mark == ',' ? '.' : ',';
  const bool has_other = type.is_number() && text.find(other_mark) != std::string_view::npos;
  const auto numeral = has_other ? scan_numeral(text, NumberGrammar::lenient, other_mark) : std::nullopt;
  const bool is_certain = numeral && !decimal_mark && !looks_grouped(*numeral);
  try {
    push_parsed(builder, text, Rounding::forbid, is_certain ? other_mark : decimal_mark.value_or('.'));
  } catch (BadValue& bad) {
    if (!bad.hint.empty()) throw;
    bad.hint = numeral ? fmt::format("if '{}' is the decimal mark, say so with the option `decimal_mark`", other_mark)
                       : "state another type in `types`, or list what means null in the option `nulls`";
    throw;
  }
}

// `push_usual(text)` is the quick way, which may refuse any cell.
template <class PushUsual>
void push_cells(CsvTable& table, std::size_t column, ColumnBuilder& builder, std::optional<char> decimal_mark,
                const PushUsual& push_usual) {
  table.each_value(column, [&](std::size_t row, std::string_view text) {
    if (builder.size() != row) [[unlikely]]
      builder.pad_to(row, State::null);
    if (push_usual(text)) [[likely]]
      return;
    if (builder.type().inferred) return push_guessed(builder, text, decimal_mark.value_or('.'));
    try {
      push_stated(builder, text, decimal_mark);
    } catch (BadValue& bad) {
      bad.row = row;
      throw;
    }
  });
}

}  // namespace

Column decode_cells(CsvTable& table, std::size_t column, const TypePtr& type, std::optional<char> decimal_mark) {
  ColumnBuilder builder(type);
  builder.reserve(table.size());
  const auto push_all = [&](const auto& push_usual) { push_cells(table, column, builder, decimal_mark, push_usual); };
  if (type->kind == Kind::string && type->max_length == 0) {
    push_all([&](std::string_view text) {
      builder.push_padded(text);
      return true;
    });
  } else if (type->kind == Kind::integer || (type->kind == Kind::decimal && type->precision <= kNarrowPrecision)) {
    const auto limit =
        static_cast<std::int64_t>(power_of_ten(std::min(type->whole_digits() + type->scale, kNarrowPrecision)));
    push_all([&, scale = type->scale, mark = decimal_mark.value_or('.')](std::string_view text) {
      std::int64_t digits = 0;
      if (!parse_padded_number(text, scale, mark, digits) || std::abs(digits) >= limit) return false;
      builder.push(digits);
      return true;
    });
  } else {
    push_all([&, is_date = type->kind == Kind::date](std::string_view text) {
      const auto days = is_date ? parse_date(text) : std::nullopt;
      if (days) builder.push(*days);
      return days.has_value();
    });
  }
  builder.pad_to(table.size(), State::null);
  return std::move(builder).finish();
}

}  // namespace treefold
