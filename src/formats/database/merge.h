// `mode: upsert`, and row ids that go on from those that are stored, in SQL that SQLite and PostgreSQL share.
//
// The new rows wait in stand-ins. Those that replace a stored row are applied and removed here, and the rest is left
// to be inserted as for `append`. A document keeps the `_row_id` of its first row, and gets new rows below that.
#pragma once

#include "formats/database/database.h"

namespace treefold {

// A column of each stand-in, which rises with the order of its rows.
inline constexpr std::string_view kArrivalColumn = "treefold_arrival";

// Names are quoted.
struct MergedTable {
  const TablePlan* plan = nullptr;
  std::string name;
  std::string stand_in;
  std::vector<std::string> columns;       // of the plan's fields
  std::vector<std::string> others;        // that the table has too, and that may be null and have no default
  std::uint64_t* settled_rows = nullptr;  // is given the number of those that have left the stand-in

  // Sets `columns` and `others`. `clearable` names all of the table's that may be null and have no default.
  void set_columns(std::span<const TableColumn> written, std::span<const std::string> clearable);
};

class MergeSession : public Interface {
 public:
  // Gives the number of rows that it has changed.
  virtual std::uint64_t change(const std::string& sql, const Span& span) = 0;
  // The first cell of the first row. Empty if there is none.
  virtual std::string first_text(const std::string& sql, const Span& span) = 0;
  // The other tables whose `_parent_id` refers to this one, quoted as MergedTable::name is.
  virtual std::vector<std::string> children_of(const std::string& table) = 0;
};

// All tables must be there by now, with their new columns. Each comes after its parent.
void merge_tables(std::span<const MergedTable> tables, MergeSession& session, Context& context);

}  // namespace treefold
