#include "values/inference.h"

#include <algorithm>

namespace treefold {
namespace {

constexpr std::size_t kMostDecimalPlaces = 9;

}  // namespace

void NumberFacts::add(const Numeral& numeral) {
  constexpr std::size_t kAlwaysInDouble = 15;
  any_ = true;
  has_exponent_ |= numeral.has_exponent;
  whole_digits_ = std::max(whole_digits_, numeral.whole.size());
  places_ = std::max(places_, numeral.fraction.size());
  if (!numeral.has_exponent && numeral.whole.size() + numeral.fraction.size() <= kAlwaysInDouble) return;
  beyond_double_ = beyond_double_ || !double_holds(numeral);
  if (numeral.whole.size() > kNarrowPrecision) {
    const auto digits = numeral_digits(numeral, 0, Rounding::forbid);
    beyond_integer_ |= !digits || !fits(*digits, *plain_type(Kind::integer));
  }
}

void NumberFacts::merge(const NumberFacts& other) {
  any_ |= other.any_;
  has_exponent_ |= other.has_exponent_;
  beyond_integer_ |= other.beyond_integer_;
  beyond_double_ |= other.beyond_double_;
  whole_digits_ = std::max(whole_digits_, other.whole_digits_);
  places_ = std::max(places_, other.places_);
}

TypePtr NumberFacts::type() const {
  const std::size_t digits = whole_digits_ + places_;
  if (has_exponent_ || places_ > kMostDecimalPlaces || digits > kMaxPrecision) {
    return beyond_double_ ? nullptr : plain_type(Kind::real);
  }
  if (places_ == 0 && !beyond_integer_) return plain_type(Kind::integer);
  return decimal_type(digits <= kNarrowPrecision ? kNarrowPrecision : kMaxPrecision, static_cast<int>(places_));
}

bool push_inferred_number(ColumnBuilder& builder, const Numeral& numeral) {
  const Type& type = builder.type();
  if (type.kind == Kind::real) {
    if (!double_holds(numeral)) return false;
    builder.push(numeral_double(numeral));
    return true;
  }
  if (!type.is_exact() || numeral.has_exponent || std::ssize(numeral.fraction) > type.scale) return false;
  const auto digits = numeral_digits(numeral, type.scale, Rounding::forbid);
  if (!digits || !fits(*digits, type)) return false;
  builder.push_digits(*digits);
  return true;
}

}  // namespace treefold
