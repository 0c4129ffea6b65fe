#include "formats/parquet/int96.h"

#include <parquet/column_reader.h>

#include "base/errors.h"
#include "formats/arrow/status.h"
#include "values/calendar.h"
#include "values/print.h"

namespace treefold {
namespace {

constexpr std::size_t kRun = 1024;

// Calls `use` for the next `count` values that are not null, as long as it says true.
template <class Use>
void each_value(parquet::ColumnReader& reader, std::size_t count, const Use& use) {
  std::array<std::int16_t, kRun> definitions{};
  std::array<std::int16_t, kRun> repetitions{};
  std::array<parquet::Int96, kRun> values{};
  while (count > 0) {
    std::int64_t read = 0;
    if (static_cast<parquet::Int96Reader&>(reader).ReadBatch(std::min(count, kRun), definitions.data(),
                                                             repetitions.data(), values.data(), &read) == 0) {
      return;
    }
    for (const parquet::Int96& value : std::span(values).first(read)) {
      Moment moment{.days = static_cast<std::int32_t>(value.value[2]) - parquet::kJulianToUnixEpochDays};
      std::memcpy(&moment.nanos, &value, sizeof moment.nanos);
      if (!use(moment)) return;
    }
    count -= read;
  }
}

std::int64_t ticks_of(Moment moment, int scale) {
  const bool is_nano = scale == kNanoseconds;
  const Int128 ticks = is_nano
                           ? (Int128{moment.days} * kNanosPerDay) + moment.nanos
                           : (Int128{moment.days} * (kNanosPerDay / kNanosPerMicro)) + (moment.nanos / kNanosPerMicro);
  // Spark's latest microseconds overflow on their way to a Julian day. Wrapping around again restores them.
  const bool wrapped_by_spark = !is_nano && moment.nanos <= 0 && ticks < 0 && ticks > -(Int128{1} << 64);
  if (ticks == static_cast<std::int64_t>(ticks) || wrapped_by_spark) return static_cast<std::int64_t>(ticks);
  std::array<char, kLongestScalar> text{};
  throw BadValue(fmt::format("the timestamp on {} is out of range{}",
                             std::string_view(text.data(), write_date(text.data(), moment.days)),
                             is_nano ? " for nanoseconds, which another value of its column needs" : ""));
}

}  // namespace

bool needs_nanoseconds(parquet::ColumnReader& reader) {
  bool needed = false;
  each_value(reader, std::numeric_limits<std::size_t>::max(), [&](Moment moment) {
    needed = moment.nanos % kNanosPerMicro != 0;
    return !needed;
  });
  return needed;
}

void fill_from_int96(parquet::ColumnReader& reader, Column& timestamps) {
  Rows present;
  for (std::size_t row = 0; row < timestamps.size; ++row) {
    if (!timestamps.is_missing(row)) present.push_back(static_cast<Row>(row));
  }
  Vec<std::int64_t> values(timestamps.size, 0);
  std::size_t filled = 0;
  try {
    each_value(reader, present.size(), [&](Moment moment) {
      values[present[filled]] = ticks_of(moment, timestamps.type->scale);
      ++filled;
      return true;
    });
  } catch (BadValue& bad) {
    bad.row = present[filled];
    throw;
  }
  if (filled != present.size()) throw ArrowFailure("a column has too few values");
  timestamps.values = std::move(values);
}

}  // namespace treefold
