// The distinct values of a column chunk, numbered in order of first appearance.
#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>
#include <bit>

#include "values/column.h"

#include "base/short_text.h"

namespace treefold {

// T is a column's value type. Texts are not copied, and lie in padded memory. Doubles are equal if their bits are.
template <class T>
class ChunkDictionary {
 public:
  using Index = std::uint16_t;
  static constexpr std::size_t kMostEntries = std::numeric_limits<Index>::max();

  [[nodiscard]] std::span<const T> entries() const { return entries_; }

  // There must be room for all of `values` to be new.
  void add(std::span<const T> values, Index* indices) {
    make_room(entries_.size() + values.size());
    for (const T& value : values) {
      Index& slot = slot_of(value);
      if (slot == kFree) {
        slot = static_cast<Index>(entries_.size());
        entries_.push_back(value);
      }
      *indices++ = slot;
    }
  }

 private:
  static constexpr Index kFree = kMostEntries;
  static constexpr bool kIsText = std::is_same_v<T, std::string_view>;

  using Words = std::conditional_t<kIsText, ShortText, std::array<std::uint64_t, 2>>;

  static Words words_of(const T& value) {
    Words words{};
    if constexpr (kIsText) {
      words = zero_filled(value);
    } else {
      std::memcpy(words.data(), &value, sizeof value);
    }
    return words;
  }

  static std::uint64_t mixed(std::uint64_t a, std::uint64_t b) {
    return mix_words(a ^ 0x2D358DCCAA6C78A5U, b ^ 0x9E3779B97F4A7C15U);
  }

  template <class Equals>
  [[gnu::always_inline]] Index& probe(std::uint64_t hash, const Equals& equals) {
    const std::size_t mask = slots_.size() - 1;
    std::size_t at = (hash >> 32U) & mask;
    while (slots_[at] != kFree && !equals(entries_[slots_[at]])) at = (at + 1) & mask;
    return slots_[at];
  }

  // The slot that has the value, or else the free one where it belongs.
  [[gnu::always_inline]] Index& slot_of(const T& value) {
    if constexpr (kIsText) {
      if (value.size() > sizeof(Words)) {
        return probe(XXH3_64bits(value.data(), value.size()), [&](T entry) { return entry == value; });
      }
      const Words a = words_of(value);
      return probe(mixed(mixed(a[0], a[1]) + value.size(), mixed(a[2], a[3])), [&](T entry) {
        const Words b = words_of({entry.data(), value.size()});
        return ((entry.size() ^ value.size()) | (a[0] ^ b[0]) | (a[1] ^ b[1]) | (a[2] ^ b[2]) | (a[3] ^ b[3])) == 0;
      });
    } else {
      const Words a = words_of(value);
      return probe(mixed(a[0], a[1]), [&](T entry) {
        const Words b = words_of(entry);
        return ((a[0] ^ b[0]) | (a[1] ^ b[1])) == 0;
      });
    }
  }

  // Slots are small, so most may stay free, and few values meet another's slot.
  void make_room(std::size_t entries) {
    if (4 * entries <= slots_.size()) return;
    slots_ = Vec<Index>(std::bit_ceil(16 * entries), kFree);
    for (std::size_t i = 0; i < entries_.size(); ++i) slot_of(entries_[i]) = static_cast<Index>(i);
  }

  Vec<T> entries_;
  Vec<Index> slots_;
};

}  // namespace treefold
