// Our types and columns as liborc's, and back.
//
// What ORC has no type for is noted in attributes that other programs pass over:
//
//   json, string(n), time    string                      treefold:type
//   null                     string, and always null     treefold:type
//   a timestamp's digits     ORC always has nine         treefold:type
//   an inlined field         as any other                treefold:inlined
//
// A union of several types is json, and a map with nested keys is an array of its entries.
#pragma once

#include <memory>
#include <set>

#include "values/column.h"

namespace orc {
class Type;
struct ColumnVectorBatch;
}  // namespace orc

namespace treefold {

using OrcColumnIds = std::set<std::uint64_t>;

std::unique_ptr<orc::Type> to_orc_type(const Type& type);
// The timestamps that are in `nanosecond_columns`, or noted so, have nine digits. Throws BadValue.
TypePtr from_orc_type(const orc::Type& stored, const OrcColumnIds& nanosecond_columns);
// The timestamps whose digits only their values tell.
OrcColumnIds unnoted_timestamps(const orc::Type& stored);

// `batch` is of `to_orc_type`, and borrows the column's texts. Throws BadValue.
void fill_orc_batch(const Column& column, orc::ColumnVectorBatch& batch);

struct OrcReading {
  std::vector<bool> is_selected;  // by column id
  OrcColumnIds nanosecond_columns;
};
// `type` is what `from_orc_type` gives. Throws BadValue or DamagedFile.
Column from_orc_batch(const orc::ColumnVectorBatch& batch, std::size_t rows, const orc::Type& stored,
                      const TypePtr& type, const OrcReading& reading);

// Throws a resource error if liborc failed for want of the time zone database.
void check_time_zones_found(const std::exception& failure);

}  // namespace treefold
