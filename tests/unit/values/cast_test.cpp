// Casts, and with them the parsing and printing of every type.
#include "values/cast.h"

#include "unit/values/columns.h"
#include "values/calendar.h"
#include "values/print.h"

namespace treefold::test {
namespace {

struct CastCase {
  const char* from;
  const char* value;
  const char* to;
  const char* exact;    // null for an error
  const char* rounded;  // null for an error
};

constexpr const char* kError = nullptr;

constexpr CastCase kCases[] = {
    {"integer", "12", "decimal(38,2)", "12", "12"},
    {"integer", "1000", "decimal(4,2)", kError, kError},
    {"integer", "1", "boolean", "true", "true"},
    {"boolean", "true", "decimal(3,1)", "1", "1"},
    {"decimal(10,2)", "-2.50", "integer", kError, "-3"},
    {"decimal(10,2)", "1.10", "double", "1.1", "1.1"},
    {"decimal(10,2)", "1.10", "string", R"("1.10")", R"("1.10")"},
    {"decimal(38,0)", "9223372036854775808", "integer", kError, kError},
    {"double", "1.005", "decimal(5,2)", kError, "1.01"},
    {"double", R"("NaN")", "integer", kError, kError},
    {"string", R"(" +007 ")", "integer", "7", "7"},
    {"string", R"("")", "integer", kError, kError},
    {"string", R"("n/a")", "double", kError, kError},
    {"string", R"("-inf")", "double", R"("-Infinity")", R"("-Infinity")"},
    {"string", R"(" 0")", "boolean", "false", "false"},
    {"string", R"("yes")", "boolean", kError, kError},
    {"json", R"("2020-02-29")", "date", R"("2020-02-29")", R"("2020-02-29")"},
    {"json", "true", "boolean", "true", "true"},
    {"string", R"("1e999")", "double", kError, kError},
    {"string", R"("äöü")", "string(3)", R"("äöü")", R"("äöü")"},
    {"string", R"("abcd")", "string(3)", kError, kError},
    {"string", R"("TRUE")", "boolean", "true", "true"},
    {"string", R"("[1,2]")", "array<integer>", "[1,2]", "[1,2]"},
    {"string", R"("2020-02-29")", "date", R"("2020-02-29")", R"("2020-02-29")"},
    {"string", R"("2021-02-29")", "date", kError, kError},
    {"string", R"("2020-01-01 10:30")", "date", kError, R"("2020-01-01")"},
    {"string", R"("2020-01-01T00:30:00+01:00")", "timestamptz", R"("2019-12-31T23:30:00Z")",
     R"("2019-12-31T23:30:00Z")"},
    {"string", R"("10:20:30.123456789")", "time", kError, R"("10:20:30.123456")"},
    {"string", R"("24:00")", "time", kError, kError},
    {"timestamp", R"("1969-12-31T23:59:59.500")", "date", kError, R"("1969-12-31")"},
    {"timestamp", R"("1969-12-31T23:59:59.500")", "time", kError, R"("23:59:59.500")"},
    {"timestamp", R"("9999-12-31T00:00:00")", "timestamp(9)", kError, kError},
    {"date", R"("0001-01-01")", "timestamp", R"("0001-01-01T00:00:00")", R"("0001-01-01T00:00:00")"},
    {"binary", R"("/w==")", "string", kError, kError},
    {"json", R"("12")", "integer", "12", "12"},
    {"json", "9007199254740993", "double", kError, "9007199254740992"},
    {"json", R"({"a":1})", "string", kError, R"("{\"a\":1}")"},
    {"json", "[1]", "integer", kError, kError},
    {"null", "null", "struct<a: array<date>>", "null", "null"},
    {"struct<A: integer>", R"({"A":1})", "struct<b: date, a: string>", R"({"b":null,"a":"1"})",
     R"({"b":null,"a":"1"})"},
    {"struct<a: integer, b: integer>", R"({"b":1})", "map<string, double>", R"({"b":1})", R"({"b":1})"},
    {"map<string, integer>", R"({"01":2})", "map<integer, string>", R"({"1":"2"})", R"({"1":"2"})"},
};

std::string cast_text(const CastCase& test, CastMode mode) {
  try {
    return json_of(cast(column_from(test.from, fmt::format("[null,{}]", test.value)), type_of(test.to), mode));
  } catch (const BadValue& bad) {
    return fmt::format("error in row {}", bad.row);
  }
}

TEST(Cast, GivesTheValueOrAnError) {
  for (const CastCase& test : kCases) {
    SCOPED_TRACE(fmt::format("{} {} as {}", test.from, test.value, test.to));
    const auto expected = [](const char* value) { return value ? fmt::format("[null,{}]", value) : "error in row 1"; };
    EXPECT_TRUE(can_cast(*type_of(test.from), *type_of(test.to)));
    EXPECT_EQ(cast_text(test, CastMode::exact), expected(test.exact));
    EXPECT_EQ(cast_text(test, CastMode::rounding), expected(test.rounded));
    EXPECT_EQ(cast_text(test, CastMode::or_null), expected(test.rounded ? test.rounded : "null"));
  }
}

TEST(Cast, ErrorNamesRowAndPath) {
  const Column column = column_from("struct<a: array<struct<b: string>>>", R"([{"a":[]},{"a":[{"b":"1"},{"b":"x"}]}])");
  try {
    cast(column, type_of("struct<a: array<struct<b: integer>>>"), CastMode::exact);
    FAIL();
  } catch (const BadValue& bad) {
    EXPECT_EQ(bad.row, 1);
    EXPECT_EQ(bad.path, "a[1].b");
  }
}

TEST(Cast, NeverDropsAField) {
  EXPECT_FALSE(can_cast(*type_of("struct<a: integer, b: integer>"), *type_of("struct<a: integer>")));
}

TEST(Calendar, WritesAndReadsEachDayOfFourCenturies) {
  for (std::int64_t days = -60'000; days < 90'000; ++days) {
    const CivilDate date = civil_from_days(days);
    std::array<char, kLongestScalar> room{};
    const std::string_view text(room.data(), write_date(room.data(), days));
    ASSERT_EQ(text, fmt::format("{:04}-{:02}-{:02}", date.year, date.month, date.day));
    ASSERT_EQ(parse_date(text), days);
  }
}

TEST(Calendar, KnowsTheLengthOfEveryMonth) {
  for (int year = 1896; year <= 2104; ++year) {
    for (unsigned month = 0; month <= 13; ++month) {
      for (const unsigned day : {0, 1, 28, 29, 30, 31, 32, 99}) {
        const std::string text = fmt::format("{}-{:02}-{:02}", year, month, day);
        ASSERT_EQ(parse_date(text), days_from_civil({year, month, day})) << text;
      }
    }
  }
}

TEST(Calendar, RefusesAnyOtherByteInADate) {
  for (std::size_t at = 0; at < 10; ++at) {
    for (int byte = 0; byte < 256; ++byte) {
      std::string text = "2020-01-01";
      const bool fits = text[at] == '-' ? byte == '-' : byte >= '0' && byte <= '9';
      text[at] = static_cast<char>(byte);
      if (!fits) {
        ASSERT_EQ(parse_date(text), std::nullopt) << text;
      }
    }
  }
}

TEST(Calendar, DaysAndDatesAgree) {
  EXPECT_EQ(parse_date("1970-01-02"), 1);
  EXPECT_EQ(parse_date("2000-03-01"), 11017);
  EXPECT_EQ(parse_date("0001-01-01"), -719162);
  for (const char* text : {"1900-02-29", "2020-00-10", "2020-13-01", "2020-1-01", "2020-04-31", "2020-01-00"}) {
    EXPECT_EQ(parse_date(text), std::nullopt) << text;
  }
  for (std::int64_t days = -2'000'000'000; days < 2'000'000'000; days += 999'983) {
    ASSERT_EQ(days_from_civil(civil_from_days(days)), days);
  }
}

}  // namespace
}  // namespace treefold::test
