#include "values/number.h"

#include <fast_float/fast_float.h>
#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/strings.h"

namespace treefold {
namespace {

constexpr int kLargestExponent = 100'000'000;

std::string_view take_digits(std::string_view& text) {
  const auto count = static_cast<std::size_t>(std::ranges::find_if_not(text, is_digit) - text.begin());
  const std::string_view digits = text.substr(0, count);
  text.remove_prefix(count);
  return digits;
}

bool take(std::string_view& text, char wanted) {
  const bool found = text.starts_with(wanted);
  if (found) text.remove_prefix(1);
  return found;
}

bool take_exponent(std::string_view& text, Numeral& numeral) {
  numeral.has_exponent = take(text, 'e') || take(text, 'E');
  if (!numeral.has_exponent) return true;
  const bool negative = take(text, '-');
  if (!negative) take(text, '+');
  const std::string_view digits = take_digits(text);
  for (const char c : digits) numeral.exponent = std::min(kLargestExponent, (numeral.exponent * 10) + (c - '0'));
  if (negative) numeral.exponent = -numeral.exponent;
  return !digits.empty();
}

bool fill_numeral(Numeral& numeral, std::string_view text, NumberGrammar grammar, char point) {
  const bool lenient = grammar == NumberGrammar::lenient;
  if (lenient) text = trim(text);
  numeral.negative = take(text, '-');
  if (lenient && !numeral.negative) take(text, '+');
  const std::string_view whole = take_digits(text);
  const bool has_point = take(text, point);
  if (has_point) numeral.fraction = take_digits(text);
  if (whole.empty() && (numeral.fraction.empty() || grammar == NumberGrammar::json)) return false;
  if (!lenient && ((whole.size() > 1 && whole.front() == '0') || (has_point && numeral.fraction.empty()))) {
    return false;
  }
  if (!take_exponent(text, numeral) || !text.empty()) return false;
  numeral.whole = whole.substr(std::min(whole.find_first_not_of('0'), whole.size()));
  return true;
}

// A numeral's digits from the first to the last that is not 0, worth `digits` times 10^exponent.
class Significand {
 public:
  explicit Significand(const Numeral& numeral) : head_(numeral.whole), tail_(numeral.fraction) {
    tail_ = tail_.substr(0, tail_.find_last_not_of('0') + 1);
    if (tail_.empty()) head_ = head_.substr(0, head_.find_last_not_of('0') + 1);
    exponent_ = numeral.exponent - std::ssize(tail_) + std::ssize(numeral.whole) - std::ssize(head_);
    if (head_.empty() && !tail_.empty()) tail_.remove_prefix(tail_.find_first_not_of('0'));
  }

  [[nodiscard]] std::ptrdiff_t count() const { return std::ssize(head_) + std::ssize(tail_); }
  [[nodiscard]] std::ptrdiff_t exponent() const { return exponent_; }
  [[nodiscard]] int digit(std::ptrdiff_t index) const {
    const auto i = static_cast<std::size_t>(index);
    return (i < head_.size() ? head_[i] : tail_[i - head_.size()]) - '0';
  }
  // Neither is zero.
  [[nodiscard]] std::strong_ordering operator<=>(const Significand& other) const {
    if (const auto place = exponent_ + count() <=> other.exponent_ + other.count(); std::is_neq(place)) return place;
    for (std::ptrdiff_t i = 0; i < std::min(count(), other.count()); ++i) {
      if (digit(i) != other.digit(i)) return digit(i) <=> other.digit(i);
    }
    return count() <=> other.count();
  }
  [[nodiscard]] bool operator==(const Significand& other) const { return std::is_eq(*this <=> other); }
  [[nodiscard]] std::string text() const { return fmt::format(FMT_COMPILE("{}{}e{}"), head_, tail_, exponent_); }

 private:
  std::string_view head_;
  std::string_view tail_;
  std::ptrdiff_t exponent_ = 0;
};

// `magnitude` was cut short by something other than 0.
std::optional<Int128> round_cut(Int128 magnitude, bool negative, bool half_or_more, Rounding rounding) {
  if (rounding == Rounding::forbid) return std::nullopt;
  const bool away =
      rounding == Rounding::half_away ? half_or_more : rounding == (negative ? Rounding::down : Rounding::up);
  magnitude += away ? 1 : 0;
  if (magnitude >= power_of_ten(kMaxPrecision)) return std::nullopt;
  return negative ? -magnitude : magnitude;
}

using PrintedDouble = std::array<char, 32>;

template <class... Precision>
Numeral print_double(PrintedDouble& text, double value, Precision... precision) {
  const char* end = std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific, precision...).ptr;
  return scan_numeral({text.data(), end}, NumberGrammar::json).value_or(Numeral{});
}

// What `double_digits` gives, by arithmetic. Empty where that is too near to a tie or to a whole number to be sure.
std::optional<Int128> clear_double_digits(double value, int scale, Rounding rounding) {
  // Below this, no two decimals with these places are the same double.
  constexpr double kMostDigits = 1e14;
  // Four times as far as the product can lie from the printed digits.
  constexpr double kRelativeError = 0x1p-50;
  if (scale < 0 || scale > kNarrowPrecision) return std::nullopt;
  const auto unit = static_cast<double>(static_cast<std::int64_t>(power_of_ten(scale)));
  const double scaled = std::abs(value) * unit;
  if (scaled >= kMostDigits) return std::nullopt;
  const auto whole = static_cast<std::int64_t>(scaled);
  const double rest = scaled - static_cast<double>(whole);
  const std::int64_t nearest = whole + (rest > 0.5 ? 1 : 0);
  if (static_cast<double>(nearest) / unit == std::abs(value)) return value < 0 ? -nearest : nearest;
  if (std::min({rest, std::abs(rest - 0.5), 1 - rest}) <= scaled * kRelativeError) return std::nullopt;
  return round_cut(whole, value < 0, rest > 0.5, rounding);
}

}  // namespace

// Filled in its place: a wide copy of what was just written in pieces makes the processor wait longer than the scan
// takes.
std::optional<Numeral> scan_numeral(std::string_view text, NumberGrammar grammar, char point) {
  std::optional<Numeral> numeral(std::in_place);
  if (!fill_numeral(*numeral, text, grammar, point)) numeral.reset();
  return numeral;
}

std::optional<Int128> numeral_digits(const Numeral& numeral, int scale, Rounding rounding) {
  const Significand significand(numeral);
  if (significand.count() == 0) return 0;
  const std::ptrdiff_t kept = significand.count() + significand.exponent() + scale;
  if (kept > kMaxPrecision) return std::nullopt;
  Int128 magnitude = 0;
  for (std::ptrdiff_t i = 0; i < kept; ++i) {
    magnitude = (magnitude * 10) + (i < significand.count() ? significand.digit(i) : 0);
  }
  if (kept >= significand.count()) return numeral.negative ? -magnitude : magnitude;
  return round_cut(magnitude, numeral.negative, kept >= 0 && significand.digit(kept) >= 5, rounding);
}

double numeral_double(const Numeral& numeral) {
  fmt::basic_memory_buffer<char, 64> text;
  text.append(std::string_view(numeral.negative ? "-0" : "0"));
  text.append(numeral.whole);
  text.push_back('.');
  text.append(numeral.fraction);
  if (numeral.has_exponent) fmt::format_to(std::back_inserter(text), "e{}", numeral.exponent);
  double value = 0;
  fast_float::from_chars(text.begin(), text.end(), value);
  return value;
}

bool double_holds(const Numeral& numeral) {
  constexpr int kAlwaysKeptDigits = 15;
  constexpr int kMostDigits = 17;
  constexpr int kSafeExponent = 290;
  const Significand significand(numeral);
  const auto count = static_cast<int>(std::min<std::ptrdiff_t>(significand.count(), kMostDigits + 1));
  if (count == 0 || (count <= kAlwaysKeptDigits && std::abs(significand.exponent()) < kSafeExponent)) return true;
  if (count > kMostDigits) return false;
  const double value = numeral_double(numeral);
  if (!std::isfinite(value)) return false;
  PrintedDouble text{};
  return significand == Significand(print_double(text, value)) ||
         significand == Significand(print_double(text, value, count - 1));
}

std::string canonical_numeral(const Numeral& numeral) {
  const Significand significand(numeral);
  if (significand.count() == 0) return "0";
  return (numeral.negative ? "-" : "") + significand.text();
}

std::strong_ordering compare_numerals(const Numeral& a, const Numeral& b) {
  const Significand x(a);
  const Significand y(b);
  const auto sign_of = [](const Significand& digits, bool negative) {
    return digits.count() == 0 ? 0 : negative ? -1 : 1;
  };
  const int sign = sign_of(x, a.negative);
  if (sign == 0 || sign != sign_of(y, b.negative)) return sign <=> sign_of(y, b.negative);
  return sign < 0 ? y <=> x : x <=> y;
}

bool is_whole_numeral(const Numeral& numeral) {
  const Significand significand(numeral);
  return significand.count() == 0 || significand.exponent() >= 0;
}

bool is_multiple_of(const Numeral& numeral, const Numeral& divisor) {
  constexpr std::ptrdiff_t kEnoughZeros = 64;  // for all the twos and fives in 18 digits
  const Significand number(numeral);
  const Significand unit(divisor);
  if (number.count() == 0) return true;
  if (number.exponent() < unit.exponent()) return false;
  std::uint64_t modulus = 0;
  for (std::ptrdiff_t i = 0; i < unit.count(); ++i) modulus = (modulus * 10) + unit.digit(i);
  const std::ptrdiff_t digits = number.count() + std::min(number.exponent() - unit.exponent(), kEnoughZeros);
  std::uint64_t rest = 0;
  for (std::ptrdiff_t i = 0; i < digits; ++i)
    rest = ((rest * 10) + (i < number.count() ? number.digit(i) : 0)) % modulus;
  return rest == 0;
}

std::optional<Int128> rescale(Int128 digits, int places, Rounding rounding) {
  if (places == 0 || digits == 0) return digits;
  const Int128 magnitude = digits < 0 ? -digits : digits;
  if (places > 0) {
    if (places > kMaxPrecision || magnitude >= power_of_ten(kMaxPrecision - places)) return std::nullopt;
    return digits * power_of_ten(places);
  }
  if (-places > kMaxPrecision) return round_cut(0, digits < 0, false, rounding);
  const Int128 unit = power_of_ten(-places);
  const Int128 kept = magnitude / unit;
  const Int128 rest = magnitude - (kept * unit);
  if (rest == 0) return digits < 0 ? -kept : kept;
  return round_cut(kept, digits < 0, rest >= unit / 2, rounding);
}

std::optional<Int128> double_digits(double value, int scale, Rounding rounding) {
  if (!std::isfinite(value)) return std::nullopt;
  if (const auto digits = clear_double_digits(value, scale, rounding)) return digits;
  PrintedDouble text{};
  return numeral_digits(print_double(text, value), scale, rounding);
}

double decimal_to_double(Int128 digits, int scale) {
  // Where both sides of the division are exact, so is its rounding.
  constexpr Int128 kExactIntegers = Int128{1} << 53;
  if (digits < kExactIntegers && digits > -kExactIntegers && scale <= kNarrowPrecision) {
    return static_cast<double>(static_cast<std::int64_t>(digits)) /
           static_cast<double>(static_cast<std::int64_t>(power_of_ten(scale)));
  }
  const std::string text = fmt::format("{}e-{}", digits, scale);
  double value = 0;
  fast_float::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

}  // namespace treefold
