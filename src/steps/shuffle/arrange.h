// A step's distinct, order_by and limit, which look at all of its records.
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
  bool distinct = false;
  std::vector<Key> order;
  std::optional<std::uint64_t> limit;
  std::vector<std::string> description;
};

std::shared_ptr<const Operator> make_arrange_operator(Arrangement arrangement);

}  // namespace treefold
