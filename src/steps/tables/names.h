// Names for columns and tables, made from keys in the data, which may be anything.
#pragma once

#include <unordered_map>

#include "steps/catalog.h"

namespace treefold {

inline constexpr std::string_view kUsualSeparator = "__";

// The step's option `separator`. Throws a mapping error.
std::string separator_of(const Yaml& step);

// A part of a file's name: letters, digits, `_` and `-`, with `_` for all else.
std::string file_safe(std::string_view word);

// Gives out names that differ whatever their letter case, and that every format writes and reads back as they are.
class Namer {
 public:
  // `wanted` without control characters and outer spaces, cut to a length that suits a file's name, and with `__2`,
  // `__3`, ... if that is taken.
  std::string claim(std::string_view wanted);

 private:
  std::unordered_map<std::string, std::size_t> uses_;
};

// Warns of the first few names that are not as they were wanted.
class Renamings {
 public:
  Renamings(Span step, Catalog& catalog) : step_(std::move(step)), catalog_(&catalog) {}

  // `what` reads as "column of orders" or "table".
  void note(std::string_view what, std::string_view wanted, std::string_view given);

 private:
  Span step_;
  Catalog* catalog_;
  std::size_t count_ = 0;
};

// Throws a data error past the limit of a table's columns.
void check_column_count(std::size_t columns, std::string_view table, const Span& span);

}  // namespace treefold
