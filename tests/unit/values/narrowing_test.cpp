#include "values/narrowing.h"

#include <gtest/gtest.h>

#include <limits>

namespace treefold {
namespace {

using Numbers = std::vector<std::int64_t>;
constexpr std::int64_t kLeast = std::numeric_limits<std::int64_t>::min();
constexpr std::int64_t kMost = std::numeric_limits<std::int64_t>::max();

TEST(Narrowing, KeepsNumbersInTheFewestBytesThatSpanThem) {
  const std::vector<std::pair<Numbers, std::size_t>> widths{
      {{}, 8},
      {{kMost, kMost}, 1},
      {{kLeast + 255, kLeast}, 1},
      {{-128, 128}, 2},
      {{1, 65'536, 7}, 2},
      {{0, 65'536}, 4},
      {{kMost, kMost - 4'294'967'295}, 4},
      {{-1, 4'294'967'295}, 8},
      {{kMost, 0, kLeast}, 8},
  };
  for (const auto& [numbers, width] : widths) {
    const Narrowing narrowing = narrowing_for(numbers);
    Bytes bytes(1, 'x');
    append_narrowed(numbers, narrowing, bytes);
    EXPECT_EQ(bytes.size(), 1 + (numbers.size() * width));
    const Vec<std::int64_t> back = widened(view(bytes).substr(1), narrowing);
    EXPECT_EQ(Numbers(back.begin(), back.end()), numbers);
  }
}

}  // namespace
}  // namespace treefold
