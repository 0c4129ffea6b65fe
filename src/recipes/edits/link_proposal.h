// The columns that tie two datasets, from their names and a sample of their values.
#pragma once

#include "values/column.h"

namespace treefold::edits {

struct LinkSide {
  std::string name;
  Column records;
};

struct FoundLink {
  std::vector<std::pair<std::string, std::string>> keys;  // the child's column and the parent's; none if unsure
  std::string reason;
  bool is_by_name = false;
  bool is_one_row = false;  // no row of the parent meets several of the child, as far as the samples show
};

// The child's rows may point to the parent's, as lines do to an order, or be pointed to, as a customer is.
FoundLink find_link_either_way(const LinkSide& parent, const LinkSide& child, bool expects_one_row);

}  // namespace treefold::edits
