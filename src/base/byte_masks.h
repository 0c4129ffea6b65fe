// Finding bytes 64 at a time. Bit i of a mask stands for byte i of the block.
#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace treefold {

inline constexpr std::size_t kBlockBytes = 64;

// Stands for all bytes below the space.
struct Control {};

#ifdef __SSE2__
inline __m128i match_bytes(__m128i bytes, char wanted) { return _mm_cmpeq_epi8(bytes, _mm_set1_epi8(wanted)); }
inline __m128i match_bytes(__m128i bytes, Control /*wanted*/) { return match_bytes(bytes & _mm_set1_epi8(-' '), '\0'); }
#else
inline bool match_bytes(char byte, char wanted) { return byte == wanted; }
inline bool match_bytes(char byte, Control /*wanted*/) { return static_cast<unsigned char>(byte) < ' '; }
#endif

// Reads a whole block, so the text must be padded.
template <class... Chars>
std::uint64_t match_block(const char* block, Chars... wanted) {
  std::uint64_t mask = 0;
#ifdef __SSE2__
#pragma GCC unroll 4
  for (std::size_t at = 0; at < kBlockBytes; at += sizeof(__m128i)) {
    const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(block + at));
    const __m128i found = (match_bytes(bytes, wanted) | ...);
    mask |= std::uint64_t{static_cast<std::uint16_t>(_mm_movemask_epi8(found))} << at;
  }
#else
  for (std::size_t at = 0; at < kBlockBytes; ++at) mask |= std::uint64_t{(match_bytes(block[at], wanted) || ...)} << at;
#endif
  return mask;
}

// The bits of the block at `at` that lie inside a text of `size` bytes.
inline std::uint64_t bits_inside(std::size_t at, std::size_t size) {
  return size - at >= kBlockBytes ? ~std::uint64_t{0} : (std::uint64_t{1} << (size - at)) - 1;
}

// Removes the lowest bit of `mask`, and gives its number.
inline std::size_t take_lowest_bit(std::uint64_t& mask) {
  const auto bit = static_cast<std::size_t>(std::countr_zero(mask));
  mask &= mask - 1;
  return bit;
}

// Bit i says whether an odd number of the bits up to i are set: from an opening quote to just before its closer.
inline std::uint64_t running_parity(std::uint64_t mask) {
#pragma GCC unroll 6
  for (unsigned shift = 1; shift < kBlockBytes; shift *= 2) mask ^= mask << shift;
  return mask;
}

// The offset just after the highest bit of a mask that is not 0.
inline std::size_t after_highest_bit(std::uint64_t mask) { return static_cast<std::size_t>(std::bit_width(mask)); }

// Sums in bytes, which the compiler does many at a time; std::count sums in 64 bits.
inline std::size_t count_byte(std::string_view text, char wanted) {
  constexpr std::size_t kRun = 240;
  std::size_t total = 0;
  for (; !text.empty(); text.remove_prefix(std::min(text.size(), kRun))) {
    std::uint8_t count = 0;
    for (const char c : text.substr(0, kRun)) count += c == wanted ? 1 : 0;
    total += count;
  }
  return total;
}

// Without an early exit, so that the compiler tests many bytes at a time.
template <class Test>
bool any_byte(std::string_view text, Test test) {
  std::uint8_t found = 0;
  for (const char c : text) found |= static_cast<std::uint8_t>(test(c));
  return found != 0;
}

}  // namespace treefold
