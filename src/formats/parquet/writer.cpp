// Gathers batches of any size into row groups. Where a group ends depends on the records alone, so a file has the same
// bytes however its records came.
#include <parquet/exception.h>

#include <ranges>

#include "base/errors.h"
#include "formats/arrow/bridge.h"
#include "formats/arrow/status.h"
#include "formats/parquet/encoder.h"
#include "formats/parquet/parquet.h"
#include "values/cast.h"
#include "values/gather.h"

namespace treefold {
namespace {

// A row group ends at this many records, or with the one that takes it past the writer's budget.
constexpr std::size_t kGroupRows = std::size_t{1} << 17;

// Short batches cost more to keep than their values do, so runs of them are joined.
constexpr std::size_t kShortBytesForLeaf = 1024;
constexpr std::size_t kLongestRun = 128;
constexpr std::size_t kMostLeavesInRun = 8192;

class ParquetWriter : public Writer {
 public:
  explicit ParquetWriter(const Writing& writing)
      : writing_(writing),
        type_(storable_type(writing.type)),
        needs_cast_(!same_type(*type_, *writing.type)),
        encoder_(type_, writing.options.find("compression"), writing.context),
        filling_(empty_group()) {}

  [[nodiscard]] bool takes_packed_structs() const override { return !needs_cast_; }
  void begin(OutputStream& output) override { encoder_.begin(output); }

  std::function<void()> prepare(const Batch& batch) override {
    Column records = needs_cast_ ? cast(batch.records, type_, CastMode::exact) : batch.records;
    const std::size_t bytes = value_bytes(records);
    std::vector<LeafPart> parts;
    if (!is_short(bytes) && !fills_group(records.size, bytes)) explained([&] { parts = shred(records); });
    encoder_.help();
    return [this, records = std::move(records), bytes, parts = std::move(parts)]() mutable {
      explained([&] {
        if (fills_group(filling_.rows + records.size, filling_.bytes + bytes)) {
          add_across_groups(records);
        } else {
          add(std::move(records), bytes, std::move(parts));
        }
        encoder_.write_encoded();
      });
    };
  }

  void finish() override {
    explained([&] {
      if (filling_.rows != 0) end_group();
      encoder_.finish();
    });
  }

 private:
  [[nodiscard]] ParquetEncoder::RowGroup empty_group() const {
    return {.leaves = std::vector<std::vector<LeafPart>>(encoder_.leaf_count())};
  }
  [[nodiscard]] bool is_short(std::size_t bytes) const { return bytes < kShortBytesForLeaf * encoder_.leaf_count(); }
  [[nodiscard]] bool fills_group(std::size_t rows, std::size_t bytes) const {
    return rows >= kGroupRows || bytes > writing_.context.writer_budget;
  }

  void add_across_groups(const Column& records) {
    for (std::size_t begin = 0; begin < records.size;) {
      const auto ends = std::views::iota(begin + 1, records.size);
      const std::size_t end = *std::ranges::partition_point(ends, [&](std::size_t row) {
        return !fills_group(filling_.rows + row - begin, filling_.bytes + value_bytes(records, begin, row));
      });
      add(slice(records, begin, end), value_bytes(records, begin, end), {});
      if (fills_group(filling_.rows, filling_.bytes)) end_group();
      begin = end;
    }
  }

  // `parts` are those of the records, if they have been shredded.
  void add(Column records, std::size_t bytes, std::vector<LeafPart> parts) {
    filling_.rows += records.size;
    filling_.bytes += bytes;
    if (!is_short(bytes)) {
      end_short_run();
      add_parts(parts.empty() ? shred(records) : std::move(parts));
      return;
    }
    short_run_.push_back(std::move(records));
    short_bytes_ += bytes;
    if (!is_short(short_bytes_)) {
      end_short_run();
    } else if (short_run_.size() >= std::clamp<std::size_t>(kMostLeavesInRun / encoder_.leaf_count(), 2, kLongestRun)) {
      Column joined = concatenate(std::exchange(short_run_, {}));
      short_run_.push_back(std::move(joined));
    }
  }

  void add_parts(std::vector<LeafPart> parts) {
    for (std::size_t leaf = 0; leaf < parts.size(); ++leaf) filling_.leaves[leaf].push_back(std::move(parts[leaf]));
  }

  void end_short_run() {
    if (!short_run_.empty()) add_parts(shred(concatenate(std::exchange(short_run_, {}))));
    short_bytes_ = 0;
  }

  void end_group() {
    end_short_run();
    encoder_.add(std::exchange(filling_, empty_group()));
  }

  // Runs the step, and names the dataset in its faults.
  void explained(const std::function<void()>& step) const {
    const auto refused = [&](const std::exception& reason) {
      return data_error("unwritable",
                        fmt::format("{} cannot be written as Parquet: {}", writing_.dataset, reason.what()),
                        writing_.span);
    };
    try {
      step();
    } catch (const BadValue& bad) {
      throw refused(bad);
    } catch (const ArrowFailure& failure) {
      throw refused(failure);
    } catch (const parquet::ParquetException& failure) {
      throw refused(failure);
    }
  }

  const Writing& writing_;
  TypePtr type_;
  bool needs_cast_;
  ParquetEncoder encoder_;

  ParquetEncoder::RowGroup filling_;  // its rows and bytes include the short run's
  std::vector<Column> short_run_;
  std::size_t short_bytes_ = 0;
};

}  // namespace

std::unique_ptr<Writer> make_parquet_writer(const Writing& writing) { return std::make_unique<ParquetWriter>(writing); }

}  // namespace treefold
