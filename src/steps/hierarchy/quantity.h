// The product of a quantity down the path that is being walked. A root counts as 1.
#pragma once

#include "values/builder.h"

namespace treefold::hierarchy {

// Of the products of a number. A decimal gains places at each level, so its products get many.
TypePtr product_type(const Type& quantity);

class PathProduct {
 public:
  // `quantities` must outlive it.
  explicit PathProduct(const Column& quantities) : quantities_(&quantities), type_(product_type(*quantities.type)) {}

  // The path now ends in `row`, at `level`. Throws BadValue where the type cannot hold the product exactly.
  void enter(std::size_t level, Row row);
  void append_to(ColumnBuilder& totals) const;

 private:
  struct Product {
    Int128 digits = 1;  // with no zero at the end of its places
    int places = 0;
    bool is_null = false;
    double real = 1;
  };

  void multiply(Product& product, Row row) const;

  const Column* quantities_;
  TypePtr type_;
  Vec<Product> products_;  // at each level
};

}  // namespace treefold::hierarchy
