#include "values/padded_number.h"

#include <gtest/gtest.h>

#include <random>

namespace treefold {
namespace {

TEST(PaddedNumber, AgreesWithThePlainParser) {
  constexpr std::string_view kBytes = "0001234567899..,-e/:\xB0\xFF";
  std::mt19937 random(1);
  for (int round = 0; round < 200'000; ++round) {
    std::string padded(1 + (random() % 10), ' ');
    for (char& c : padded) c = kBytes[random() % kBytes.size()];
    padded += ";12345678";
    const std::string_view text = std::string_view(padded).substr(0, padded.find(';'));
    const auto scale = static_cast<int>(random() % 13);
    std::int64_t quick = 0;
    std::int64_t plain = 0;
    ASSERT_EQ(parse_padded_number(text, scale, '.', quick), parse_usual_number(text, scale, '.', plain)) << text;
    ASSERT_EQ(quick, plain) << text;
  }
}

}  // namespace
}  // namespace treefold
