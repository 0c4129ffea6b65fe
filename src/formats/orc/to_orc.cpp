#include <orc/Vector.hh>

#include "base/errors.h"
#include "formats/orc/bridge.h"
#include "formats/typed/foreign_values.h"
#include "values/calendar.h"
#include "values/print.h"
#include "values/type_text.h"

namespace treefold {
namespace {

void fill_texts(const Column& column, orc::StringVectorBatch& batch) {
  if (column.type->kind == Kind::time) batch.blob.resize(column.size * kLongestScalar);
  for (std::size_t row = 0; row < column.size; ++row) {
    if (column.is_missing(row)) continue;
    std::string_view text;
    if (column.type->kind == Kind::time) {
      char* begin = batch.blob.data() + (row * kLongestScalar);
      text = {begin, write_scalar(begin, column, row, Zeros::keep)};
    } else {
      text = column.text(row);
    }
    batch.data[row] = const_cast<char*>(text.data());
    batch.length[row] = std::ssize(text);
  }
}

void fill_timestamps(const Column& column, orc::TimestampVectorBatch& batch) {
  for (std::size_t row = 0; row < column.size; ++row) {
    const Moment moment = column.is_missing(row) ? Moment{} : moment_of(column.at<std::int64_t>(row), *column.type);
    batch.data[row] = (moment.days * kSecondsPerDay) + (moment.nanos / kNanosPerSecond);
    batch.nanoseconds[row] = moment.nanos % kNanosPerSecond;
    // ORC rounds the seconds towards 0, and so stores these as it does those of a second later.
    if (batch.data[row] == -1 && batch.nanoseconds[row] >= kNanosPerMilli) {
      throw BadValue(fmt::format("{} lies in the last second before 1970, and would be read as a second later",
                                 show_value(column, row)),
                     "write it as text, or choose another format");
    }
  }
}

void fill_decimals(const Column& column, orc::ColumnVectorBatch& batch) {
  if (column.type->layout() == Layout::int64) {
    std::copy_n(column.values.as<std::int64_t>(), column.size,
                dynamic_cast<orc::Decimal64VectorBatch&>(batch).values.data());
    return;
  }
  std::transform(column.values.as<Int128>(), column.values.as<Int128>() + column.size,
                 dynamic_cast<orc::Decimal128VectorBatch&>(batch).values.data(), [](Int128 digits) {
                   return orc::Int128(static_cast<std::int64_t>(digits >> 64), static_cast<std::uint64_t>(digits));
                 });
}

void fill_fields(const Column& column, orc::StructVectorBatch& batch) {
  for (std::size_t i = 0; i < column.children.size(); ++i) {
    try {
      fill_orc_batch(column.children[i], *batch.fields[i]);
    } catch (BadValue& bad) {
      bad.inside(spell_name(column.type->fields[i].name));
      throw;
    }
  }
}

template <class T, class Batch>
void copy_values(const Column& column, orc::ColumnVectorBatch& batch) {
  std::copy_n(column.values.as<T>(), column.size, dynamic_cast<Batch&>(batch).data.data());
}

}  // namespace

void fill_orc_batch(const Column& column, orc::ColumnVectorBatch& batch) {
  batch.resize(column.size + 1);
  batch.numElements = column.size;
  batch.hasNulls = static_cast<bool>(column.states);
  for (std::size_t row = 0; row < column.size; ++row) batch.notNull[row] = column.is_missing(row) ? 0 : 1;
  switch (column.type->kind) {
    case Kind::boolean:
      return copy_values<bool, orc::LongVectorBatch>(column, batch);
    case Kind::integer:
    case Kind::date:
      return copy_values<std::int64_t, orc::LongVectorBatch>(column, batch);
    case Kind::real:
      return copy_values<double, orc::DoubleVectorBatch>(column, batch);
    case Kind::decimal:
      return fill_decimals(column, batch);
    case Kind::timestamp:
    case Kind::timestamptz:
      return fill_timestamps(column, dynamic_cast<orc::TimestampVectorBatch&>(batch));
    case Kind::structure:
      return fill_fields(column, dynamic_cast<orc::StructVectorBatch&>(batch));
    case Kind::array: {
      auto& lists = dynamic_cast<orc::ListVectorBatch&>(batch);
      std::ranges::copy(offsets_of(column), lists.offsets.data());
      return fill_orc_batch(column.elements(), *lists.elements);
    }
    case Kind::map: {
      auto& maps = dynamic_cast<orc::MapVectorBatch&>(batch);
      std::ranges::copy(offsets_of(column), maps.offsets.data());
      fill_orc_batch(column.elements().children[0], *maps.keys);
      return fill_orc_batch(column.elements().children[1], *maps.elements);
    }
    default:
      return fill_texts(column, dynamic_cast<orc::StringVectorBatch&>(batch));
  }
}

}  // namespace treefold
