// Arrow's buffers may lack our padding, and may hold anything under a null. Only a lent one that has neither fault is
// shared; any other is copied.
#include "formats/arrow/plain_values.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/array_decimal.h>
#include <arrow/array/array_primitive.h>
#include <arrow/util/float16.h>

#include <charconv>
#include <cmath>

#include "base/errors.h"
#include "formats/arrow/lent_buffer.h"
#include "formats/arrow/status.h"
#include "formats/typed/floats.h"
#include "formats/typed/foreign_values.h"
#include "values/calendar.h"
#include "values/parse.h"

namespace treefold {
namespace {

using Id = arrow::Type;

// `count` values of one of the array's buffers, from `first` on. No buffer if they must be copied.
template <class T>
Buffer borrowed(const arrow::Array& array, std::size_t buffer, std::int64_t first, std::size_t count) {
  constexpr std::uintptr_t kSmallestPage = 4096;
  const auto lent = std::dynamic_pointer_cast<LentBuffer>(array.data()->buffers[buffer]);
  if (!lent || count == 0 || lent->address() % alignof(T) != 0) return {};
  // Memory can be read up to the end of its page.
  const std::uintptr_t readable = (lent->address() + lent->size() + kSmallestPage - 1) / kSmallestPage * kSmallestPage;
  if (lent->address() + ((first + count) * sizeof(T)) + kPadding > readable) return {};
  return Buffer(std::shared_ptr<const void>(lent, lent->template data_as<T>() + first));
}

// For values that are stored as we store them. Says whether `column` now has them.
template <class T>
bool borrow_values(const arrow::Array& array, Column& column) {
  Buffer values = borrowed<T>(array, 1, array.offset(), column.size);
  if (!values) return false;
  for (std::size_t row = 0; column.states && row < column.size; ++row) {
    if (column.is_missing(row) && values.as<T>()[row] != 0) return false;
  }
  column.values = std::move(values);
  return true;
}

// Lent tables were validated, so their decimals are within their precision.
bool borrow_fixed_width(const arrow::Array& array, Column& column) {
  switch (array.type_id()) {
    case Id::INT64:
    case Id::DOUBLE:
      return borrow_values<std::int64_t>(array, column);
    case Id::TIMESTAMP:
      return static_cast<const arrow::TimestampType&>(*array.type()).unit() >= arrow::TimeUnit::MICRO &&
             borrow_values<std::int64_t>(array, column);
    case Id::DECIMAL128:
      return column.type->layout() == Layout::int128 && borrow_values<Int128>(array, column);
    default:
      return false;
  }
}

// `value_at(row)` gives a present row's value.
template <class T, class ValueAt>
Column fill(Column column, const ValueAt& value_at) {
  const std::size_t size = column.size;
  const auto* states = column.states.as<State>();
  Vec<T> values(size);
  T* out = values.data();
  std::size_t row = 0;
  try {
    if (states == nullptr) {
      for (; row < size; ++row) out[row] = value_at(row);
    } else {
      for (; row < size; ++row) out[row] = states[row] == State::present ? value_at(row) : T{};
    }
  } catch (BadValue& bad) {
    bad.row = row;
    throw;
  }
  column.values = std::move(values);
  return column;
}

template <class Stored, class T, class Convert = std::identity>
Column fill_from(const arrow::Array& array, Column column, const Convert& convert = {}) {
  const auto* bytes = array.data()->GetValues<char>(1, array.offset() * static_cast<std::int64_t>(sizeof(Stored)));
  return fill<T>(std::move(column), [&](std::size_t row) {
    Stored stored;
    std::memcpy(&stored, bytes + (row * sizeof stored), sizeof stored);
    return static_cast<T>(convert(stored));
  });
}

// Through the fewest digits that give the same half again.
double half_as_double(std::uint16_t bits) {
  const float value = arrow::util::Float16::FromBits(bits).ToFloat();
  for (int places = 0; std::isfinite(value) && places < 5; ++places) {
    std::array<char, 32> text{};
    const char* end = std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific, places).ptr;
    double shortened = 0;
    std::from_chars(text.data(), end, shortened);
    if (arrow::util::Float16::FromDouble(shortened).bits() == bits) return shortened;
  }
  return value;
}

template <class Stored>
Column decimals(const arrow::Array& array, const Column& column) {
  const Type& type = *column.type;
  const auto checked = [&, bound = power_of_ten(type.precision)](Int128 digits) {
    if (digits >= bound || digits <= -bound) throw_misfit(fmt::format("{}e-{}", digits, type.scale), type, false);
    return digits;
  };
  const auto digits_of = [&](const Stored& stored) {
    if constexpr (sizeof stored <= sizeof(Int128)) {
      return checked(stored);
    } else {
      if (stored[1] != (stored[0] < 0 ? -1 : 0)) throw_misfit("a number of over 38 digits", type, false);
      return checked(stored[0]);
    }
  };
  return type.layout() == Layout::int128 ? fill_from<Stored, Int128>(array, column, digits_of)
                                         : fill_from<Stored, std::int64_t>(array, column, digits_of);
}

template <class Array, class Stored>
Column decimals_or_text(const arrow::Array& array, const Column& column) {
  if (column.type->kind == Kind::decimal) return decimals<Stored>(array, column);
  ColumnBuilder builder(column.type);
  return build_present(column, builder,
                       [&](std::int64_t row) { builder.push(static_cast<const Array&>(array).FormatValue(row)); });
}

template <class Stored, class ArrowType>
Column ticks(const arrow::Array& array, const Column& column) {
  const Type& type = *column.type;
  const int stored_scale = 3 * static_cast<const ArrowType&>(*array.type()).unit();
  const auto factor = static_cast<std::int64_t>(power_of_ten(type.scale - stored_scale));
  const auto day = static_cast<std::uint64_t>(kSecondsPerDay * power_of_ten(type.scale));
  return fill_from<Stored, std::int64_t>(array, column, [&](std::int64_t stored) {
    std::int64_t value = 0;
    if (__builtin_mul_overflow(stored, factor, &value) ||
        (type.kind == Kind::time && static_cast<std::uint64_t>(value) > day)) {
      throw BadValue(fmt::format("the {} {} is out of range", array.type()->ToString(), stored));
    }
    return value;
  });
}

std::int64_t days_of_millis(std::int64_t millis) {
  constexpr std::int64_t kMillisPerDay = kSecondsPerDay * 1000;
  const std::int64_t days = millis / kMillisPerDay;
  if (static_cast<std::int32_t>(days) * kMillisPerDay != millis) {
    throw BadValue(fmt::format("the date64 {} is not a whole day in range", millis));
  }
  return days;
}

// In one piece, which needs the nulls to be empty.
template <class Array>
bool take_whole(const Array& array, Column& column) {
  if (column.size == 0) return false;
  const auto* stored = array.raw_value_offsets();
  for (std::size_t row = 0; column.states && row < column.size; ++row) {
    if (column.is_missing(row) && stored[row] != stored[row + 1]) return false;
  }
  Vec<Offset> offsets(column.size + 1);
  std::transform(stored, stored + offsets.size(), offsets.data(), [first = *stored](Offset at) { return at - first; });
  const auto size = static_cast<std::size_t>(offsets.back());
  column.offsets = std::move(offsets);
  column.values = borrowed<char>(array, 2, *stored, size);
  if (column.values) return true;
  Bytes bytes(size);
  std::copy_n(array.raw_data() + *stored, size, reinterpret_cast<std::uint8_t*>(bytes.data()));
  column.values = std::move(bytes);
  return true;
}

template <class Array>
Column texts(const arrow::Array& untyped, const Column& column) {
  const auto& array = static_cast<const Array&>(untyped);
  if constexpr (requires { array.raw_value_offsets(); }) {
    if (Column whole = column; take_whole(array, whole)) return checked_text(std::move(whole), column.type);
  }
  ColumnBuilder builder(plain_type(Kind::binary));
  return checked_text(build_present(column, builder, [&](std::int64_t row) { builder.push(array.GetView(row)); }),
                      column.type);
}

// `text_of(value)` spells a value of the array.
template <class Array, class TextOf>
Column spelled(const arrow::Array& array, const Column& column, const TextOf& text_of) {
  ColumnBuilder builder(column.type);
  return build_present(column, builder,
                       [&](std::int64_t row) { builder.push(text_of(static_cast<const Array&>(array).GetView(row))); });
}

}  // namespace

Column plain_from_arrow(const arrow::Array& array, const Column& column) {
  using std::int64_t;
  if (Column shared = column; borrow_fixed_width(array, shared)) return shared;
  switch (array.type_id()) {
    case Id::NA:
      return missing_column(column.type, column.size);
    case Id::BOOL:
      return fill<bool>(column, [&](int64_t row) { return static_cast<const arrow::BooleanArray&>(array).Value(row); });
    case Id::INT8:
      return column.type->kind == Kind::boolean ? fill_from<std::int8_t, bool>(array, column)
                                                : fill_from<std::int8_t, int64_t>(array, column);
    case Id::INT16:
      return fill_from<std::int16_t, int64_t>(array, column);
    case Id::INT32:
    case Id::DATE32:
      return fill_from<std::int32_t, int64_t>(array, column);
    case Id::INT64:
      return fill_from<int64_t, int64_t>(array, column);
    case Id::UINT8:
      return fill_from<std::uint8_t, int64_t>(array, column);
    case Id::UINT16:
      return fill_from<std::uint16_t, int64_t>(array, column);
    case Id::UINT32:
      return fill_from<std::uint32_t, int64_t>(array, column);
    case Id::UINT64:
      return fill_from<std::uint64_t, Int128>(array, column);
    case Id::DURATION:
      return fill_from<int64_t, Int128>(array, column);
    case Id::HALF_FLOAT:
      return fill_from<std::uint16_t, double>(array, column, half_as_double);
    case Id::FLOAT:
      return fill_from<float, double>(array, column, float_as_double);
    case Id::DOUBLE:
      return fill_from<double, double>(array, column);
    case Id::DECIMAL32:
      return decimals_or_text<arrow::Decimal32Array, std::int32_t>(array, column);
    case Id::DECIMAL64:
      return decimals_or_text<arrow::Decimal64Array, int64_t>(array, column);
    case Id::DECIMAL128:
      return decimals_or_text<arrow::Decimal128Array, Int128>(array, column);
    case Id::DECIMAL256:
      return decimals_or_text<arrow::Decimal256Array, std::array<Int128, 2>>(array, column);
    case Id::DATE64:
      return fill_from<int64_t, int64_t>(array, column, days_of_millis);
    case Id::TIME32:
      return ticks<std::int32_t, arrow::TimeType>(array, column);
    case Id::TIME64:
      return ticks<int64_t, arrow::TimeType>(array, column);
    case Id::TIMESTAMP:
      return ticks<int64_t, arrow::TimestampType>(array, column);
    case Id::STRING:
    case Id::BINARY:
      return texts<arrow::BinaryArray>(array, column);
    case Id::LARGE_STRING:
    case Id::LARGE_BINARY:
      return texts<arrow::LargeBinaryArray>(array, column);
    case Id::STRING_VIEW:
    case Id::BINARY_VIEW:
      return texts<arrow::BinaryViewArray>(array, column);
    case Id::FIXED_SIZE_BINARY:
      return column.type->kind == Kind::string ? spelled<arrow::FixedSizeBinaryArray>(array, column, uuid_text)
                                               : texts<arrow::FixedSizeBinaryArray>(array, column);
    case Id::INTERVAL_MONTHS:
      return spelled<arrow::MonthIntervalArray>(array, column, [](int months) { return interval_text(months, 0, 0); });
    case Id::INTERVAL_DAY_TIME:
      return spelled<arrow::DayTimeIntervalArray>(array, column, [](const auto& value) {
        return interval_text(0, value.days, value.milliseconds * kNanosPerMilli);
      });
    case Id::INTERVAL_MONTH_DAY_NANO:
      return spelled<arrow::MonthDayNanoIntervalArray>(
          array, column, [](const auto& value) { return interval_text(value.months, value.days, value.nanoseconds); });
    default:
      throw ArrowFailure(fmt::format("{} is not a plain type", array.type()->ToString()));
  }
}

}  // namespace treefold
