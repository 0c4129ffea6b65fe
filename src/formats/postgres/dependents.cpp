#include "formats/postgres/dependents.h"

#include "base/errors.h"
#include "base/strings.h"

namespace treefold::postgres {
namespace {

// Each gives a reason in each row. $1 is the table, and $2 all that go with it.

// The table would go without a word, and its successor lack this.
constexpr const char* kLosses = R"(
  SELECT 'it is partitioned, and its partitions would be dropped' FROM pg_catalog.pg_class WHERE oid = $1 AND relkind = 'p'
  UNION ALL
  SELECT 'it is a view or a foreign table' FROM pg_catalog.pg_class WHERE oid = $1 AND relkind NOT IN ('r', 'p')
  UNION ALL
  SELECT 'it is a part of ' || inhparent::regclass || ', and would be detached' FROM pg_catalog.pg_inherits WHERE inhrelid = $1
  UNION ALL
  SELECT 'it has row-level security, whose policies would be dropped' FROM pg_catalog.pg_class
  WHERE oid = $1 AND (relrowsecurity OR EXISTS (SELECT FROM pg_catalog.pg_policy WHERE polrelid = $1))
  UNION ALL
  SELECT 'it would leave the publication ' || pubname
  FROM pg_catalog.pg_publication_rel JOIN pg_catalog.pg_publication p ON p.oid = prpubid WHERE prrelid = $1)";

// The server would refuse to drop the table. What belongs to one of the tables goes with it.
constexpr const char* kDependents = R"(
  SELECT regexp_replace(pg_catalog.pg_describe_object(classid, objid, objsubid), '^rule _RETURN on ', '') || ' depends on it'
  FROM pg_catalog.pg_depend d
  WHERE deptype = 'n'
    AND ((refclassid = 'pg_catalog.pg_class'::regclass AND refobjid = $1) OR
         (refclassid = 'pg_catalog.pg_type'::regclass AND refobjid = (SELECT reltype FROM pg_catalog.pg_class WHERE oid = $1)))
    AND NOT EXISTS (SELECT FROM pg_catalog.pg_depend own
                    WHERE own.classid = d.classid AND own.objid = d.objid AND own.deptype IN ('a', 'i')
                      AND own.refclassid = 'pg_catalog.pg_class'::regclass AND own.refobjid = ANY ($2::oid[]))
  ORDER BY 1)";

constexpr const char* kForeignKeys = R"(
  SELECT 'the table ' || conrelid::regclass || ' has a foreign key to it' FROM pg_catalog.pg_constraint
  WHERE contype = 'f' AND confrelid = $1 AND conparentid = 0 AND conrelid <> ALL ($2::oid[]) ORDER BY 1)";

constexpr const char* kCannotTruncate = R"(
  SELECT 'it is a view' FROM pg_catalog.pg_class WHERE oid = $1 AND relkind IN ('v', 'm')
  UNION ALL
  SELECT 'the user lacks the right to' WHERE NOT has_table_privilege($1::oid, 'TRUNCATE'))";

constexpr const char* kWriteBoth = "write that table in the same run, with the same `mode`; or set `mode` to append";

void refuse_for_any(std::span<const std::string> reasons, std::string_view action, const Text& table,
                    std::string hint) {
  if (reasons.empty()) return;
  throw resource_error("table-in-use", fmt::format("cannot {} the table {}: {}", action, table.value, reasons.front()),
                       table.span)
      .with_hint(std::move(hint));
}

std::string oid_array(std::span<const std::string> oids) { return "{" + join(oids, ",") + "}"; }

}  // namespace

void check_can_replace(Connection& connection, const Text& table, const std::string& oid,
                       std::span<const std::string> together) {
  constexpr const char* kTruncate = "set `mode: truncate`, which empties the table and keeps its definition";
  refuse_for_any(connection.texts(kLosses, {oid}), "replace", table, kTruncate);
  refuse_for_any(connection.texts(kForeignKeys, {oid, oid_array(together)}), "replace", table, kWriteBoth);
  refuse_for_any(connection.texts(kDependents, {oid, oid_array(together)}), "replace", table, kTruncate);
}

void check_can_truncate(Connection& connection, const Text& table, const std::string& oid,
                        std::span<const std::string> together) {
  refuse_for_any(connection.texts(kCannotTruncate, {oid}), "truncate", table, "");
  refuse_for_any(connection.texts(kForeignKeys, {oid, oid_array(together)}), "truncate", table, kWriteBoth);
}

}  // namespace treefold::postgres
