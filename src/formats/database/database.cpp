#include "formats/database/database.h"

#include "base/database_address.h"
#include "base/errors.h"
#include "base/strings.h"
#include "formats/postgres/postgres.h"
#include "formats/sqlite/sqlite.h"
#include "values/cast.h"

namespace treefold {

std::unique_ptr<Database> database_at(const Text& address) {
  return address.value.starts_with(kSqlitePrefix) ? sqlite_database(address) : postgres_database(address);
}

std::string unquoted_name(std::string_view name) {
  if (name.size() < 2 || !name.starts_with('"') || !name.ends_with('"')) return std::string(name);
  std::string plain;
  for (std::size_t at = 1; at + 1 < name.size(); at += name.substr(at, 2) == "\"\"" ? 2 : 1) plain += name[at];
  return plain;
}

std::string quoted_list(std::span<const std::string> names) {
  std::string list;
  for (const std::string& name : names) list += (list.empty() ? "" : ", ") + enclose(name, '"');
  return list;
}

std::vector<std::string> names_of(const std::vector<TableColumn>& columns) {
  std::vector<std::string> names;
  names.reserve(columns.size());
  for (const TableColumn& column : columns) names.push_back(column.name);
  return names;
}

namespace {

// One whose values the column keeps as they are.
TypePtr unrounded_type(const TableColumn& column, int places, const TablePlan& plan) {
  if (places < 0) {
    throw mapping_error(
        "bad-option", plan.name.span,
        fmt::format("the column {} has a negative scale, and would round whole numbers", excerpt(column.name)))
        .with_hint("give the column a scale of 0, or leave the field out");
  }
  const TypePtr number = decimal_type(kMaxPrecision, std::min<int>(places, kMaxPrecision));
  return column.holds == TableColumn::Holds::number_arrays ? array_type(number) : number;
}

}  // namespace

// The line feed ends a comment.
std::string subquery(const std::string& query) {
  return fmt::format("({}\n)", query.substr(0, query.find_last_not_of("; \t\r\n") + 1));
}

void leave_out_untyped_fields(TablePlan& plan, std::span<const std::string> existing) {
  const auto is_untyped = [&](const Field& field) {
    return field.type->kind == Kind::null && !find_name(existing, field.name);
  };
  if (plan.adds_columns && !std::ranges::all_of(plan.fields, is_untyped)) std::erase_if(plan.fields, is_untyped);
}

TypePtr wider_type(const Type& column, const Type& field) {
  if (column.is_exact() && field.is_exact()) {
    const int scale = std::max<int>(column.scale, field.scale);
    return decimal_type(std::min<int>(std::max(column.whole_digits(), field.whole_digits()) + scale, kMaxPrecision),
                        scale);
  }
  if (column.kind == Kind::date && field.kind == Kind::timestamp) return plain_type(Kind::timestamp);
  const bool prints_alike = column.is_exact() || column.kind == Kind::boolean || column.kind == Kind::date;
  const bool is_text = field.kind == Kind::string || field.kind == Kind::json || !can_cast(field, column);
  return column.max_length != 0 || (prints_alike && is_text) ? plain_type(Kind::string) : nullptr;
}

std::vector<TableColumn> match_columns(TablePlan& plan, const std::vector<TableColumn>& existing,
                                       TypePtr (*own_type)(const TypePtr&)) {
  const std::vector<std::string> names = names_of(existing);
  leave_out_untyped_fields(plan, names);
  std::vector<bool> taken(names.size());
  std::vector<TableColumn> columns;
  for (const Field& field : plan.fields) {
    const auto found = find_name(names, field.name);
    if (!found && plan.adds_columns) {
      columns.push_back({.name = field.name, .declared = own_type(field.type), .is_added = true});
      continue;
    }
    if (!found || taken[*found]) {
      const Error error = unknown_name_error(
          "unknown-field", plan.name.span,
          fmt::format("the table {} has no column for {}", plan.name.value, excerpt(field.name)), field.name, names);
      const std::string& hint = error.diagnostics().front().hint;
      throw found ? error : error.with_hint(hint + (hint.empty() ? "" : "; ") + "`new_columns: add` adds it");
    }
    taken[*found] = true;
    columns.push_back(existing[*found]);
    TableColumn& column = columns.back();
    if (!column.declared)
      column.declared = column.places ? unrounded_type(column, *column.places, plan) : own_type(field.type);
    if (!plan.adds_columns || (!plan.too_narrow.contains(field.name) && can_cast(*field.type, *column.declared)))
      continue;
    if (TypePtr wider = wider_type(*column.declared, *field.type))
      column.widened_from = std::exchange(column.declared, std::move(wider));
  }
  return columns;
}

Error no_such_table(const Text& table, const std::string& database, std::span<const std::string> tables) {
  const std::string message = fmt::format("there is no table {} in {}", excerpt(table.value), database);
  return {Fault::resource, unknown_name_error("no-table", table.span, message, table.value, tables).diagnostics()};
}

Error table_exists(const Text& table, const std::string& database) {
  return resource_error("table-exists", fmt::format("{} already has a table {}", database, excerpt(table.value)),
                        table.span)
      .with_hint("set `mode` to replace, truncate, append or upsert");
}

Diagnostic dropped_rows_warning(const Text& table, std::uint64_t rows, std::string_view what) {
  return warning(
      "dropped-rows", table.span,
      fmt::format("a trigger or a conflict clause of the table {} has {} {}", table.value, what, counted(rows, "row")),
      "look for records with a key that the table has already");
}

Error repeated_table(const Text& table) {
  return mapping_error("repeated-target", table.span,
                       fmt::format("two targets are written to the table {}", table.value));
}

}  // namespace treefold
