// Values as Parquet stores them without a dictionary, and their least and greatest. T is a column's value type.
#pragma once

#include <cmath>
#include <optional>

#include "values/column.h"

namespace treefold {

// `width` is the bytes of a stored number, or of a text's length.
template <class T>
std::size_t plain_bytes(std::span<const T> values, std::size_t width) {
  std::size_t bytes = values.size() * width;
  if constexpr (std::is_same_v<T, std::string_view>) {
    for (const T text : values) bytes += text.size();
  }
  return bytes;
}

template <class T>
void append_plain(std::span<const T> values, std::size_t width, Bytes& out) {
  if constexpr (std::is_same_v<T, bool>) {
    const std::size_t first = out.size();
    out.resize(first + ((values.size() + 7) / 8), 0);
    for (std::size_t i = 0; i < values.size(); ++i) out[first + (i / 8)] |= static_cast<char>(values[i] << (i % 8));
  } else if (width == sizeof(T) && !std::is_same_v<T, Int128>) {
    out.append({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
  } else {
    char* to = out.extend(plain_bytes(values, width));
    for (const T value : values) {
      if constexpr (std::is_same_v<T, std::string_view>) {
        const auto length = static_cast<std::uint32_t>(value.size());
        std::memcpy(to, &length, sizeof length);
        to = copy_padded(to + sizeof length, value.data(), length);
      } else if constexpr (std::is_same_v<T, Int128>) {
        // Big-endian. The spare bytes are written over by the next value.
        const auto leading = static_cast<unsigned __int128>(value) << (8 * (sizeof value - width));
        const std::uint64_t halves[] = {__builtin_bswap64(static_cast<std::uint64_t>(leading >> 64U)),
                                        __builtin_bswap64(static_cast<std::uint64_t>(leading))};
        std::memcpy(std::exchange(to, to + width), halves, sizeof halves);
      } else {
        const auto narrow = static_cast<std::int32_t>(value);
        std::memcpy(std::exchange(to, to + sizeof narrow), &narrow, sizeof narrow);
      }
    }
  }
}

template <class T>
struct Extremes {
  T least;
  T greatest;
};

// A number that sorts as the text's first 8 bytes do. The text lies in padded memory.
inline std::uint64_t leading_bytes(std::string_view text) {
  std::uint64_t word = 0;
  std::memcpy(&word, text.data(), sizeof word);
  const std::size_t half = 4 * std::min(text.size(), sizeof word);  // a shift by all 64 bits is undefined
  return __builtin_bswap64(word) & ~(~std::uint64_t{0} >> half >> half);
}

// NaN does not count, and a zero stands for both its signs, as the format asks.
template <class T>
std::optional<Extremes<T>> extremes_of(std::span<const T> values) {
  if constexpr (std::is_same_v<T, double>) {
    values = {std::ranges::find_if(values, [](T value) { return !std::isnan(value); }), values.end()};
  }
  if (values.empty()) return std::nullopt;
  T least = values.front();
  T greatest = least;
  if constexpr (std::is_same_v<T, std::string_view>) {
    std::uint64_t low = leading_bytes(least);
    std::uint64_t high = low;
    for (const T text : values) {
      const std::uint64_t leading = leading_bytes(text);
      if (leading >= high && text > greatest) {
        greatest = text;
        high = leading;
      } else if (leading <= low && text < least) {
        least = text;
        low = leading;
      }
    }
  } else {
    for (const T value : values) {
      least = value < least ? value : least;
      greatest = value > greatest ? value : greatest;
    }
  }
  if constexpr (std::is_same_v<T, double>)
    return Extremes<T>{least == 0 ? -0.0 : least, greatest == 0 ? 0.0 : greatest};
  return Extremes<T>{least, greatest};
}

}  // namespace treefold
