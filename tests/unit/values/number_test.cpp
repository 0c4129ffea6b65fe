// Numbers from text and to text.
#include "values/number.h"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <random>

#include "base/errors.h"
#include "values/inference.h"
#include "values/print.h"
#include "values/type_text.h"

namespace treefold {
namespace {

using enum Rounding;

Numeral numeral(std::string_view text) { return scan_numeral(text, NumberGrammar::lenient).value(); }

std::string shown(std::optional<Int128> digits) { return digits ? fmt::to_string(*digits) : "none"; }

template <class Write, class... Arguments>
std::string printed(Write write, Arguments... arguments) {
  std::array<char, kLongestScalar> text{};
  return {text.data(), write(text.data(), arguments...)};
}

TEST(Number, GrammarsDifferInWhatTheyAccept) {
  // The strictest grammar that takes the text; 3 for none.
  const std::pair<const char*, int> cases[] = {
      {"0", 0},    {"-1.50", 0}, {"1E+5", 0}, {".5", 1}, {"-.5", 1}, {"007", 2}, {"+1", 2},  {"5.", 2}, {" 1 ", 2},
      {"01.1", 2}, {"", 3},      {"-", 3},    {".", 3},  {"1e", 3},  {"1,5", 3}, {"-+1", 3}, {"0x1", 3}};
  for (const auto& [text, strictest] : cases) {
    for (int grammar = 0; grammar < 3; ++grammar) {
      EXPECT_EQ(scan_numeral(text, static_cast<NumberGrammar>(grammar)).has_value(), grammar >= strictest) << text;
    }
  }
}

TEST(Number, TextAndDigitsRoundAlike) {
  const std::tuple<const char*, Rounding, const char*> cases[] = {
      {"1.2", forbid, "120"},          {"1.234", forbid, "none"},    {"1.230", forbid, "123"},
      {"1.235", half_away, "124"},     {"0.004", half_away, "0"},    {"-1.235", half_away, "-124"},
      {"0.005", half_away, "1"},       {"-0.0001", down, "-1"},      {"0.0001", up, "1"},
      {"-1.239", toward_zero, "-123"}, {"-1.239", up, "-123"},       {"12e3", forbid, "1200000"},
      {"-0.0", forbid, "0"},           {"9.999", half_away, "1000"}, {"100e-4", forbid, "1"}};
  for (const auto& [text, rounding, expected] : cases) {
    EXPECT_EQ(shown(numeral_digits(numeral(text), 2, rounding)), expected) << text;
    EXPECT_EQ(shown(rescale(*numeral_digits(numeral(text), 6, forbid), -4, rounding)), expected) << text;
    EXPECT_EQ(shown(double_digits(std::stod(text), 2, rounding)), expected) << text;
  }
}

TEST(Number, DoublesRoundAsTheyPrint) {
  std::mt19937_64 random(7);
  for (int i = 0; i < 20'000; ++i) {
    // Short decimals are whole or ties at some scale, and their neighbours only just miss that.
    const auto digits = static_cast<std::int64_t>(random()) >> (random() % 64);
    const double plain = decimal_to_double(digits, static_cast<int>(random() % 20));
    const int scale = static_cast<int>(random() % 22) - 2;
    for (const double value : {plain, std::nextafter(plain, 1e300), std::nextafter(plain, -1e300)}) {
      const std::string text = printed(write_double, value);
      for (const Rounding rounding : {forbid, half_away, toward_zero, down, up}) {
        ASSERT_EQ(double_digits(value, scale, rounding), numeral_digits(numeral(text), scale, rounding))
            << text << " to " << scale << " places";
      }
    }
  }
}

TEST(Number, DigitsStopAt38) {
  const std::string nines(38, '9');
  EXPECT_EQ(shown(numeral_digits(numeral(nines), 0, forbid)), nines);
  EXPECT_EQ(shown(numeral_digits(numeral(nines + ".5"), 0, half_away)), "none");
  EXPECT_EQ(shown(numeral_digits(numeral("1e99999999999"), 0, half_away)), "none");
  EXPECT_EQ(shown(numeral_digits(numeral("1e-99999999999"), 0, half_away)), "0");
  EXPECT_EQ(shown(rescale(1, 38, forbid)), "none");
}

TEST(Number, InferredTypeLosesNothing) {
  const std::pair<std::vector<const char*>, const char*> cases[] = {
      {{"1", "-9223372036854775808"}, "integer"},
      {{"9223372036854775808"}, "decimal(38,0)"},
      {{"1.5", "20.25"}, "decimal(18,2)"},
      {{"12345678901234567", "0.25"}, "decimal(38,2)"},
      {{"1e3", "0.30000000000000004", "0.10000000000000001", "5e-324"}, "double"},
      {{"1e3", "9007199254740993"}, "none"},
      {{"0.1234567890123456789"}, "none"},
      {{"1e400"}, "none"}};
  for (const auto& [texts, expected] : cases) {
    NumberFacts facts;
    for (const char* text : texts) facts.add(numeral(text));
    ASSERT_EQ(facts.type() ? type_name(*facts.type()) : "none", expected) << texts.back();
    if (!facts.type()) continue;
    ColumnBuilder builder(facts.type());
    for (const char* text : texts) EXPECT_TRUE(push_inferred_number(builder, numeral(text))) << text;
  }
}

TEST(Number, PrintedDigitsReadBack) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 20000; ++i) {
    const std::int64_t value = static_cast<std::int64_t>(random()) >> (random() % 64);
    ASSERT_EQ(printed(write_integer, value), std::to_string(value));
    const int scale = static_cast<int>(random() % 12);
    const std::string text = printed(write_decimal, value, scale, i % 2 == 0 ? Zeros::keep : Zeros::trim);
    ASSERT_EQ(shown(numeral_digits(scan_numeral(text, NumberGrammar::json).value(), scale, forbid)), shown(value));
    ASSERT_EQ(decimal_to_double(value, scale), std::stod(text)) << text;
    std::int64_t digits = 0;
    if (parse_usual_number(text, scale, '.', digits)) {
      ASSERT_EQ(digits, value) << text;
    }
  }
}

TEST(Number, PrintsTheEdges) {
  EXPECT_EQ(printed(write_integer, std::numeric_limits<std::int64_t>::min()), "-9223372036854775808");
  EXPECT_EQ(printed(write_decimal, -50, 3, Zeros::keep), "-0.050");
  EXPECT_EQ(printed(write_decimal, 10000, 2, Zeros::trim), "100");
  EXPECT_EQ(printed(write_decimal, 0, 2, Zeros::trim), "0");
  EXPECT_EQ(printed(write_decimal, 1, 38, Zeros::keep), "0." + std::string(37, '0') + "1");
  EXPECT_EQ(printed(write_double, 0.1), "0.1");
  EXPECT_EQ(printed(write_double, -std::numeric_limits<double>::infinity()), "-Infinity");
}

TEST(Base64, RoundTripsAndRefusesOtherText) {
  for (const char* bytes : {"", "a", "ab", "abc", "\xff\xfe"}) EXPECT_EQ(decode_base64(encode_base64(bytes)), bytes);
  for (const char* text : {"a", "a===", "ab=c", "a b!"}) EXPECT_THROW(decode_base64(text), BadValue) << text;
}

}  // namespace
}  // namespace treefold
