#include "formats/parquet/runs.h"

#include <array>
#include <bit>

#include "base/short_text.h"
#include "base/varint.h"

namespace treefold {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::size_t kGroup = 8;

// How many numbers equal the first.
template <class T>
std::size_t run_length(const T* first, const T* end) {
  const T* at = first;
  std::uint64_t differing = 0;
  while (at < end && (differing = word_at(at) ^ word_at(at + 1)) == 0) at += sizeof differing / sizeof(T);
  if (at < end) at += 1 + (std::countr_zero(differing) / (8 * sizeof(T)));
  return static_cast<std::size_t>(std::min(at, end) - first);
}

// Closes the gaps between the numbers in a word, in pairs, then in pairs of pairs.
template <class T>
std::uint64_t squeezed(std::uint64_t word, unsigned width) {
  const auto join = [&](unsigned lane, std::uint64_t lower) {
    word = (word & lower) | ((word & ~lower) >> (lane - width));
    width *= 2;
  };
  if constexpr (sizeof(T) == 1) join(8, 0x00FF00FF00FF00FF);
  join(16, 0x0000FFFF0000FFFF);
  join(32, 0x00000000FFFFFFFF);
  return word;
}

// Writes up to 16 bytes, of which `width` count.
template <class T>
void pack_group(const T* group, unsigned width, char* out) {
  const std::uint64_t first = squeezed<T>(word_at(group), width);
  if constexpr (sizeof(T) == 1) {
    std::memcpy(out, &first, sizeof first);
  } else {
    const auto both = first | (static_cast<unsigned __int128>(squeezed<T>(word_at(group + 4), width)) << (4 * width));
    std::memcpy(out, &both, sizeof both);
  }
}

void append_header(std::size_t count, bool is_packed, Bytes& out) {
  out.end_at(put_varint(out.room(kLongestVarint), (2 * count) + (is_packed ? 1 : 0)));
}

template <class T>
void append_packed(std::span<const T> numbers, unsigned width, Bytes& out) {
  const std::size_t groups = (numbers.size() + kGroup - 1) / kGroup;
  append_header(groups, true, out);
  char* to = out.extend(groups * width);
  for (; numbers.size() >= kGroup; numbers = numbers.subspan(kGroup), to += width)
    pack_group(numbers.data(), width, to);
  if (numbers.empty()) return;
  std::array<T, kGroup> last{};
  std::ranges::copy(numbers, last.begin());
  pack_group(last.data(), width, to);
}

template <class T>
void append_runs_of(std::span<const T> numbers, unsigned width, Bytes& out) {
  // A run costs its own header and that of the groups after it.
  const std::size_t shortest = std::max<std::size_t>(kGroup, 32 / width);
  const T* const end = numbers.data() + numbers.size();
  const T* packed = numbers.data();
  // The first test reads one number past a group, and must not depend on the padding.
  for (const T* at = packed; at + kGroup < end;) {
    const std::size_t length = word_at(at) == word_at(at + 1) ? run_length(at, end) : 0;
    if (length < shortest) {
      at += kGroup;
      continue;
    }
    if (packed != at) append_packed<T>({packed, at}, width, out);
    append_header(length, false, out);
    out.append({reinterpret_cast<const char*>(at), (width + 7) / 8});
    packed = at += length;
  }
  if (packed != end) append_packed<T>({packed, end}, width, out);
}

}  // namespace

void append_runs(std::span<const std::uint8_t> numbers, unsigned width, Bytes& out) {
  append_runs_of(numbers, width, out);
}

void append_runs(std::span<const std::uint16_t> numbers, unsigned width, Bytes& out) {
  append_runs_of(numbers, width, out);
}

}  // namespace treefold
