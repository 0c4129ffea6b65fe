// COUNT, SUM, AVG, ANY and ALL.
#include <cmath>

#include "expr/aggregates/binders.h"
#include "expr/typing.h"
#include "values/number.h"
#include "values/print.h"
#include "values/type_text.h"

namespace treefold::aggregates {
namespace {

// It may pass 128 bits on the way, so that only the final value decides whether it fits.
struct ExactSum {
  void add(std::int64_t value) { digits += value; }
  void add(Int128 value) {
    if (__builtin_add_overflow(digits, value, &digits)) wraps += value < 0 ? -1 : 1;
  }
  [[nodiscard]] bool fits_in(const Type& type) const { return wraps == 0 && fits(digits, type); }
  [[nodiscard]] long double value() const {
    return static_cast<long double>(digits) + (static_cast<long double>(wraps) * 0x1p128L);
  }

  Int128 digits = 0;
  std::int64_t wraps = 0;
};

struct RealSum {
  void add(double value) { total += value; }
  [[nodiscard]] double value() const { return total; }

  double total = 0;
};

template <class T>
using SumOf = std::conditional_t<std::is_same_v<T, double>, RealSum, ExactSum>;

// Names the row from which on the sum no longer fits.
template <class T>
[[noreturn]] void fail_overflow(const Column& column, const Segment& segment, const Type& type) {
  ExactSum sum;
  std::size_t culprit = segment.begin;
  segment.each_present(column, [&](std::size_t row) {
    if (sum.fits_in(type)) culprit = row;
    sum.add(column.at<T>(row));
  });
  fail_at(culprit, fmt::format("SUM overflows {} when it adds {}", type_name(type), show_value(column, culprit)),
          fmt::format("sum a wider type, as in SUM(CAST(x AS {}))",
                      type.kind == Kind::integer ? "decimal(38,0)" : "double"));
}

// An infinity among the values passes through.
void refuse_overflow(const Column& column, const Segment& segment) {
  double sum = 0;
  segment.each_present(column, [&](std::size_t row) {
    const auto value = column.at<double>(row);
    if (std::isfinite(sum) && std::isfinite(value) && std::isinf(sum + value)) {
      fail_at(row, "the sum overflows double when it adds " + show_value(column, row), "scale the values down first");
    }
    sum += value;
  });
}

// `finish(sum, count, column, segment, out)` adds the result of a segment that has values.
template <class T, class Finish>
Reducer summing(const TypePtr& type, Finish finish) {
  return [type, finish](Args args, Bounds bounds) {
    const Column& column = args[0];
    const T* values = column.values.as<T>();
    return reduce_each(type, bounds, [&](const Segment& segment, ColumnBuilder& out) {
      SumOf<T> sum;
      const std::size_t count = segment.each_present(column, [&](std::size_t row) { sum.add(values[row]); });
      if (count == 0) return out.push_missing();
      if constexpr (std::is_same_v<T, double>) {
        if (std::isinf(sum.value())) refuse_overflow(column, segment);
      }
      finish(sum, count, column, segment, out);
    });
  };
}

// The result is `decisive` if any value is.
void bind_quantifier(Expr& call, bool decisive) {
  call.args[0] = as_condition(call.args[0]);
  call.type = plain_type(Kind::boolean);
  call.reducer = [decisive](Args args, Bounds bounds) {
    return reduce_each(plain_type(Kind::boolean), bounds, [&](const Segment& segment, ColumnBuilder& out) {
      bool found = false;
      const auto look = [&](std::size_t row) { found = found || args[0].at<bool>(row) == decisive; };
      if (segment.each_present(args[0], look) == 0) return out.push_missing();
      out.push(found == decisive);
    });
  };
}

}  // namespace

void bind_count(Expr& call) {
  call.type = plain_type(Kind::integer);
  call.reducer = [](Args args, Bounds bounds) {
    const bool has_gaps = !args.empty() && args[0].states;
    return reduce_each(plain_type(Kind::integer), bounds, [&](const Segment& segment, ColumnBuilder& out) {
      out.push(static_cast<std::int64_t>(has_gaps ? segment.each_present(args[0], [](std::size_t) {})
                                                  : segment.end - segment.begin));
    });
  };
}

void bind_sum(Expr& call) {
  const Type& number = convert_to_number(call, 0);
  call.type = number.kind == Kind::decimal ? decimal_type(kMaxPrecision, number.scale) : plain_type(number.kind);
  call.reducer = with_number_type(number, [&]<class T>(T) {
    return summing<T>(call.type, [](const SumOf<T>& sum, std::size_t, [[maybe_unused]] const Column& column,
                                    [[maybe_unused]] const Segment& segment, ColumnBuilder& out) {
      if constexpr (std::is_same_v<T, double>) {
        out.push(sum.value());
      } else {
        if (!sum.fits_in(out.type())) fail_overflow<T>(column, segment, out.type());
        out.push_digits(sum.digits);
      }
    });
  });
}

void bind_average(Expr& call) {
  const Type& number = convert_to_number(call, 0);
  const auto unit = static_cast<long double>(power_of_ten(number.scale));
  call.type = plain_type(Kind::real);
  call.reducer = with_number_type(number, [&]<class T>(T) {
    return summing<T>(
        call.type, [unit](const SumOf<T>& sum, std::size_t count, const Column&, const Segment&, ColumnBuilder& out) {
          out.push(quotient(sum.value(), unit * static_cast<long double>(count)));
        });
  });
}

void bind_any(Expr& call) { bind_quantifier(call, true); }
void bind_all(Expr& call) { bind_quantifier(call, false); }

}  // namespace treefold::aggregates
