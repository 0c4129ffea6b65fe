// Cuts a file's row groups into pieces.
#include <parquet/metadata.h>

#include <future>

#include "formats/parquet/parquet.h"
#include "formats/parquet/row_group.h"
#include "formats/parquet/statistics.h"
#include "formats/typed/typed_reader.h"
#include "values/gather.h"

namespace treefold {
namespace {

constexpr std::size_t kMostOpenRowGroups = 8;

// What is fetched ahead of each row group. It grows, so that a sample fetches little more than it reads.
constexpr std::uint64_t kFirstPrefetchBytes = 8 << 20;
constexpr std::uint64_t kMostPrefetchBytes = 128 << 20;
constexpr std::size_t kMemoryForPrefetch = 8;  // all of it stays within one part in so many

class ParquetPieces final : public TypedFile {
 public:
  ParquetPieces(std::unique_ptr<const ParquetFile> file, std::size_t threads)
      : selection_(std::make_shared<LeafSelection>(std::move(file))), threads_(threads) {}

  [[nodiscard]] const TypePtr& type() const override { return selection_->file->type(); }

  void select(Usage usage) override {
    selection_->fields = selection_->file->select(usage);
    const parquet::FileMetaData& metadata = selection_->file->metadata();
    for (int group = 0; group < metadata.num_row_groups(); ++group) {
      const std::int64_t rows = metadata.RowGroup(group)->num_rows();
      if (rows < 0) throw DamagedFile("a row group has a negative number of rows");
      rows_ += static_cast<std::uint64_t>(rows);
    }
  }

  void skip_unless(const Predicate& filter) override { filter_ = filter; }

  std::optional<Piece> next(std::size_t bytes) override {
    if (chunk_offset_ == chunk_rows_ && (!group_ || row_ == group_->end_row())) {
      const std::uint64_t first = start_row_group() ? group_->first_row() : rows_;
      const std::size_t skipped = first - std::exchange(row_, first);
      if (skipped > 0) return Piece{skipped, static_cast<double>(row_) / static_cast<double>(rows_)};
      if (row_ == rows_) return std::nullopt;
    }
    if (chunk_offset_ == chunk_rows_) start_chunk();
    // Equal parts of up to twice the size that is wanted, since cutting a chunk costs a copy.
    const std::size_t left = chunk_rows_ - chunk_offset_;
    const std::size_t wanted = std::max<std::size_t>(1, bytes / group_->row_bytes());
    const std::size_t rows = left / (1 + ((left - 1) / (2 * wanted)));
    const std::size_t offset = std::exchange(chunk_offset_, chunk_offset_ + rows);
    row_ += rows;
    auto decode = [chunk = chunk_, group = group_, later = later_, offset, rows] {
      // The chunk's first piece is most likely decoding it now.
      for (bool helps = offset != 0; helps && chunk.wait_for(std::chrono::seconds(0)) != std::future_status::ready;) {
        helps = group->help(later);
      }
      return slice(chunk.get(), offset, offset + rows);
    };
    return Piece{rows, static_cast<double>(row_) / static_cast<double>(rows_), std::move(decode)};
  }

 private:
  // Finds the next `count` row groups that the filter leaves.
  void choose_groups(std::size_t count) {
    const ParquetFile& file = *selection_->file;
    while (chosen_.size() + later_.size() < count && seen_groups_ < file.metadata().num_row_groups()) {
      const int index = seen_groups_++;
      const auto rows = static_cast<std::uint64_t>(file.metadata().RowGroup(index)->num_rows());
      if (rows > 0 && may_hold_in(filter_, file, index)) {
        const std::uint64_t budget =
            std::min<std::uint64_t>(prefetch_bytes_, memory_limit() / kMemoryForPrefetch / (count + 1));
        chosen_.push_back({index, seen_rows_, file.prefetch(index, selection_->fields, budget)});
      }
      seen_rows_ += rows;
    }
  }

  bool start_row_group() {
    const std::size_t wanted = std::min(threads_, kMostOpenRowGroups);
    // Opening a group may read from it, so one more is fetched than are open.
    choose_groups(wanted + 1);
    for (; later_.size() < wanted && !chosen_.empty(); chosen_.pop_front()) {
      later_.push_back(std::make_shared<RowGroupDecoder>(selection_, std::move(chosen_.front())));
    }
    prefetch_bytes_ = std::min(4 * prefetch_bytes_, kMostPrefetchBytes);
    group_ = nullptr;
    if (later_.empty()) return false;
    group_ = later_.front();
    later_.pop_front();
    next_chunk_ = 0;
    return true;
  }

  void start_chunk() {
    chunk_offset_ = 0;
    chunk_rows_ = group_->rows_in(next_chunk_);
    // The first of the chunk's pieces to run decodes it.
    chunk_ = std::async(std::launch::deferred,
                        [group = group_, later = later_, chunk = next_chunk_++] { return group->take(chunk, later); });
  }

  std::shared_ptr<LeafSelection> selection_;
  std::size_t threads_;
  std::uint64_t rows_ = 0;
  std::uint64_t row_ = 0;

  Predicate filter_;
  int seen_groups_ = 0;
  std::uint64_t seen_rows_ = 0;  // in those
  std::uint64_t prefetch_bytes_ = kFirstPrefetchBytes;
  std::deque<ChosenGroup> chosen_;  // and not yet open
  std::shared_ptr<RowGroupDecoder> group_;
  RowGroupDecoder::Queue later_;

  std::size_t next_chunk_ = 0;
  std::shared_future<Column> chunk_;
  std::size_t chunk_rows_ = 0;
  std::size_t chunk_offset_ = 0;
};

}  // namespace

std::unique_ptr<Reader> make_parquet_reader(Reading& reading) {
  const auto nanosecond_leaves = std::make_shared<std::vector<std::optional<std::set<int>>>>(reading.files.size());
  return make_typed_reader(reading, kParquetName, [&reading, nanosecond_leaves](std::size_t file) {
    auto opened = std::make_unique<ParquetFile>(reading.files[file], reading.context, (*nanosecond_leaves)[file]);
    LogicalType logical = opened->logical_type();
    return with_logical_types(std::make_unique<ParquetPieces>(std::move(opened), reading.context.threads),
                              std::move(logical));
  });
}

}  // namespace treefold
