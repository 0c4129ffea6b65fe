// Parquet through Source and Target, with libparquet as the writer of other programs' files.
#include <arrow/io/file.h>
#include <arrow/json/from_string.h>
#include <arrow/table.h>
#include <parquet/arrow/writer.h>
#include <parquet/file_reader.h>
#include <parquet/statistics.h>

#include <filesystem>
#include <fstream>

#include "formats/arrow/status.h"
#include "unit/formats/typed_files.h"

namespace treefold::test {
namespace {

class Parquet : public TypedFiles {
 protected:
  Parquet() : TypedFiles(".parquet") {}

  // With INT96 timestamps, as Spark writes them.
  void write_foreign(const arrow::FieldVector& fields, const char* rows) {
    const auto array = unwrap(arrow::json::ArrayFromJSONString(arrow::struct_(fields), rows));
    const auto table = unwrap(arrow::Table::FromChunkedStructArray(std::make_shared<arrow::ChunkedArray>(array)));
    check(parquet::arrow::WriteTable(
        *table, arrow::default_memory_pool(), unwrap(arrow::io::FileOutputStream::Open(path())), 2,
        parquet::default_writer_properties(),
        parquet::ArrowWriterProperties::Builder().enable_deprecated_int96_timestamps()->build()));
  }
};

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
