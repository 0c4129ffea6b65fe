#include "steps/hierarchy/quantity.h"

#include <cmath>

#include "base/errors.h"
#include "values/number.h"
#include "values/type_text.h"

namespace treefold::hierarchy {
namespace {

constexpr int kProductPlaces = 18;

void trim_zeros(Int128& digits, int& places) {
  for (; places > 0 && digits % 10 == 0; --places) digits /= 10;
}

}  // namespace

TypePtr product_type(const Type& quantity) {
  if (quantity.kind != Kind::decimal) return plain_type(quantity.kind);
  return decimal_type(kMaxPrecision, quantity.scale == 0 ? 0 : std::max(quantity.scale, kProductPlaces));
}

void PathProduct::enter(std::size_t level, Row row) {
  products_.resize(level);
  Product product = level == 0 ? Product{} : products_.back();
  if (level > 0) multiply(product, row);
  products_.push_back(product);
}

void PathProduct::multiply(Product& product, Row row) const {
  product.is_null = product.is_null || quantities_->is_missing(row);
  if (product.is_null) return;
  if (type_->kind == Kind::real) {
    const auto factor = quantities_->at<double>(row);
    if (std::isfinite(product.real) && std::isfinite(factor) && std::isinf(product.real * factor)) {
      throw BadValue("the product of the quantities down to this row overflows double", "scale the values down first");
    }
    product.real *= factor;
    return;
  }
  Int128 factor = quantities_->digits(row);
  int places = quantities_->type->scale;
  trim_zeros(factor, places);
  const bool overflows = __builtin_mul_overflow(product.digits, factor, &product.digits);
  product.places += places;
  trim_zeros(product.digits, product.places);
  const auto digits = rescale(product.digits, type_->scale - product.places, Rounding::forbid);
  if (!overflows && digits && fits(*digits, *type_)) return;
  throw BadValue(
      fmt::format("the product of the quantities down to this row {} {}",
                  !overflows && product.places > type_->scale ? "has more places than" : "overflows",
                  type_name(*type_)),
      fmt::format("write the quantity as CAST(... AS {})", type_->kind == Kind::integer ? "decimal(38,0)" : "double"));
}

void PathProduct::append_to(ColumnBuilder& totals) const {
  const Product& product = products_.back();
  if (product.is_null) {
    totals.push_missing();
  } else if (type_->kind == Kind::real) {
    totals.push(product.real);
  } else {
    totals.push_digits(product.digits * power_of_ten(type_->scale - product.places));
  }
}

}  // namespace treefold::hierarchy
