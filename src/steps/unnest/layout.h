// Where each value of a document goes when `unnest` takes it apart: into which table, and which column.
#pragma once

#include <bitset>

#include "steps/tables/route.h"

namespace treefold {

inline constexpr std::string_view kRowIdColumn = "_row_id";
inline constexpr std::string_view kParentIdColumn = "_parent_id";
inline constexpr std::string_view kParentTableColumn = "_parent_table";
inline constexpr std::string_view kPositionColumn = "_position";
inline constexpr std::string_view kShapeColumn = "_shape";

// The ways to leave no trace in the cells. An object is empty if there is no plain value or element anywhere in it.
enum class Gap : std::uint8_t { absent, empty, null };
inline constexpr std::array kGaps{Gap::absent, Gap::empty, Gap::null};

// The value that a table's row stands for, or a spot in it.
struct Spot {
  enum class Form : std::uint8_t { cell, json_cell, object, list };

  Form form = Form::cell;
  Field field;             // in its object
  std::size_t index = 0;   // of that field
  std::size_t column = 0;  // of a cell
  std::size_t table = 0;   // of a list
  std::string label;       // in `_shape`
  std::vector<Spot> members;
  std::bitset<kGaps.size()> seen;  // the gaps that the data has here

  [[nodiscard]] bool is_cell() const { return form == Form::cell || form == Form::json_cell; }
  // What no trace means unless `_shape` says otherwise: the first of the gaps that are seen.
  [[nodiscard]] Gap usual_gap() const;
  [[nodiscard]] bool has(Gap gap) const { return seen[static_cast<std::size_t>(gap)] || gap == usual_gap(); }
  // As `_shape` lists it: "address=null".
  [[nodiscard]] std::string note(Gap gap) const;
  [[nodiscard]] bool has_exceptions() const;
};

struct LinkedTable {
  struct Carried {
    std::size_t table = 0;  // one above
    Route route;
    bool is_json = false;
  };

  std::string name;
  std::optional<std::size_t> parent;
  TypePtr records;             // that its routes start from
  std::size_t tree_depth = 0;  // at most, if its array holds itself; see trees.h
  Route list;                  // to its array or map
  Route values;                // to what its rows stand for
  // The keys, the carried values, a map's key, the cells, and `_shape` if `row` has exceptions.
  std::vector<Field> columns;
  std::map<std::size_t, Route> cells;  // what the columns that are no keys hold
  std::vector<Carried> carried;
  std::optional<std::size_t> key_column;  // of a map
  Spot row;
  std::vector<std::string> mixtures;  // the columns that are JSON text only because their values have several types
  std::string contested;              // a name that two places in the documents want for it, or for a column
  // Where keys are UUIDs: the random bits that this table's have in common.
  std::optional<std::array<std::uint64_t, 2>> uuid_seed;
};

struct TableLayout {
  TypePtr records;
  std::vector<LinkedTable> tables;  // each after its parent
  bool has_families = false;        // and so a first table for each
  bool has_short_names = false;
};

struct LayoutRules {
  std::string separator;
  bool has_uuids = false;
  std::uint64_t max_depth = 100;  // a mapping that rebuilds many more levels is too deep for the YAML parser
  bool has_short_names = false;
};

// Records that give a first table, and those below it.
struct LayoutRoot {
  std::string name;
  TypePtr records;
  std::size_t tree_depth = 0;
  std::vector<Route> carry;
  std::vector<Route> include;
  std::vector<Route> exclude;
  std::map<Route, std::string> names;  // of columns, and of the tables of arrays
};

// No gaps are seen yet, so no table has `_shape`.
std::vector<LinkedTable> lay_out_tables(std::span<const LayoutRoot> roots, const LayoutRules& rules, const Span& span,
                                        Catalog& catalog);

}  // namespace treefold
