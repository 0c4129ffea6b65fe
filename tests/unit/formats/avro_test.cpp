// Avro files made byte by byte, as no writer would make most of them.
#include <fstream>

#include "formats/avro/binary.h"
#include "formats/avro/schema.h"
#include "unit/formats/typed_files.h"

namespace treefold::test {
namespace {

using namespace std::string_literals;

std::string longs(std::initializer_list<std::int64_t> values) {
  Bytes out;
  for (const std::int64_t value : values) write_avro_long(out, value);
  return std::string(view(out));
}

std::string sized(const std::string& bytes) { return longs({std::ssize(bytes)}) + bytes; }

constexpr const char* kSync = "0123456789abcdef";
constexpr std::int64_t kHuge = std::int64_t{1} << 60;

std::string block(std::int64_t rows, const std::string& bytes) { return longs({rows}) + sized(bytes) + kSync; }

class Avro : public TypedFiles {
 protected:
  Avro() : TypedFiles(".avro") {}

  // The records as JSON, or the message.
  std::string outcome(const std::string& schema, const std::string& blocks, const std::string& codec = "null") {
    std::ofstream(path(), std::ios::binary) << "Obj\x01" << longs({2}) << sized("avro.schema") << sized(schema)
                                            << sized("avro.codec") << sized(codec) << longs({0}) << kSync << blocks;
    try {
      return json_of(read().records);
    } catch (const Error& error) {
      EXPECT_EQ(error.fault(), Fault::data);
      const std::string& message = error.diagnostics().front().message;
      const std::size_t colon = message.rfind(": ");
      return colon == std::string::npos ? message : message.substr(colon + 2);
    }
  }
};

TEST_F(Avro, ReadsRunsThatStateTheirSizeAndBlocksWithoutRecords) {
  EXPECT_EQ(outcome(R"({"type":"array","items":"int"})", block(0, "") + block(1, longs({-2, 2, 7, 8, 1, 9, 0}))),
            R"([{"value":[7,8,9]}])");
}

TEST_F(Avro, UnionsOfSeveralTypesAndRecordsWithinThemselvesAreJson) {
  EXPECT_EQ(outcome(R"(["null","long","string",{"type":"int","logicalType":"date"},{"type":"map","values":"null"}])",
                    block(5, longs({0, 1, 5, 2}) + sized("5") + longs({3, 1, 4, 1}) + sized("k") + longs({0}))),
            R"([{"value":null},{"value":5},{"value":"5"},{"value":"1970-01-02"},{"value":{"k":null}}])");
  const std::string list = R"({"fields":[{"name":"next","type":["null","L"]}],"type":"record","name":"a.L"})";
  EXPECT_EQ(outcome(list, block(1, longs({1, 1, 0}))), R"([{"next":{"next":{"next":null}}}])");
  EXPECT_EQ(outcome(list, block(1, std::string(100'000, '\x02'))), "the data may nest 1,000 levels at most");
}

TEST_F(Avro, DecimalsKeepEveryDigit) {
  const auto decimal = [](int precision, int scale) {
    return fmt::format(R"({{"type":"bytes","logicalType":"decimal","precision":{},"scale":{}}})", precision, scale);
  };
  EXPECT_EQ(outcome(decimal(3, 1), block(1, sized(std::string(20, '\xFF') + '\x7F'))), R"([{"value":-12.9}])");
  EXPECT_EQ(outcome(decimal(2, 1), block(1, sized("\x7F"))),
            "'12.7' has more digits than the file's decimal(2,1) allows");
  EXPECT_EQ(outcome(decimal(77, 2), block(1, sized("\xFF"s + std::string(17, '\0')))),
            R"([{"value":"-871122859317602466466238995025326621327.36"}])");
  EXPECT_EQ(outcome(decimal(1, 2), block(1, sized("\x01"))), R"([{"value":"AQ=="}])");
  EXPECT_EQ(outcome(R"({"type":"bytes","logicalType":"big-decimal"})",
                    block(2, sized(sized("\x05") + longs({3})) + sized(sized("\xFB") + longs({-3})))),
            R"([{"value":"0.005"},{"value":"-5E3"}])");
}

TEST_F(Avro, RefusesHugeClaimsBeforeActingOnThem) {
  const std::string nulls = R"({"type":"array","items":"null"})";
  EXPECT_TRUE(outcome(R"("int")", longs({1, kHuge}) + kSync).ends_with("claims 1,152,921,504,606,846,976 bytes"));
  EXPECT_EQ(outcome(R"("null")", block(kHuge, "")), "it claims 1,152,921,504,606,846,976 records");
  EXPECT_EQ(outcome(R"("int")", block(1'000'000'000, "\x02")), "it claims more values than it has bytes");
  EXPECT_EQ(outcome(nulls, block(1, longs({kHuge, 0}))), "it claims over 67 million values that take no bytes");
  EXPECT_EQ(outcome(R"("string")", block(1, longs({kHuge}))), "a value goes on past the end");
  EXPECT_EQ(outcome(R"("int")", block(1, "\xFF\xFF\xFF\xFF\x0F....."), "snappy"),
            "6 bytes of snappy claim to hold 4,294,967,295");

  std::string doubling = R"("null")";
  for (int level = 0; level < 60; ++level) {
    doubling =
        fmt::format(R"({{"type":"record","name":"R{}","fields":[{{"name":"a","type":{}}},{{"name":"b","type":{}}}]}})",
                    level, doubling, level == 0 ? doubling : fmt::format(R"("R{}")", level - 1));
  }
  EXPECT_EQ(outcome(doubling, ""), "its schema has over 500,000 parts");
}

TEST_F(Avro, SaysWhatIsDamaged) {
  EXPECT_EQ(outcome(R"("int")", longs({1, 1, 1}) + "fedcba9876543210"), "its sync marker is wrong");
  EXPECT_EQ(outcome(R"("int")", block(1, longs({1, 2}))), "bytes follow its last record");
  EXPECT_EQ(outcome(R"("int")", block(1, "\x01\x00\x02"s + "CRC!"), "snappy"), "its checksum is wrong");
  EXPECT_EQ(outcome(R"("int")", block(1, "\x01\x05"), "deflate"), "its compressed bytes end too early");
  EXPECT_EQ(outcome(R"(["null","int"])", block(1, longs({2}))),
            "a union or an enum has a choice that its schema lacks");
  EXPECT_EQ(outcome(R"("string")", block(1, sized("a\xFF"))), "the text 'a...' goes on with bytes that are not UTF-8");
  EXPECT_EQ(outcome(R"("Person")", ""), "its schema does not define 'Person'");
  EXPECT_EQ(outcome(R"("int")", "", "xz"), "the Avro codec 'xz' is not supported");
}

TEST_F(Avro, RecordsKeepTheirNames) {
  const auto named = [](const char* name, const char* text) {
    Type type = *type_of(text);
    type.struct_name = name;
    return std::make_shared<const Type>(type);
  };
  const TypePtr type = struct_type({{"Address", type_of("struct<x: date>")},
                                    {"billing", named("Address", "struct<city: string>")},
                                    {"shipping", named("Address", "struct<city: string>")},
                                    {"other", named("Address", "struct<zip: integer>")},
                                    {"odd", named("com.acme.line item", "struct<>")}});
  const std::string schema = avro_schema_of(*type, "string");
  for (const char* part : {R"("name":"string_")", R"(["null","Address"])", R"("name":"com.acme.line_item")"}) {
    EXPECT_NE(schema.find(part), std::string::npos) << part;
  }
  const TypePtr back = AvroSchema(schema).root().type;
  EXPECT_TRUE(same_type(*back, *type));
  for (std::size_t i = 1; i < type->fields.size(); ++i) {
    EXPECT_EQ(back->fields[i].type->struct_name, type->fields[i].type->struct_name);
  }
}

}  // namespace
}  // namespace treefold::test
