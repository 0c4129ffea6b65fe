#include "values/narrowing.h"

#include <bit>
#include <cstring>

namespace treefold {
namespace {

// Calls `use` with an unsigned integer of that many bytes.
template <class Use>
void with_width(std::size_t width, Use use) {
  switch (width) {
    case sizeof(std::uint8_t):
      return use(std::uint8_t{});
    case sizeof(std::uint16_t):
      return use(std::uint16_t{});
    case sizeof(std::uint32_t):
      return use(std::uint32_t{});
    default:
      return use(std::uint64_t{});
  }
}

std::uint64_t distance_from(std::int64_t least, std::int64_t number) {
  return static_cast<std::uint64_t>(number) - static_cast<std::uint64_t>(least);
}

}  // namespace

Narrowing narrowing_for(std::span<const std::int64_t> numbers) {
  if (numbers.empty()) return {};
  std::int64_t least = numbers.front();
  std::int64_t most = least;
  for (const std::int64_t number : numbers) {
    least = std::min(least, number);
    most = std::max(most, number);
  }
  const auto bits = static_cast<std::size_t>(std::bit_width(distance_from(least, most)));
  return {least, std::bit_ceil((bits + 7) / 8)};
}

void append_narrowed(std::span<const std::int64_t> numbers, Narrowing narrowing, Bytes& out) {
  with_width(narrowing.width, [&]<class Narrow>(Narrow) {
    const std::int64_t least = narrowing.least;
    char* to = out.extend(numbers.size() * sizeof(Narrow));
    for (const std::int64_t number : numbers) {
      const auto distance = static_cast<Narrow>(distance_from(least, number));
      std::memcpy(to, &distance, sizeof distance);
      to += sizeof distance;
    }
  });
}

Vec<std::int64_t> widened(std::string_view bytes, Narrowing narrowing) {
  Vec<std::int64_t> numbers(bytes.size() / narrowing.width);
  with_width(narrowing.width, [&]<class Narrow>(Narrow distance) {
    const auto least = static_cast<std::uint64_t>(narrowing.least);
    const char* from = bytes.data();
    for (std::int64_t& number : numbers) {
      std::memcpy(&distance, from, sizeof distance);
      from += sizeof distance;
      number = static_cast<std::int64_t>(least + distance);
    }
  });
  return numbers;
}

}  // namespace treefold
