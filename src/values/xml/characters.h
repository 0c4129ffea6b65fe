// Finds the ends of XML's runs of characters, 16 bytes at a time.
//
// Every text here must end in a zero byte and have `kPadding`. XML allows that byte nowhere, so it stops every search.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace treefold::xml {

// They are signed, so the bytes past ASCII are below 0. A comparison sets all bits of the lanes where it holds.
using Lanes [[gnu::vector_size(16)]] = signed char;

inline Lanes load_lanes(const char* at) {
  Lanes lanes;
  std::memcpy(&lanes, at, sizeof lanes);
  return lanes;
}

// The number of lanes if none is set.
inline std::size_t first_set(Lanes lanes) {
#ifdef __SSE2__
  return std::countr_zero(static_cast<unsigned>(_mm_movemask_epi8(std::bit_cast<__m128i>(lanes))) | (1U << 16U));
#else
  static_assert(std::endian::native == std::endian::little);
  const auto halves = std::bit_cast<std::array<std::uint64_t, 2> >(lanes);
  return (halves[0] != 0 ? std::countr_zero(halves[0]) : 64 + std::countr_zero(halves[1])) / 8;
#endif
}

// `stops` must hold for the zero byte.
template <class Test>
const char* find_lane(const char* at, Test stops) {
  for (;; at += sizeof(Lanes)) {
    if (const std::size_t lane = first_set(stops(load_lanes(at))); lane < sizeof(Lanes)) return at + lane;
  }
}

// For short texts in padded memory. These need no zero byte.
inline bool equal_padded(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  return a.size() <= sizeof(Lanes) ? first_set(load_lanes(a.data()) != load_lanes(b.data())) >= a.size() : a == b;
}

// It may read into the padding.
inline bool stands_at(const char* at, std::string_view text) { return std::memcmp(at, text.data(), text.size()) == 0; }

inline bool opens_comment_or_instruction(const char* at) { return at[0] == '<' && (at[1] == '!' || at[1] == '?'); }

inline const char* skip_spaces(const char* at) {
  while (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r') ++at;
  return at;
}

// Skips the characters past ASCII, as far as they are UTF-8 and XML allows them.
const char* skip_wide_characters(const char* at);

// Up to one of `stops`, a carriage return, or what XML does not allow.
template <class... Chars>
const char* skip_characters(const char* at, Chars... stops) {
  while (true) {
    at = find_lane(at, [=](Lanes c) {
      return ((c < ' ') & (c != '\n') & (c != '\t')) | ((c == static_cast<signed char>(stops)) | ...);
    });
    if (static_cast<signed char>(*at) >= 0) return at;
    const char* after = skip_wide_characters(at);
    if (after == at) return at;
    at = after;
  }
}

inline const char* skip_ascii_in_name(const char* at) {
  return find_lane(at, [](Lanes c) {
    const Lanes lower = c | ' ';
    return ~(((lower >= 'a') & (lower <= 'z')) | ((c >= '-') & (c <= ':') & (c != '/')) | (c == '_'));
  });
}

// For a name that starts at `name` and has a character past ASCII at `at`.
const char* skip_wide_name(const char* name, const char* at);

// Gives `name` itself if none starts there.
inline const char* skip_name(const char* name) {
  if (*name >= '-' && *name <= '9') return name;
  const char* at = skip_ascii_in_name(name);
  return static_cast<signed char>(*at) >= 0 ? at : skip_wide_name(name, at);
}

// For a `&` that refers to a character, or to one of the five entities that need no DTD: writes that to `out`, moves
// both on, and says true. Otherwise `at` is left near what is wrong.
bool take_reference(const char*& at, char*& out);

}  // namespace treefold::xml
