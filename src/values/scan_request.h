// What a job needs of a dataset, so that whatever makes it can leave out the rest.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "values/column.h"
#include "values/usage.h"

namespace treefold {

enum class Comparison : std::uint8_t { equal, not_equal, less, less_equal, greater, greater_equal };

// The comparison that says the same when its two sides have changed places.
Comparison mirrored(Comparison comparison);
// As in SQL.
std::string_view sign_of(Comparison comparison);

// A condition on the plain top-level fields of a record. The default one holds for all.
struct Predicate {
  enum class Form : std::uint8_t { all, any, comparison };

  Form form = Form::all;
  std::vector<Predicate> parts;
  std::size_t field = 0;
  Comparison comparison = Comparison::equal;
  Column value;  // one, and not null

  static Predicate all_of(std::vector<Predicate> parts);
  static Predicate any_of(std::vector<Predicate> parts);
  static Predicate never() { return {.form = Form::any}; }

  [[nodiscard]] bool is_always_true() const { return form == Form::all && parts.empty(); }
  // With what `change` makes of each comparison, which may be a predicate that is always true.
  [[nodiscard]] Predicate mapped(const std::function<Predicate(const Predicate& comparison)>& change) const;
  // `spell` gives the text of a comparison.
  [[nodiscard]] std::string text(const std::function<std::string(const Predicate& comparison)>& spell) const;
};

// The least and the greatest value of a field among some records, or bounds beyond them: a column of two rows, or of
// one where they are the same. Empty if nothing is known.
using BoundsOf = std::function<std::optional<Column>(std::size_t field)>;

// False only if no record within the bounds can pass.
bool may_hold(const Predicate& predicate, const BoundsOf& bounds_of);

// The filter and the limit only allow records to be left out. Those who asked still apply them.
struct ScanRequest {
  Usage columns = Usage::everything();
  Predicate filter;
  std::optional<std::uint64_t> limit;  // of the first records, whether or not they pass the filter
  bool takes_packed_structs = false;
};

}  // namespace treefold
