// JSON text to columns and back, on the paths that depend on lengths and on how many fields are absent.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "values/json/decoder.h"
#include "values/json/encoder.h"

namespace treefold {
namespace {

void expect_round_trip(const TypePtr& type, const std::vector<std::string>& values) {
  ColumnBuilder builder(type);
  const JsonDecoding decoding;
  JsonDecoder decoder(builder, decoding);
  for (const std::string& value : values) decoder.decode_text(value);
  const Column json = encode_json(std::move(builder).finish());
  for (std::size_t row = 0; row < values.size(); ++row) EXPECT_EQ(json.text(row), values[row]);
}

TEST(JsonText, AnEscapeIsKeptAtEveryOffset) {
  std::vector<std::string> values;
  for (const char* escape : {R"(\")", R"(\\)", R"(\n)", R"(\t\r\b\f)", R"(\u0000)", R"(\u001f)", "é", "\x7F", "!#[]"}) {
    for (std::size_t before = 0; before < 70; ++before) {
      for (const std::size_t after : {0, 1, 7, 8, 65})
        values.push_back(fmt::format("\"{0}{1}{2}{1}\"", std::string(before, ' '), escape, std::string(after, 'x')));
    }
  }
  expect_round_trip(plain_type(Kind::string), values);
}

TEST(JsonText, SparseRecordsKeepTheirFieldsAndTheirGaps) {
  constexpr std::size_t kFields = 130;
  std::vector<Field> fields;
  fields.reserve(kFields);
  for (std::size_t i = 0; i < kFields; ++i)
    fields.push_back({fmt::format("f{}", i), plain_type(i % 2 == 0 ? Kind::integer : Kind::string)});
  std::vector<std::string> records{"{}"};
  for (std::size_t row = 0; row < 200; ++row) {
    std::string members;
    for (std::size_t i = 0; i < kFields; ++i) {
      if (row % (i + 1) != 0) continue;
      const std::string value = fmt::format(fmt::runtime(i % 2 == 0 ? "{}" : "\"{}\""), row);
      members += fmt::format(R"({}"f{}":{})", members.empty() ? "" : ",", i, (row + i) % 7 == 0 ? "null" : value);
    }
    records.push_back("{" + members + "}");
  }
  expect_round_trip(struct_type(std::move(fields)), records);
}

TEST(JsonText, NamesThatDifferInOneByteAreToldApartInAnyOrderAndSpelling) {
  std::vector<Field> fields;
  for (std::size_t length = 0; length < 34; ++length) {
    for (const char* end : {"", "a", "b"})
      fields.push_back({std::string(length, 'k') + end, plain_type(Kind::integer)});
  }
  const TypePtr type = struct_type(fields);
  // A step that has no factor in common with the number of fields reaches each of them.
  for (const std::size_t step : {1, 5, 101}) {
    for (const char* member : {R"("{}":{})", R"( "{}" : {} )"}) {
      for (const bool escapes : {false, true}) {
        std::string text;
        for (std::size_t i = 0; i < fields.size(); ++i) {
          const std::size_t field = i * step % fields.size();
          std::string name = fields[field].name;
          if (escapes && name.starts_with('k')) name.replace(0, 1, R"(\u006b)");
          text += (i == 0 ? "{" : ",") + fmt::format(fmt::runtime(member), name, field);
        }
        ColumnBuilder builder(type);
        const JsonDecoding decoding;
        JsonDecoder(builder, decoding).decode_text(text + "}");
        const Column records = std::move(builder).finish();
        for (std::size_t field = 0; field < fields.size(); ++field)
          ASSERT_EQ(records.children[field].at<std::int64_t>(0), field) << text;
      }
    }
  }
}

TEST(JsonText, ASkippedStringHasItsEscapesChecked) {
  for (const char* text : {R"(["\x"])", R"(["a","\n","b\ud800" ])", R"({"a":"\n","b":["c", "\u12"]})"})
    EXPECT_THROW(parse_json(text).skip(), BadJson) << text;
  JsonCursor cursor(R"(["a","\n","b","\\" , "\u00e9"])");
  cursor.skip();
  EXPECT_TRUE(cursor.at_end());
}

}  // namespace
}  // namespace treefold
