// The stages that drop repeated records, sort them and keep the first, each of which looks at a whole dataset.
#pragma once

#include "plan/plan.h"

namespace treefold {

struct Arrangement {
  struct Key {
    std::size_t field = 0;
    bool descending = false;
    bool nulls_first = false;
  };

  TypePtr type;  // of the result. The input has its fields, and after them those that only serve as keys
  std::vector<Key> order;
  std::vector<std::string> description;
};

// A stable sort.
std::shared_ptr<const Operator> make_arrange_operator(Arrangement arrangement);
// Keeps the first of the records whose first so many fields are equal.
std::shared_ptr<const Operator> make_distinct_operator(std::size_t fields);
std::shared_ptr<const Operator> make_limit_operator(std::uint64_t rows);

}  // namespace treefold
