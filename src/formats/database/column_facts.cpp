#include "formats/database/column_facts.h"

#include "base/errors.h"
#include "base/strings.h"
#include "values/number.h"

namespace treefold {
namespace {

using Form = StoredCell::Form;
using Holds = TableColumn::Holds;

unsigned bit_of(Form form) { return 1U << static_cast<unsigned>(form); }

bool is_beyond_double(const StoredCell& cell) {
  constexpr std::int64_t kLastExact = std::int64_t{1} << 53;
  return cell.form == Form::integer && (cell.as<std::int64_t>() > kLastExact || cell.as<std::int64_t>() < -kLastExact);
}

}  // namespace

void ColumnFacts::add(const Cells& cells, std::size_t first, std::size_t step) {
  ColumnBuilder trial(column_.declared ? column_.declared : plain_type(Kind::null));
  for (std::size_t at = first; at < cells.size(); at += step) {
    const StoredCell cell = cells[at];
    if (cell.form == Form::null) continue;
    forms_ |= bit_of(cell.form);
    beyond_double_ |= is_beyond_double(cell);
    if (column_.holds == Holds::numbers) add_numeral(cell.bytes);
    if (column_.holds == Holds::number_arrays) add_number_array(cell.bytes);
    fits_ = fits_ && column_.declared && fits_declared(cell, trial);
  }
}

bool ColumnFacts::fits_declared(const StoredCell& cell, ColumnBuilder& trial) const {
  switch (column_.declared->kind) {
    case Kind::integer:
      return cell.form == Form::integer;
    case Kind::string:
      return cell.form == Form::text;
    case Kind::binary:
      return cell.form == Form::blob;
    case Kind::real:
      return cell.form == Form::real || (cell.form == Form::integer ? !is_beyond_double(cell) : cell.bytes == "NaN");
    default:
      break;
  }
  if (cell.form == Form::blob) return false;
  try {
    push_cell(trial, cell, nullptr);
    return true;
  } catch (const BadValue&) {
    return false;
  }
}

void ColumnFacts::add_numeral(std::string_view text) {
  const auto numeral = scan_numeral(text, NumberGrammar::json);
  beyond_decimal_ |= !numeral;
  if (!numeral) return;
  whole_digits_ = std::max(whole_digits_, numeral->whole.size());
  places_ = std::max(places_, numeral->fraction.size());
}

void ColumnFacts::add_number_array(std::string_view json) {
  for (const std::string& element : split(json.substr(1, json.size() - 2), ',')) {
    if (!element.empty() && element != "null") add_numeral(element);
  }
}

bool ColumnFacts::has_only(std::initializer_list<Form> forms) const {
  unsigned others = forms_;
  for (const Form form : forms) others &= ~bit_of(form);
  return others == 0;
}

TypePtr ColumnFacts::exact_type() const {
  const std::size_t digits = whole_digits_ + places_;
  if (beyond_decimal_ || digits > kMaxPrecision) return nullptr;
  return decimal_type(digits <= kNarrowPrecision ? kNarrowPrecision : kMaxPrecision, static_cast<int>(places_));
}

TypePtr ColumnFacts::type() const {
  if (column_.declared && (column_.is_enforced || fits_)) return column_.declared;
  if (column_.holds != Holds::anything) {
    const TypePtr exact = column_.holds == Holds::json ? nullptr : exact_type();
    if (!exact) return plain_type(Kind::json);
    return column_.holds == Holds::numbers ? exact : array_type(exact);
  }
  if (forms_ == 0) return plain_type(Kind::null);
  if (has_only({Form::integer})) return plain_type(Kind::integer);
  if (has_only({Form::integer, Form::real}) && !beyond_double_) return plain_type(Kind::real);
  if (has_only({Form::text})) return plain_type(Kind::string);
  if (has_only({Form::blob})) return plain_type(Kind::binary);
  return as_inferred(plain_type(Kind::json));
}

}  // namespace treefold
