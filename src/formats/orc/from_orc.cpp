// liborc's batches as columns. It marks the fields of a null struct as null too, and gives a null list no elements.
#include <orc/Type.hh>

#include "formats/orc/bridge.h"
#include "formats/typed/floats.h"
#include "formats/typed/foreign_types.h"
#include "formats/typed/foreign_values.h"
#include "formats/typed/typed_reader.h"
#include "values/calendar.h"
#include "values/gather.h"
#include "values/type_text.h"

namespace treefold {
namespace {

// The rows and their states, yet without values.
Column outline_of(const orc::ColumnVectorBatch& batch, std::size_t rows, const TypePtr& type) {
  if (rows > batch.numElements) throw DamagedFile("a column has fewer values than its parent promises");
  Column column{.type = type, .size = rows};
  if (batch.hasNulls) {
    Vec<State> states(rows);
    for (std::size_t row = 0; row < rows; ++row) states[row] = batch.notNull[row] != 0 ? State::present : State::null;
    column.states = std::move(states);
  }
  return column;
}

template <class T, class ValueAt>
Column filled(Column column, const ValueAt& value_at) {
  Vec<T> values(column.size);
  for (std::size_t row = 0; row < column.size; ++row) {
    try {
      values[row] = column.is_missing(row) ? T{} : static_cast<T>(value_at(row));
    } catch (BadValue& bad) {
      bad.row = row;
      throw;
    }
  }
  column.values = std::move(values);
  return column;
}

Column longs(const orc::LongVectorBatch& batch, const Column& column) {
  if (column.type->kind == Kind::boolean) return filled<bool>(column, [&](std::size_t row) { return batch.data[row]; });
  const bool is_date = column.type->kind == Kind::date;
  return filled<std::int64_t>(column, [&](std::size_t row) {
    const std::int64_t value = batch.data[row];
    if (is_date && value != static_cast<std::int32_t>(value)) throw BadValue("a date is out of range");
    return value;
  });
}

Column decimals(const orc::ColumnVectorBatch& batch, const Column& column) {
  const auto checked = [&](Int128 digits) {
    if (fits(digits, *column.type)) return digits;
    throw BadValue(fmt::format("a number has more digits than the file's {} allows", type_name(*column.type)));
  };
  if (column.type->layout() == Layout::int64) {
    const auto& values = dynamic_cast<const orc::Decimal64VectorBatch&>(batch).values;
    return filled<std::int64_t>(column, [&](std::size_t row) { return checked(values[row]); });
  }
  const auto& values = dynamic_cast<const orc::Decimal128VectorBatch&>(batch).values;
  return filled<Int128>(column, [&](std::size_t row) {
    return checked((Int128{values[row].getHighBits()} << 64) | values[row].getLowBits());
  });
}

Column timestamps(const orc::TimestampVectorBatch& batch, const Column& column) {
  return filled<std::int64_t>(column, [&](std::size_t row) {
    const Int128 nanos = (Int128{batch.data[row]} * kNanosPerSecond) + batch.nanoseconds[row];
    const Moment moment{static_cast<std::int64_t>(nanos / kNanosPerDay),
                        static_cast<std::int64_t>(nanos % kNanosPerDay)};
    if (const auto value = moment_value(moment, *column.type, Rounding::forbid)) return *value;
    throw BadValue(fmt::format("a value does not fit {}", type_name(*column.type)),
                   "one column cannot have both nanoseconds and years outside 1678 to 2261");
  });
}

Column texts(const orc::StringVectorBatch& batch, const Column& column) {
  ColumnBuilder bytes(plain_type(Kind::binary));
  const auto push = [&](std::size_t row) {
    if (batch.length[row] < 0) throw DamagedFile("a length is negative");
    bytes.push(std::string_view(batch.data[row], static_cast<std::size_t>(batch.length[row])));
  };
  return checked_text(build_present(column, bytes, push), column.type);
}

Column fields(const orc::StructVectorBatch& batch, const orc::Type& stored, Column column, const OrcReading& reading) {
  std::size_t loaded = 0;
  for (const Field& field : column.type->fields) {
    const orc::Type& child = *stored.getSubtype(column.children.size());
    try {
      column.children.push_back(
          reading.is_selected[child.getColumnId()]
              ? from_orc_batch(*batch.fields.at(loaded++), column.size, child, field.type, reading)
              : Column{.size = column.size});
    } catch (BadValue& bad) {
      bad.inside(spell_name(field.name));
      throw;
    }
  }
  return column;
}

// `elements_of(count)` gives the elements.
template <class ElementsOf>
Column lists(const orc::DataBuffer<std::int64_t>& stored, Column column, const ElementsOf& elements_of) {
  Vec<Offset> offsets(column.size + 1, 0);
  if (column.size != 0) std::copy_n(stored.data(), offsets.size(), offsets.data());
  if (offsets[0] != 0 || !std::ranges::is_sorted(offsets)) throw DamagedFile("a length is negative");
  column.offsets = std::move(offsets);
  try {
    column.children.push_back(elements_of(column.begin_of(column.size)));
  } catch (BadValue& bad) {
    bad.row = segment_of(offsets_of(column), bad.row);
    throw;
  }
  return column;
}

Column entries(const orc::MapVectorBatch& batch, std::size_t count, const orc::Type& stored, const Type& map,
               const OrcReading& reading) {
  Column keys = from_orc_batch(*batch.keys, count, *stored.getSubtype(0), map.key_type(), reading);
  for (std::size_t row = 0; map.kind == Kind::map && keys.states && row < count; ++row) {
    if (!keys.is_missing(row)) continue;
    BadValue bad("a map has a key that is null");
    bad.row = row;
    throw std::move(bad);
  }
  Column values = from_orc_batch(*batch.elements, count, *stored.getSubtype(1), map.value_type(), reading);
  return struct_column(map.element, count, {std::move(keys), std::move(values)});
}

Column alternatives(const orc::UnionVectorBatch& batch, const orc::Type& stored, const Column& column,
                    const OrcReading& reading) {
  // The nulls are one more branch.
  const std::size_t nulls = stored.getSubtypeCount();
  std::vector<std::size_t> counts(nulls + 1);
  Vec<std::size_t> choices(column.size);
  for (std::size_t row = 0; row < column.size; ++row) {
    if (!column.is_missing(row) && batch.tags[row] >= nulls) throw DamagedFile("a union has an unknown branch");
    choices[row] = column.is_missing(row) ? nulls : batch.tags[row];
    ++counts[choices[row]];
  }
  std::vector<Column> branches;
  for (std::size_t i = 0; i < nulls; ++i) {
    const orc::Type& branch = *stored.getSubtype(i);
    try {
      branches.push_back(from_orc_batch(*batch.children.at(i), counts[i], branch,
                                        from_orc_type(branch, reading.nanosecond_columns), reading));
    } catch (BadValue& bad) {
      bad.row = row_of_branch_value(choices, i, bad.row);
      throw;
    }
  }
  branches.push_back(missing_column(column.type, counts[nulls]));
  return merge_branches(column.type, std::move(branches), choices);
}

}  // namespace

Column from_orc_batch(const orc::ColumnVectorBatch& batch, std::size_t rows, const orc::Type& stored,
                      const TypePtr& type, const OrcReading& reading) {
  const Column column = outline_of(batch, rows, type);
  switch (stored.getKind()) {
    case orc::BOOLEAN:
    case orc::BYTE:
    case orc::SHORT:
    case orc::INT:
    case orc::LONG:
    case orc::DATE:
      return longs(dynamic_cast<const orc::LongVectorBatch&>(batch), column);
    case orc::FLOAT:
    case orc::DOUBLE: {
      const auto& values = dynamic_cast<const orc::DoubleVectorBatch&>(batch).data;
      const bool is_short = stored.getKind() == orc::FLOAT;
      return filled<double>(column, [&](std::size_t row) {
        return is_short ? float_as_double(static_cast<float>(values[row])) : values[row];
      });
    }
    case orc::DECIMAL:
      return decimals(batch, column);
    case orc::TIMESTAMP:
    case orc::TIMESTAMP_INSTANT:
      return timestamps(dynamic_cast<const orc::TimestampVectorBatch&>(batch), column);
    case orc::STRUCT:
      return fields(dynamic_cast<const orc::StructVectorBatch&>(batch), stored, column, reading);
    case orc::LIST: {
      const auto& list = dynamic_cast<const orc::ListVectorBatch&>(batch);
      return lists(list.offsets, column, [&](std::size_t count) {
        return from_orc_batch(*list.elements, count, *stored.getSubtype(0), type->element, reading);
      });
    }
    case orc::MAP: {
      const auto& map = dynamic_cast<const orc::MapVectorBatch&>(batch);
      return lists(map.offsets, column, [&](std::size_t count) { return entries(map, count, stored, *type, reading); });
    }
    case orc::UNION:
      return alternatives(dynamic_cast<const orc::UnionVectorBatch&>(batch), stored, column, reading);
    default:
      return texts(dynamic_cast<const orc::StringVectorBatch&>(batch), column);
  }
}

}  // namespace treefold
