// Chooses, for each table but the first, the earlier one that it belongs to and the columns that say so.
#pragma once

#include "recipes/key_samples.h"

namespace treefold {

struct TableLink {
  struct Key {
    std::size_t own = 0;  // columns
    std::size_t parents = 0;
  };

  std::size_t parent = 0;
  std::vector<Key> keys;  // none for the first table
  std::string reason;
  bool is_by_name = false;
};

struct LinkedSample {
  std::string name;
  TableSample columns;
  TableLink link;
};

// `stated` are written `orders.customer_id=customers.id`. Throws a mapping error, with the likeliest links, where
// names and values do not decide.
void link_tables(std::vector<LinkedSample>& tables, const std::vector<std::string>& stated);

// As `stated` has it.
std::string spell_link(const std::vector<LinkedSample>& tables, std::size_t child, const TableLink& link);

}  // namespace treefold
