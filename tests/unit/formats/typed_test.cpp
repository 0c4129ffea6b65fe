// What all formats that state their types have in common.
#include <fstream>
#include <random>

#include "unit/formats/typed_files.h"

namespace treefold::test {
namespace {

class TypedFormat : public TypedFiles, public testing::WithParamInterface<std::string> {
 protected:
  TypedFormat() : TypedFiles("." + GetParam()) {}
};

INSTANTIATE_TEST_SUITE_P(All, TypedFormat, testing::Values("parquet", "avro", "orc", "arrow", "arrows"),
                         [](const auto& format) { return format.param; });

TEST_P(TypedFormat, EveryTypeReadsBackAsItWasWritten) {
  const std::pair<const char*, const char*> cases[] = {
      {"null", "null"},
      {"boolean", "false"},
      {"decimal(9,2)", "-1.25"},
      {"decimal(18,0)", "-999999999999999999"},
      {"decimal(38,1)", "-1234567890123456789012345.5"},
      {"double", R"("NaN")"},
      {"string(2)", R"("é")"},
      {"binary", R"("/w==")"},
      {"json", R"({"a":[1.0,"x"]})"},
      {"date", R"("0001-01-01")"},
      {"time(9)", R"("23:59:59.999999999")"},
      {"timestamp", R"("9999-12-31T00:00:00")"},
      {"timestamptz(9)", R"("1969-12-31T23:59:59.000000001Z")"},
      {"struct<>", "{}"},
      {"map<null, null>", "{}"},
      {"array<array<struct<>>>", "[[{},null],[],null]"},
      {"map<integer, struct<a: json, b: struct<>, c: null>>", R"({"1":{"a":"x","b":{},"c":null},"2":null})"}};
  for (const auto& [type, value] : cases) {
    const Column records =
        column_from(fmt::format("struct<x: {0}, a: array<struct<y: {0}, z: integer>>>", type),
                    fmt::format(R"([{{"x":{0},"a":[{{"y":{0},"z":1}},null]}},{{"x":null,"a":[]}}])", value));
    write(records, path());
    const Column back = read().records;
    EXPECT_EQ(type_name(*back.type), type_name(*records.type));
    EXPECT_EQ(json_of(back), json_of(records));
  }
}

TEST_P(TypedFormat, KeepsRecordsWithoutColumnsAndColumnsWithoutRecords) {
  write(column_from("struct<>", "[{},{}]"), path());
  EXPECT_EQ(json_of(read().records), "[{},{}]");
  write(numbered(0), path());
  EXPECT_EQ(type_name(*read().records.type), "struct<n: integer, tags: array<string>>");
}

TEST_P(TypedFormat, KeepsInlinedFieldsAndDeepNesting) {
  const Column keys = column_from("map<string, integer>", R"([{"a":1}])");
  write(struct_column(struct_type({{"value", keys.type, true}}), 1, {keys}), path());
  EXPECT_EQ(json_of(read().records), R"([{"a":1}])");

  TypePtr type = plain_type(Kind::integer);
  for (int level = 0; level < 300; ++level) type = array_type(type);
  const std::string deep = R"([{"a":)" + std::string(300, '[') + "1" + std::string(300, ']') + "}]";
  write(column_from(struct_type({{"a", type}}), deep), path());
  EXPECT_EQ(json_of(read().records), deep);
}

TEST_P(TypedFormat, ReadsOnlyWhatIsUsed) {
  const char* type = "struct<a: string, b: array<struct<c: integer, d: string>>, e: array<struct<f: string>>>";
  write(column_from(type, R"([{"a":"x","b":[{"c":1,"d":"y"},null],"e":[null,{"f":"z"}]}])"), path());
  Usage usage;
  usage.use_field(1).use_field(1).use_whole();
  usage.use_field(2);
  const Column records = read("", usage).records;
  expect_well_formed(records);
  EXPECT_FALSE(records.children[0].is_read());
  EXPECT_FALSE(records.children[1].elements().children[0].is_read());
  EXPECT_EQ(json_of(records.children[1].elements().children[1]), R"(["y",null])");
  const Column& outline = records.children[2].elements();
  EXPECT_TRUE(outline.size == 2 && outline.is_missing(0) && !outline.is_missing(1) && !outline.children[0].is_read());
  EXPECT_EQ(read("", Usage()).size(), 1);
}

TEST_P(TypedFormat, FilesOfAGlobMeetInOneType) {
  write(column_from("struct<id: integer, v: string, s: struct<a: integer>>", R"([{"id":1,"v":"1","s":{"a":1}}])"),
        path());
  write(column_from("struct<v: integer, ID: decimal(3,1), s: struct<b: date>>", R"([{"v":1,"ID":2.5,"s":{}}])"),
        path("b"));
  EXPECT_EQ(json_of(read().records),
            R"([{"id":1,"v":"1","s":{"a":1,"b":null}},{"id":2.5,"v":1,"s":{"a":null,"b":null}}])");
  EXPECT_EQ(failure("types: {id: integer}"), "b" + extension_ + ":1:id");
  EXPECT_EQ(failure("types: {s: 'struct<a: integer>'}"), "b" + extension_ + ":0:s.b");
}

TEST_P(TypedFormat, ManyRecordsKeepTheirOrderAndTheirPlaces) {
  const Column records = numbered(40'000);
  write(records, path(), 9000, "compression: zstd");
  const Batch back = read("", Usage::everything(), 100'000);
  EXPECT_TRUE(encode_json(back.records).all_bytes() == encode_json(records).all_bytes());
  EXPECT_EQ(context_.place_of(ordinal_at(back.ordinals, 39'999))->row, 40'000);
  EXPECT_EQ(failure("types: {n: 'decimal(4,0)'}"), "a" + extension_ + ":10001:n");
}

TEST_P(TypedFormat, ACutOffFileIsAnErrorThatNamesIt) {
  write(numbered(1000), path());
  const std::size_t whole = std::filesystem::file_size(path());
  for (const std::size_t size : {whole - 20, whole / 2, std::size_t{30}, std::size_t{3}, std::size_t{0}}) {
    std::filesystem::resize_file(path(), size);
    EXPECT_EQ(failure(), "a" + extension_ + ":0:") << size;
  }
}

// Not every format has checksums, so a changed byte may just be another value.
TEST_P(TypedFormat, AChangedByteIsADataErrorOrGivesSoundColumns) {
  const char* type = "struct<a: array<struct<s: string, d: decimal(20,2)>>, m: map<string, double>, t: timestamp>";
  const char* rows = R"([{"a":[{"s":"é","d":1.5},null],"m":{"k":1},"t":"2020-01-01T00:00:00"},{"a":[]},{}])";
  write(column_from(type, rows), path(), 1000, "compression: none");
  const std::string whole(std::istreambuf_iterator<char>(std::ifstream(path(), std::ios::binary).rdbuf()), {});
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the same files every time
  for (int round = 0; round < 200; ++round) {
    std::string bytes = whole;
    bytes[random() % bytes.size()] = static_cast<char>(random());
    std::ofstream(path(), std::ios::binary) << bytes;
    try {
      expect_well_formed(read().records);
    } catch (const Error& error) {
      EXPECT_EQ(error.fault(), Fault::data) << error.what();
    }
  }
}

}  // namespace
}  // namespace treefold::test
