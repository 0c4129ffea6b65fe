#include "formats/text/cells.h"

#include "formats/text/cell_facts.h"
#include "formats/text/cell_number.h"
#include "values/parse.h"

namespace treefold {
namespace {

// Says false for a cell that would have made CellFacts give another type.
bool push_guessed(ColumnBuilder& builder, std::string_view text, char mark, SourceDates& dates) {
  const Type& type = builder.type();
  if (type.kind == Kind::string) {
    builder.push(text);
    return true;
  }
  if (type.kind == Kind::boolean) {
    const auto value = parse_boolean(text);
    if (value) builder.push(*value);
    return value.has_value();
  }
  const auto numeral = scan_numeral(text, NumberGrammar::cell, mark);
  if (!type.is_dated()) return numeral && push_inferred_number(builder, *numeral);
  const Kind kind = dates.kind_of(text);
  if (numeral || (kind == Kind::null ? !parse_date(text) : kind != Kind::date && kind != type.kind)) return false;
  dates.push(builder, text);
  return true;
}

void push_stated_number(ColumnBuilder& builder, std::string_view text, std::optional<char> decimal_mark,
                        bool mark_is_stated) {
  const char mark = decimal_mark.value_or('.');
  if (const auto number = read_formatted_number(text, mark); number && (mark_is_stated || !number->is_doubtful)) {
    return push_parsed(builder, number->plain, Rounding::forbid, mark);
  }
  const char other_mark = decimal_mark == ',' ? '.' : ',';
  const bool has_other = text.find(other_mark) != std::string_view::npos;
  const auto numeral = has_other ? scan_numeral(text, NumberGrammar::lenient, other_mark) : std::nullopt;
  const bool is_certain = numeral && !decimal_mark && !looks_grouped(*numeral);
  try {
    push_parsed(builder, text, Rounding::forbid, is_certain ? other_mark : mark);
  } catch (BadValue& bad) {
    if (bad.hint.empty() && (numeral || read_formatted_number(text, other_mark))) {
      bad.hint = "say whether '.' or ',' is the decimal mark with the option `decimal_mark`";
    }
    throw;
  }
}

}  // namespace

void push_cell(ColumnBuilder& builder, std::string_view text, std::optional<char> decimal_mark, SourceDates& dates,
               bool mark_is_stated) {
  const Type& type = builder.type();
  if (type.inferred) {
    if (!push_guessed(builder, text, decimal_mark.value_or('.'), dates)) throw WrongGuess();
    return;
  }
  if (text.empty() && type.kind != Kind::string && type.kind != Kind::binary) return builder.push_missing();
  try {
    if (type.is_number()) return push_stated_number(builder, text, decimal_mark, mark_is_stated);
    dates.push(builder, text);
  } catch (BadValue& bad) {
    if (bad.hint.empty()) bad.hint = "state another type in `types`, or list what means null in the option `nulls`";
    throw;
  }
}

}  // namespace treefold
