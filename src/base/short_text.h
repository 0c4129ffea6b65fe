// A short text as a few words, which are hashed and compared without a branch on its length.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "base/memory.h"

namespace treefold {

using ShortText = std::array<std::uint64_t, 4>;

inline std::uint64_t word_at(const void* bytes) {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

// `text` fits, and lies in padded memory.
[[gnu::always_inline]] inline ShortText zero_filled(std::string_view text) {
  static_assert(sizeof(ShortText) <= kPadding);
  static constexpr std::array<ShortText, 2> kOnesThenZeros{ShortText{~0ULL, ~0ULL, ~0ULL, ~0ULL}};
  const char* mask = reinterpret_cast<const char*>(&kOnesThenZeros) + sizeof(ShortText) - text.size();
  const auto kept = [&](std::size_t at) { return word_at(text.data() + at) & word_at(mask + at); };
  return {kept(0), kept(8), kept(16), kept(24)};
}

// Two words as one for a hash: the halves of a product, laid over each other.
inline std::uint64_t mix_words(std::uint64_t a, std::uint64_t b) {
  const auto product = static_cast<unsigned __int128>(a) * b;
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64U);
}

}  // namespace treefold
