// Parquet through Source and Target, with libparquet as the writer of other programs' files.
#include <arrow/io/file.h>
#include <arrow/json/from_string.h>
#include <arrow/table.h>
#include <parquet/arrow/writer.h>
#include <parquet/file_reader.h>
#include <parquet/statistics.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <numeric>

#include "base/parallel.h"
#include "formats/arrow/status.h"
#include "formats/source.h"
#include "formats/target.h"
#include "unit/values/columns.h"
#include "values/gather.h"

namespace treefold::test {
namespace {

class Parquet : public testing::Test {
 protected:
  Parquet() {
    context_.threads = 3;
    std::filesystem::create_directories(folder_);
  }
  ~Parquet() override { std::filesystem::remove_all(folder_); }

  [[nodiscard]] std::string path(std::string_view name = "a.parquet") const { return folder_ / name; }

  void write(const Column& records, const std::string& file, std::size_t batch_rows = 1000, const char* options = "") {
    Commit commit;
    const auto target =
        make_target({.dataset = "D", .path = {file}, .options = parse_yaml("m", options)}, records.type, context_);
    target->open(commit);
    for (std::size_t row = 0; row < records.size; row += batch_rows) {
      const Column part = slice(records, row, std::min(row + batch_rows, records.size));
      target->prepare({part, missing_column(plain_type(Kind::integer), part.size)}, 0)();
    }
    target->finish();
    commit.publish();
  }

  // With INT96 timestamps, as Spark writes them.
  void write_foreign(const arrow::FieldVector& fields, const char* rows) {
    const auto array = unwrap(arrow::json::ArrayFromJSONString(arrow::struct_(fields), rows));
    const auto table = unwrap(arrow::Table::FromChunkedStructArray(std::make_shared<arrow::ChunkedArray>(array)));
    check(parquet::arrow::WriteTable(
        *table, arrow::default_memory_pool(), unwrap(arrow::io::FileOutputStream::Open(path())), 2,
        parquet::default_writer_properties(),
        parquet::ArrowWriterProperties::Builder().enable_deprecated_int96_timestamps()->build()));
  }

  Batch read(const char* options = "", const Usage& usage = Usage::everything(), std::size_t bytes = 1 << 20) {
    Source source({.name = "S", .paths = {{path("*.parquet")}}, .options = parse_yaml("m", options)}, context_);
    std::vector<Scan::Morsel> morsels;
    const TypePtr type = source.type();
    const auto scan = source.scan(usage);
    while (auto morsel = scan->next(bytes)) morsels.push_back(std::move(morsel));
    if (morsels.empty()) return {missing_column(type, 0)};
    std::vector<Column> records(morsels.size());
    std::vector<Column> ordinals(morsels.size());
    parallel_for(context_.threads, morsels.size(), [&](std::size_t i) {
      Batch batch = morsels[i]();
      records[i] = std::move(batch.records);
      ordinals[i] = std::move(batch.ordinals);
    });
    return {concatenate(std::move(records)), concatenate(std::move(ordinals))};
  }

  std::string failure(const char* options = "") {
    try {
      read(options);
    } catch (const Error& error) {
      EXPECT_EQ(error.fault(), Fault::data);
      const DataPlace place = error.diagnostics().front().place.value();
      return fmt::format("{}:{}:{}", std::filesystem::path(place.file).filename().string(), place.row, place.path);
    }
    return "none";
  }

  Context context_;

 private:
  std::filesystem::path folder_ = testing::TempDir() + fmt::format("treefold-parquet-{}", getpid());
};

Column numbered(std::size_t rows) {
  Vec<std::int64_t> numbers(rows);
  std::iota(numbers.begin(), numbers.end(), 0);
  const Column tags = column_from("array<string>", R"([["a","b"],null,[]])");
  Rows cycle(rows);
  for (std::size_t row = 0; row < rows; ++row) cycle[row] = row % tags.size;
  return struct_column(type_of("struct<n: integer, tags: array<string>>"), rows,
                       {flat_column(plain_type(Kind::integer), std::move(numbers)), gather(tags, cycle)});
}

TEST_F(Parquet, EveryTypeReadsBackAsItWasWritten) {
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

TEST_F(Parquet, KeepsRecordsWithoutColumnsAndColumnsWithoutRecords) {
  write(column_from("struct<>", "[{},{}]"), path());
  EXPECT_EQ(json_of(read().records), "[{},{}]");
  write(numbered(0), path());
  EXPECT_EQ(type_name(*read().records.type), "struct<n: integer, tags: array<string>>");
}

TEST_F(Parquet, KeepsInlinedFieldsAndDeepNesting) {
  const Column keys = column_from("map<string, integer>", R"([{"a":1}])");
  write(struct_column(struct_type({{"value", keys.type, true}}), 1, {keys}), path());
  EXPECT_EQ(json_of(read().records), R"([{"a":1}])");

  TypePtr type = plain_type(Kind::integer);
  for (int level = 0; level < 300; ++level) type = array_type(type);
  const std::string deep = R"([{"a":)" + std::string(300, '[') + "1" + std::string(300, ']') + "}]";
  write(column_from(struct_type({{"a", type}}), deep), path());
  EXPECT_EQ(json_of(read().records), deep);
}

TEST_F(Parquet, RowGroupsHaveOneSizeWhateverTheBatches) {
  const Column records = numbered(300'000);
  for (const std::size_t batch_rows : {100, 300'000}) {
    write(records, path(), batch_rows, "compression: zstd");
    const auto metadata = parquet::ParquetFileReader::OpenFile(path())->metadata();
    EXPECT_LE(metadata->num_row_groups(), 3);
    const auto chunk = metadata->RowGroup(1)->ColumnChunk(0);
    EXPECT_EQ(chunk->compression(), parquet::Compression::ZSTD);
    EXPECT_EQ(static_cast<parquet::Int64Statistics&>(*chunk->statistics()).min(), metadata->RowGroup(0)->num_rows());

    const Batch back = read("", Usage::everything(), batch_rows * 100);
    EXPECT_TRUE(encode_json(back.records).all_bytes() == encode_json(records).all_bytes());
    EXPECT_EQ(context_.place_of(ordinal_at(back.ordinals, 299'999))->row, 300'000);
  }
}

TEST_F(Parquet, ReadsOnlyWhatIsUsed) {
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

TEST_F(Parquet, FilesOfAGlobMeetInOneType) {
  write(column_from("struct<id: integer, v: string, s: struct<a: integer>>", R"([{"id":1,"v":"1","s":{"a":1}}])"),
        path());
  write(column_from("struct<v: integer, ID: decimal(3,1), s: struct<b: date>>", R"([{"v":1,"ID":2.5,"s":{}}])"),
        path("b.parquet"));
  EXPECT_EQ(json_of(read().records),
            R"([{"id":1,"v":"1","s":{"a":1,"b":null}},{"id":2.5,"v":1,"s":{"a":null,"b":null}}])");
  EXPECT_EQ(failure("types: {id: integer}"), "b.parquet:1:id");
  EXPECT_EQ(failure("types: {s: 'struct<a: integer>'}"), "b.parquet:0:s.b");
}

TEST_F(Parquet, Int96TakesTheUnitThatHoldsItsValues) {
  const auto nanos = arrow::timestamp(arrow::TimeUnit::NANO);
  write_foreign(
      {arrow::field("far", arrow::timestamp(arrow::TimeUnit::SECOND)), arrow::field("fine", arrow::list(nanos))},
      R"([["9999-12-31",[0,null]], [null,null], ["0001-01-01",[-1]]])");
  EXPECT_EQ(json_of(read().records),
            R"([{"far":"9999-12-31T00:00:00","fine":["1970-01-01T00:00:00",null]},{"far":null,"fine":null},)"
            R"({"far":"0001-01-01T00:00:00","fine":["1969-12-31T23:59:59.999999999"]}])");
}

TEST_F(Parquet, FixedSizeListMayBeNull) {
  write_foreign({arrow::field("a", arrow::fixed_size_list(arrow::float32(), 2))}, "[[null], [[0.1,2]]]");
  EXPECT_EQ(json_of(read().records), R"([{"a":null},{"a":[0.1,2]}])");
}

TEST_F(Parquet, DamageIsAnErrorThatNamesTheFile) {
  write(numbered(1000), path());
  std::fstream(path(), std::ios::in | std::ios::out | std::ios::binary).seekp(200).put('\x55');
  EXPECT_EQ(failure(), "a.parquet:0:");
  for (const std::size_t size : {1000, 3, 0}) {
    std::filesystem::resize_file(path(), size);
    EXPECT_EQ(failure(), "a.parquet:0:");
  }
}

}  // namespace
}  // namespace treefold::test
