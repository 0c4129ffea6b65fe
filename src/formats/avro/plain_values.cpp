#include "formats/avro/plain_values.h"

#include "base/strings.h"
#include "formats/typed/foreign_values.h"
#include "values/calendar.h"
#include "values/parse.h"
#include "values/type_text.h"

namespace treefold {
namespace {

// Spelling a number takes the square of its length.
constexpr std::size_t kLongestDecimalBytes = 1024;
constexpr std::int64_t kMostPlaces = 1000;

// A decimal is stored as its digits, in big-endian two's complement.
bool is_negative(std::string_view stored) { return !stored.empty() && static_cast<signed char>(stored.front()) < 0; }

std::string_view without_sign_bytes(std::string_view stored) {
  while (stored.size() > 1 && stored.front() == (is_negative(stored.substr(1)) ? '\xFF' : '\0'))
    stored.remove_prefix(1);
  return stored;
}

std::string magnitude_text(std::string_view stored) {
  if (stored.size() > kLongestDecimalBytes) {
    throw BadValue(fmt::format("a decimal has over {}", counted(kLongestDecimalBytes, "byte")));
  }
  std::string digits = "0";  // the lowest first
  const auto multiply_and_add = [&](unsigned factor, unsigned carry) {
    for (char& digit : digits) {
      carry += static_cast<unsigned>(digit - '0') * factor;
      digit = static_cast<char>('0' + (carry % 10));
      carry /= 10;
    }
    for (; carry != 0; carry /= 10) digits += static_cast<char>('0' + (carry % 10));
  };
  const bool negative = is_negative(stored);
  for (const char byte : stored) multiply_and_add(256, static_cast<std::uint8_t>(negative ? ~byte : byte));
  if (negative) multiply_and_add(1, 1);
  return {digits.rbegin(), digits.rend()};
}

std::string decimal_text(std::string_view stored, std::int64_t scale) {
  std::string text = magnitude_text(without_sign_bytes(stored));
  if (scale < 0 || scale > kMostPlaces) {
    text += fmt::format("E{}", -Int128{scale});
  } else if (const auto places = static_cast<std::size_t>(scale); places != 0) {
    if (text.size() <= places) text.insert(0, places + 1 - text.size(), '0');
    text.insert(text.size() - places, ".");
  }
  return is_negative(stored) ? '-' + text : text;
}

void push_decimal(const AvroNode& node, std::string_view stored, ColumnBuilder& builder) {
  if (stored.size() > sizeof(Int128)) stored = without_sign_bytes(stored);
  Int128 digits = is_negative(stored) ? -1 : 0;
  for (const char byte : stored) digits = (digits << 8) | static_cast<std::uint8_t>(byte);
  if (stored.size() > sizeof(Int128) || !fits(digits, *node.type)) {
    throw BadValue(fmt::format("{} has more digits than the file's {} allows",
                               excerpt(decimal_text(stored, node.scale)), type_name(*node.type)));
  }
  builder.push_digits(digits);
}

std::string big_decimal_text(std::string_view stored) {
  AvroCursor cursor(stored);
  const std::string_view digits = cursor.read_bytes();
  return decimal_text(digits, cursor.read_long());
}

std::string duration_text(std::string_view stored) {
  AvroCursor cursor(stored);
  const auto months = cursor.read_raw<std::uint32_t>();
  const auto days = cursor.read_raw<std::uint32_t>();
  return interval_text(months, days, cursor.read_raw<std::uint32_t>() * kNanosPerMilli);
}

bool is_ascii(std::string_view padded) {
  constexpr std::size_t kWord = sizeof(std::uint64_t);
  std::uint64_t bits = 0;
  for (std::size_t at = 0; at < padded.size(); at += kWord) {
    std::uint64_t word = 0;
    std::memcpy(&word, padded.data() + at, kWord);
    bits |= word << (CHAR_BIT * (kWord - std::min(kWord, padded.size() - at)));
  }
  return (bits & 0x8080808080808080U) == 0;
}

}  // namespace

void check_avro_text(std::string_view text) {
  if (!is_ascii(text) && find_invalid_utf8(text)) throw not_utf8(text);
}

void push_avro_moment(const AvroNode& node, std::int64_t stored, ColumnBuilder& builder) {
  const Type& type = *node.type;
  std::int64_t value = 0;
  bool in_range = !__builtin_mul_overflow(stored, node.factor, &value);
  if (type.kind == Kind::date) in_range = value == static_cast<std::int32_t>(value);
  if (type.kind == Kind::time) in_range &= value >= 0 && value < kSecondsPerDay * power_of_ten(type.scale);
  if (!in_range) throw BadValue(fmt::format("the stored number {} is out of range for a {}", stored, type_name(type)));
  builder.push(value);
}

void push_avro_bytes(const AvroNode& node, std::string_view stored, ColumnBuilder& builder) {
  switch (node.meaning) {
    case AvroMeaning::text:
      check_avro_text(stored);
      builder.push_padded(stored);
      break;
    case AvroMeaning::parsed_text:
      check_avro_text(stored);
      push_parsed(builder, stored, Rounding::forbid);
      break;
    case AvroMeaning::decimal:
      if (node.type->kind == Kind::decimal) {
        push_decimal(node, stored, builder);
      } else {
        builder.push(decimal_text(stored, node.scale));
      }
      break;
    case AvroMeaning::big_decimal:
      builder.push(big_decimal_text(stored));
      break;
    case AvroMeaning::uuid:
      builder.push(uuid_text(stored));
      break;
    case AvroMeaning::duration:
      builder.push(duration_text(stored));
      break;
    default:
      builder.push_padded(stored);
  }
}

void write_avro_decimal(Bytes& out, Int128 digits) {
  int size = 1;
  for (Int128 rest = (digits < 0 ? ~digits : digits) >> 7; rest != 0; rest >>= 8) ++size;
  write_avro_long(out, size);
  for (char* at = out.extend(size); size-- > 0;) *at++ = static_cast<char>(digits >> (CHAR_BIT * size));
}

}  // namespace treefold
