// Floats of 32 bits as doubles.
#include "formats/typed/floats.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <limits>

namespace treefold {
namespace {

TEST(Floats, BecomeTheDoubleThatPrintsAlike) {
  // A prime step meets all kinds of fraction, and the other step each power of two.
  for (const std::uint32_t step : {10'007U, 1U << 23U}) {
    for (std::uint32_t bits = 0; bits < 0x7F800000U; bits += step) {
      const auto value = std::bit_cast<float>(bits);
      const double printed = std::stod(fmt::format("{}", value));
      ASSERT_EQ(float_as_double(value), printed);
      ASSERT_EQ(float_as_double(-value), -printed);
    }
  }
}

TEST(Floats, KeepShortDecimalsAndSpecialValues) {
  EXPECT_EQ(float_as_double(0.1F), 0.1);
  EXPECT_EQ(float_as_double(19.99F), 19.99);
  EXPECT_TRUE(std::signbit(float_as_double(-0.0F)));
  EXPECT_TRUE(std::isnan(float_as_double(std::numeric_limits<float>::quiet_NaN())));
  EXPECT_EQ(float_as_double(std::numeric_limits<float>::infinity()), std::numeric_limits<double>::infinity());
}

}  // namespace
}  // namespace treefold
