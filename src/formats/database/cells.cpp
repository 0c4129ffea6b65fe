#include "formats/database/cells.h"

#include <simdjson.h>

#include "formats/source_dates.h"
#include "formats/typed/foreign_values.h"
#include "values/json/encoder.h"
#include "values/parse.h"
#include "values/print.h"

namespace treefold {
namespace {

void push_text(ColumnBuilder& builder, StoredCell::Form form, std::string_view text, SourceDates* dates) {
  const Type& type = builder.type();
  if (type.kind == Kind::binary) return builder.push(text);
  if (type.kind == Kind::json && form == StoredCell::Form::blob) return builder.push(json_string(encode_base64(text)));
  if (form >= StoredCell::Form::text && !simdjson::validate_utf8(text)) {
    BadValue bad = not_utf8(text);
    bad.hint = "give the column the type binary in `types`";
    throw std::move(bad);
  }
  if (type.kind == Kind::json &&
      (form == StoredCell::Form::text ? type.inferred : !scan_numeral(text, NumberGrammar::json))) {
    builder.push(json_string(text));
  } else if (dates != nullptr && type.is_dated() && dates->reads_spellings_as(type)) {
    dates->push(builder, text);
  } else {
    push_parsed(builder, text, Rounding::forbid);
  }
}

}  // namespace

std::string StoredCell::text() const {
  std::array<char, kLongestScalar> digits{};
  if (form == Form::integer) return {digits.data(), write_integer(digits.data(), as<std::int64_t>())};
  if (form == Form::real) return {digits.data(), write_double(digits.data(), as<double>())};
  return std::string(bytes);
}

void push_cell(ColumnBuilder& builder, const StoredCell& cell, SourceDates* dates) {
  const Kind kind = builder.type().kind;
  if (cell.form == StoredCell::Form::null) {
    builder.push_missing();
  } else if (cell.form == StoredCell::Form::integer && kind == Kind::integer) {
    builder.push(cell.as<std::int64_t>());
  } else if (cell.form == StoredCell::Form::real && kind == Kind::real) {
    builder.push(cell.as<double>());
  } else if (cell.form == StoredCell::Form::integer || cell.form == StoredCell::Form::real) {
    push_text(builder, cell.form, cell.text(), dates);
  } else {
    push_text(builder, cell.form, cell.bytes, dates);
  }
}

}  // namespace treefold
