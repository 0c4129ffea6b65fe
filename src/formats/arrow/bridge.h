// Types and columns, to Arrow's and back.
//
// What Arrow or its file formats lack is written in the nearest form, and field metadata leads back from it:
//
//   json                          arrow.json on utf8        treefold:type = json
//   string(n), a null map key     utf8                      treefold:type = string(n), null
//   a struct without fields       one field of nulls        treefold:placeholder on that field
//   an inlined field              as any other              treefold:inlined
//
// Absent values become null. Of Arrow's own types, uint64 is decimal(20,0), a duration is a decimal of seconds, a
// short float is the double that prints the same, a UUID, an interval or a decimal beyond 38 digits is text, a
// map with nested keys is an array of its entries, and a union of several types is json.
#pragma once

#include <memory>

#include "values/column.h"
#include "values/usage.h"

namespace arrow {
class Array;
class DataType;
class Field;
class RecordBatch;
class Schema;
}  // namespace arrow

namespace treefold {

// `records` with what lies below 48 levels as `json`, since Arrow cannot read back a schema that is much deeper.
TypePtr storable_type(const TypePtr& records);
// `records` is a struct.
std::shared_ptr<arrow::Schema> to_arrow_schema(const Type& records);
// A repeated name gets a number. Throws BadValue for a type that has no counterpart.
TypePtr from_arrow_schema(const arrow::Schema& schema);
TypePtr from_arrow_field(const arrow::Field& field);

// `type` is the column's, as `to_arrow_schema` gives it. Offsets have 32 bits, and buffers are shared where the
// layouts agree. Throws BadValue.
std::shared_ptr<arrow::Array> to_arrow(const Column& column, const std::shared_ptr<arrow::DataType>& type);
// `type` is the array's, as `from_arrow_schema` gives it, and the array's structs have only the fields that `usage`
// names. Throws BadValue with its row and path.
Column from_arrow(const arrow::Array& array, const TypePtr& type, const Usage& usage = Usage::everything());
// `batch` has those fields of `type` that `usage` names, each of them whole.
Column from_arrow_batch(const arrow::RecordBatch& batch, const TypePtr& type, const Usage& usage);

}  // namespace treefold
