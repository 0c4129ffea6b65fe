#include "formats/parquet/encoder.h"

#include <arrow/array/array_base.h>
#include <arrow/chunked_array.h>
#include <arrow/io/memory.h>
#include <arrow/memory_pool.h>
#include <parquet/arrow/writer.h>
#include <parquet/file_writer.h>
#include <parquet/size_statistics.h>
#include <parquet/statistics.h>

#include "base/parallel.h"
#include "formats/arrow/bridge.h"
#include "formats/arrow/status.h"

namespace treefold {
namespace {

constexpr std::string_view kMagic = "PAR1";

// A leaf whose dictionary outgrows this has too many distinct values to gain from one, and goes on without.
constexpr std::int64_t kDictionaryBytes = 64 << 10;

parquet::Compression::type codec_of(const Yaml* compression) {
  static const std::vector<std::string> names = {"snappy", "none", "gzip", "zstd", "lz4", "brotli"};
  constexpr std::array kCodecs = {parquet::Compression::SNAPPY, parquet::Compression::UNCOMPRESSED,
                                  parquet::Compression::GZIP,   parquet::Compression::ZSTD,
                                  parquet::Compression::LZ4,    parquet::Compression::BROTLI};
  return kCodecs.at(compression != nullptr ? compression->as_choice(names) : 0);
}

std::shared_ptr<arrow::io::BufferOutputStream> memory_sink() {
  return unwrap(arrow::io::BufferOutputStream::Create(/*initial_capacity=*/4096, arrow::system_memory_pool()));
}

struct SmallFile {
  std::shared_ptr<arrow::Buffer> bytes;
  std::shared_ptr<parquet::FileMetaData> metadata;
};

// `column` is the one field of the schema, or null for a file without rows.
SmallFile encode(const arrow::Schema& schema, const std::shared_ptr<arrow::ChunkedArray>& column,
                 const std::shared_ptr<parquet::WriterProperties>& properties,
                 const std::shared_ptr<parquet::ArrowWriterProperties>& arrow_properties) {
  const auto sink = memory_sink();
  const auto writer =
      unwrap(parquet::arrow::FileWriter::Open(schema, arrow::system_memory_pool(), sink, properties, arrow_properties));
  if (column) {
    check(writer->NewRowGroup());
    check(writer->WriteColumnChunk(column));
  }
  check(writer->Close());
  return {unwrap(sink->Finish()), writer->metadata()};
}

// Describes in `to` the same pages, `shift` bytes further on in the file.
void copy_shifted(const parquet::ColumnChunkMetaData& from, std::int64_t shift,
                  parquet::ColumnChunkMetaDataBuilder& to) {
  if (const auto statistics = from.encoded_statistics()) to.SetStatistics(*statistics);
  if (const auto sizes = from.size_statistics()) to.SetSizeStatistics(*sizes);
  std::map<parquet::Encoding::type, std::int32_t> dictionary_pages;
  std::map<parquet::Encoding::type, std::int32_t> data_pages;
  for (const auto& [page_type, encoding, count] : from.encoding_stats()) {
    (page_type == parquet::PageType::DICTIONARY_PAGE ? dictionary_pages : data_pages)[encoding] = count;
  }
  const bool has_dictionary = from.has_dictionary_page();
  to.Finish(from.num_values(), has_dictionary ? from.dictionary_page_offset() + shift : 0, /*index_page_offset=*/-1,
            from.data_page_offset() + shift, from.total_compressed_size(), from.total_uncompressed_size(),
            has_dictionary, has_dictionary && data_pages.contains(parquet::Encoding::PLAIN), dictionary_pages,
            data_pages);
}

TypePtr holding_only(const Type& parent, std::size_t child, const TypePtr& type) {
  if (parent.kind == Kind::array) return array_type(type);
  return struct_type({{parent.fields[child].name, type}});
}

}  // namespace

std::vector<Column> split_leaves(const Column& records) {
  if (records.children.empty() || records.type->kind == Kind::map) return {records};
  std::vector<Column> leaves;
  for (std::size_t i = 0; i < records.children.size(); ++i) {
    for (Column& leaf : split_leaves(records.children[i])) {
      leaves.push_back({.type = holding_only(*records.type, i, leaf.type),
                        .size = records.size,
                        .states = records.states,
                        .offsets = records.offsets});
      leaves.back().children.push_back(std::move(leaf));
    }
  }
  return leaves;
}

struct ParquetEncoder::State {
  std::shared_ptr<parquet::WriterProperties> properties;
  std::vector<std::shared_ptr<arrow::Schema>> leaf_schemas;
  std::shared_ptr<parquet::FileMetaData> empty_footer;
  std::unique_ptr<parquet::FileMetaDataBuilder> footer;
  OutputStream* output = nullptr;
  std::int64_t position = 0;

  void emit(std::string_view bytes) {
    output->write(bytes);
    position += std::ssize(bytes);
  }

  [[nodiscard]] SmallFile encode_leaf(std::size_t leaf, const std::vector<Column>& parts) const {
    const auto& schema = leaf_schemas[leaf];
    arrow::ArrayVector arrays;
    for (const Column& part : parts) {
      const bool has_no_field = part.children.empty();
      arrays.push_back(
          to_arrow(has_no_field ? missing_column(plain_type(Kind::null), part.size) : part.children.front(),
                   schema->field(0)->type()));
    }
    return encode(*schema, std::make_shared<arrow::ChunkedArray>(std::move(arrays)), properties,
                  parquet::default_arrow_writer_properties());
  }

  void emit_row_group(std::span<SmallFile> leaves) {
    parquet::RowGroupMetaDataBuilder& group = *footer->AppendRowGroup();
    group.set_num_rows(leaves.front().metadata->num_rows());
    std::int64_t uncompressed = 0;
    for (const SmallFile& leaf : leaves) {
      const auto stored = leaf.metadata->RowGroup(0);
      const std::int64_t shift = position - std::ssize(kMagic);
      std::size_t bytes = 0;
      for (int i = 0; i < stored->num_columns(); ++i) {
        const auto chunk = stored->ColumnChunk(i);
        copy_shifted(*chunk, shift, *group.NextColumnChunk());
        bytes += static_cast<std::size_t>(chunk->total_compressed_size());
        uncompressed += chunk->total_uncompressed_size();
      }
      emit(std::string_view(*leaf.bytes).substr(kMagic.size(), bytes));
    }
    group.Finish(uncompressed);
  }
};

ParquetEncoder::ParquetEncoder(const TypePtr& records, const Yaml* compression) : state_(std::make_unique<State>()) {
  state_->properties = parquet::WriterProperties::Builder()
                           .compression(codec_of(compression))
                           ->enable_store_decimal_as_integer()
                           ->dictionary_pagesize_limit(kDictionaryBytes)
                           ->memory_pool(arrow::system_memory_pool())
                           ->enable_page_checksum()
                           ->disable_write_page_index()
                           ->build();
  for (const Column& leaf : split_leaves(missing_column(records, 0))) {
    state_->leaf_schemas.push_back(to_arrow_schema(*leaf.type));
  }
  state_->empty_footer = encode(*to_arrow_schema(*records), nullptr, state_->properties,
                                parquet::ArrowWriterProperties::Builder().store_schema()->build())
                             .metadata;
}

ParquetEncoder::~ParquetEncoder() = default;

std::size_t ParquetEncoder::leaf_count() const { return state_->leaf_schemas.size(); }

void ParquetEncoder::begin(OutputStream& output) {
  state_->footer = parquet::FileMetaDataBuilder::Make(state_->empty_footer->schema(), state_->properties);
  state_->output = &output;
  state_->position = 0;
  state_->emit(kMagic);
}

void ParquetEncoder::write(std::vector<RowGroup> groups, std::size_t threads) {
  const std::size_t leaves = leaf_count();
  std::vector<SmallFile> files(groups.size() * leaves);
  parallel_for(threads, files.size(), [&](std::size_t i) {
    files[i] = state_->encode_leaf(i % leaves, std::exchange(groups[i / leaves][i % leaves], {}));
  });
  for (std::size_t first = 0; first < files.size(); first += leaves) {
    state_->emit_row_group(std::span(files).subspan(first, leaves));
  }
}

void ParquetEncoder::finish() {
  const auto sink = memory_sink();
  parquet::WriteFileMetaData(*state_->footer->Finish(state_->empty_footer->key_value_metadata()), sink.get());
  state_->emit(std::string_view(*unwrap(sink->Finish())));
}

}  // namespace treefold
