#include "formats/parquet/encoder.h"

#include <arrow/io/memory.h>
#include <arrow/memory_pool.h>
#include <parquet/arrow/writer.h>
#include <parquet/file_writer.h>

#include <future>

#include "base/parallel.h"
#include "formats/arrow/bridge.h"
#include "formats/arrow/status.h"
#include "formats/parquet/column_chunk.h"

namespace treefold {
namespace {

constexpr std::string_view kMagic = "PAR1";

// Less is encoded sooner than a thread starts.
constexpr std::size_t kBytesForThread = 64 << 10;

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

// The footer of a file without rows has the schema, in Parquet's terms and in Arrow's.
std::shared_ptr<parquet::FileMetaData> empty_footer_of(const Type& records,
                                                       const std::shared_ptr<parquet::WriterProperties>& properties) {
  const auto writer = unwrap(
      parquet::arrow::FileWriter::Open(*to_arrow_schema(records), arrow::system_memory_pool(), memory_sink(),
                                       properties, parquet::ArrowWriterProperties::Builder().store_schema()->build()));
  check(writer->Close());
  return writer->metadata();
}

struct UnwrittenGroup {
  std::size_t rows = 0;
  std::size_t bytes = 0;
  std::vector<std::future<EncodedChunk>> chunks;

  [[nodiscard]] bool is_encoded() const {
    return std::all_of(chunks.rbegin(), chunks.rend(), [](const auto& chunk) {
      return chunk.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    });
  }
};

}  // namespace

struct ParquetEncoder::State {
  const Context& context;
  std::vector<TypePtr> leaf_types;
  std::shared_ptr<parquet::WriterProperties> properties;
  std::shared_ptr<parquet::FileMetaData> empty_footer;
  std::unique_ptr<parquet::FileMetaDataBuilder> footer;
  OutputStream* output = nullptr;
  std::int64_t position = 0;

  std::deque<UnwrittenGroup> unwritten;
  std::size_t unwritten_bytes = 0;
  std::mutex mutex;  // for `waiting`
  std::deque<std::packaged_task<EncodedChunk()>> waiting;

  void emit(std::string_view bytes) {
    output->write(bytes);
    position += std::ssize(bytes);
  }

  void help() {
    for (std::unique_lock lock(mutex); !waiting.empty(); lock.lock()) {
      auto encode = std::move(waiting.front());
      waiting.pop_front();
      lock.unlock();
      encode();
    }
  }

  void write_oldest() {
    if (!unwritten.front().is_encoded()) {
      const std::size_t threads =
          std::min({context.threads, unwritten.size() * leaf_types.size(), 1 + (unwritten_bytes / kBytesForThread)});
      parallel_for(threads, threads, [&](std::size_t) { help(); });
    }
    UnwrittenGroup oldest = std::move(unwritten.front());
    unwritten.pop_front();
    unwritten_bytes -= oldest.bytes;
    parquet::RowGroupMetaDataBuilder& group = *footer->AppendRowGroup();
    group.set_num_rows(static_cast<std::int64_t>(oldest.rows));
    std::int64_t uncompressed = 0;
    for (std::future<EncodedChunk>& encoding : oldest.chunks) {
      const EncodedChunk chunk = encoding.get();
      chunk.describe(position, *group.NextColumnChunk());
      if (!chunk.dictionary_page.empty()) emit(view(chunk.dictionary_page));
      emit(view(chunk.data_pages));
      uncompressed += chunk.uncompressed_bytes;
    }
    group.Finish(uncompressed);
  }
};

ParquetEncoder::ParquetEncoder(const TypePtr& records, const Yaml* compression, const Context& context)
    : state_(std::make_unique<State>(context, leaf_types(records))) {
  state_->properties = parquet::WriterProperties::Builder()
                           .compression(codec_of(compression))
                           ->enable_store_decimal_as_integer()
                           ->memory_pool(arrow::system_memory_pool())
                           ->disable_write_page_index()
                           ->build();
  state_->empty_footer = empty_footer_of(*records, state_->properties);
}

ParquetEncoder::~ParquetEncoder() = default;

std::size_t ParquetEncoder::leaf_count() const { return state_->leaf_types.size(); }

void ParquetEncoder::begin(OutputStream& output) {
  state_->footer = parquet::FileMetaDataBuilder::Make(state_->empty_footer->schema(), state_->properties);
  state_->output = &output;
  state_->position = 0;
  state_->emit(kMagic);
}

void ParquetEncoder::add(RowGroup group) {
  State& state = *state_;
  while (!state.unwritten.empty() && state.unwritten_bytes + group.bytes > state.context.writer_budget) {
    state.write_oldest();
  }
  UnwrittenGroup& added = state.unwritten.emplace_back(group.rows, group.bytes);
  state.unwritten_bytes += group.bytes;
  const std::scoped_lock lock(state.mutex);
  for (std::size_t leaf = 0; leaf < group.leaves.size(); ++leaf) {
    auto encode = [&state, leaf, parts = std::move(group.leaves[leaf])]() mutable {
      // The task lives on with its result, and its parts need not.
      return encode_chunk(std::exchange(parts, {}), *state.leaf_types[leaf],
                          *state.empty_footer->schema()->Column(static_cast<int>(leaf)), state.properties);
    };
    added.chunks.push_back(state.waiting.emplace_back(std::move(encode)).get_future());
  }
}

void ParquetEncoder::help() { state_->help(); }

void ParquetEncoder::write_encoded() {
  while (!state_->unwritten.empty() && state_->unwritten.front().is_encoded()) state_->write_oldest();
}

void ParquetEncoder::finish() {
  while (!state_->unwritten.empty()) state_->write_oldest();
  const auto sink = memory_sink();
  parquet::WriteFileMetaData(*state_->footer->Finish(state_->empty_footer->key_value_metadata()), sink.get());
  state_->emit(std::string_view(*unwrap(sink->Finish())));
}

}  // namespace treefold
