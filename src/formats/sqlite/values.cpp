#include "formats/sqlite/values.h"

#include <cmath>
#include <limits>

#include "base/errors.h"
#include "base/strings.h"
#include "values/number.h"
#include "values/print.h"
#include "values/type_text.h"

namespace treefold::sqlite {
namespace {

// Says false, and adds nothing, if neither an integer nor a double holds it.
bool add_as_number(Cells& cells, Int128 digits, int scale) {
  const Int128 limit = power_of_ten(std::numeric_limits<double>::digits10);
  const auto is_short = [&](Int128 number) { return number < limit && number > -limit; };
  for (; scale > 0 && digits % 10 == 0; --scale) digits /= 10;
  if (scale == 0 && digits == static_cast<std::int64_t>(digits)) {
    cells.add(static_cast<std::int64_t>(digits));
  } else if (is_short(digits)) {
    cells.add(decimal_to_double(digits, scale));
  } else {
    return false;
  }
  return true;
}

void check_stays_text(const Column& column, std::size_t row) {
  const auto numeral = scan_numeral(column.text(row), NumberGrammar::lenient);
  if (!numeral || (column.type->kind == Kind::json && double_holds(*numeral))) return;
  BadValue bad(fmt::format("SQLite would turn {} into a number", excerpt(column.text(row))),
               "declare the column as TEXT");
  bad.row = row;
  throw std::move(bad);
}

// Says whether it is a decimal that became a blob.
bool add_value(Cells& cells, const Column& column, std::size_t row, bool is_numeric) {
  const Kind kind = column.type->kind;
  if (column.is_missing(row)) {
    cells.add(StoredCell::Form::null);
  } else if (kind == Kind::boolean) {
    cells.add(std::int64_t{column.at<bool>(row)});
  } else if (kind == Kind::integer) {
    cells.add(column.at<std::int64_t>(row));
  } else if (kind == Kind::real && !std::isnan(column.at<double>(row))) {  // as a double, NaN would become null
    cells.add(column.at<double>(row));
  } else if (kind == Kind::binary) {
    cells.add(StoredCell::Form::blob, column.text(row));
  } else if (column.type->layout() == Layout::bytes) {
    if (is_numeric) check_stays_text(column, row);
    cells.add(StoredCell::Form::text, column.text(row));
  } else if (kind != Kind::decimal || !add_as_number(cells, column.digits(row), column.type->scale)) {
    const bool is_blob = kind == Kind::decimal && is_numeric;
    Bytes& text = cells.open_cell();
    text.end_at(write_scalar(text.room(kLongestScalar), column, row, Zeros::keep));
    cells.end_cell(is_blob ? StoredCell::Form::blob : StoredCell::Form::text);
    return is_blob;
  }
  return false;
}

}  // namespace

TypePtr stored_type(const TypePtr& type) {
  if (type->kind == Kind::null) return plain_type(Kind::string);
  return type->is_nested() ? plain_type(Kind::json) : type;
}

std::string type_sql(const Type& type) {
  switch (type.kind) {
    case Kind::real:
      return "REAL";
    case Kind::string:
      return "TEXT";
    case Kind::binary:
      return "BLOB";
    case Kind::json:
      return "JSON TEXT";
    default:
      return ascii_upper(type_name(type));
  }
}

StoredRows stored_rows(const Column& records, const std::vector<bool>& is_numeric) {
  StoredRows rows{.long_decimals = std::vector<std::uint64_t>(is_numeric.size())};
  for (std::size_t row = 0; row < records.size; ++row) {
    for (std::size_t i = 0; i < is_numeric.size(); ++i) {
      try {
        if (add_value(rows.cells, records.children[i], row, is_numeric[i])) ++rows.long_decimals[i];
      } catch (BadValue& bad) {
        bad.inside(spell_name(records.type->fields[i].name));
        throw;
      }
    }
  }
  return rows;
}

}  // namespace treefold::sqlite
