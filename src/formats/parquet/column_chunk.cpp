// A data page is its repetition levels, its definition levels, and either its values or their indices in the chunk's
// dictionary. libparquet compresses it, and adds the header with the checksum.
#include "formats/parquet/column_chunk.h"

#include <arrow/io/interfaces.h>
#include <parquet/column_page.h>
#include <parquet/column_writer.h>

#include "base/byte_masks.h"
#include "base/errors.h"
#include "formats/parquet/dictionary.h"
#include "formats/parquet/plain_encoding.h"
#include "formats/parquet/runs.h"

namespace treefold {
namespace {

using parquet::Encoding;

// A page ends at the first of these. A leaf outside any list has a slot for each row.
constexpr std::size_t kPageRows = 20'000;
constexpr std::size_t kPageSlots = 1 << 16;
constexpr std::size_t kPageTextBytes = 1 << 20;

// A dictionary grows past the first size only while nearly all values repeat, and never much past the second.
constexpr std::size_t kSmallDictionaryBytes = 64 << 10;
constexpr std::size_t kLargeDictionaryBytes = 1 << 20;

class BytesSink final : public arrow::io::OutputStream {
 public:
  using OutputStream::Write;
  arrow::Status Write(const void* data, std::int64_t size) override {
    bytes_.append({static_cast<const char*>(data), static_cast<std::size_t>(size)});
    return arrow::Status::OK();
  }
  arrow::Result<std::int64_t> Tell() const override { return std::ssize(bytes_); }
  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }

  Bytes take() { return std::move(bytes_); }

 private:
  Bytes bytes_;
};

std::size_t count_level(std::span<const Level> levels, Level level) {
  return count_byte({reinterpret_cast<const char*>(levels.data()), levels.size()}, static_cast<char>(level));
}

// The levels of all parts. One without any has `usual` in each slot.
Vec<Level> joined_levels(std::span<const LeafPart> parts, Buffer LeafPart::* levels, Level usual, Level highest) {
  std::size_t slots = 0;
  for (const LeafPart& part : parts) slots += part.slots;
  Vec<Level> joined(slots);
  Level* to = joined.data();
  for (const LeafPart& part : parts) {
    const auto* from = (part.*levels).as<Level>();
    to = from == nullptr
             ? std::fill_n(to, part.slots, usual)
             : std::transform(from, from + part.slots, to, [highest](Level level) { return std::min(level, highest); });
  }
  return joined;
}

std::vector<std::int64_t> histogram_of(std::span<const Level> levels, Level highest) {
  if (highest == 0) return {};
  std::vector<std::int64_t> counts(highest + 1);
  counts[0] = std::ssize(levels);
  for (Level level = highest; level > 0 && counts[0] > 0; --level) {
    counts[level] = static_cast<std::int64_t>(count_level(levels, level));
    counts[0] -= counts[level];
  }
  return counts;
}

void append_levels(std::span<const Level> levels, Level highest, Bytes& page) {
  const std::size_t start = page.size();
  std::uint32_t length = 0;
  page.extend(sizeof length);
  append_runs(levels, std::bit_width(highest), page);
  length = static_cast<std::uint32_t>(page.size() - start - sizeof length);
  std::memcpy(&page[start], &length, sizeof length);
}

std::size_t stored_width(const parquet::ColumnDescriptor& leaf) {
  if (leaf.physical_type() == parquet::Type::BYTE_ARRAY) return sizeof(std::uint32_t);
  if (leaf.physical_type() == parquet::Type::FIXED_LEN_BYTE_ARRAY) return leaf.type_length();
  return parquet::GetTypeByteSize(leaf.physical_type());
}

std::shared_ptr<arrow::Buffer> page_buffer(const Bytes& page) {
  // Compression may add a sixth, and a header has 31 bits for the size.
  if (page.size() > std::size_t{7} << 28U) throw BadValue("a value has more than 1.75 GiB");
  return std::make_shared<arrow::Buffer>(view(page));
}

// The values of consecutive parts, from the first that has not been taken.
template <class T>
class ValueQueue {
 public:
  explicit ValueQueue(std::span<const LeafPart> parts) : parts_(parts) {}

  // How many texts it takes to pass `bytes`, or more than there are.
  [[nodiscard]] std::size_t count_past(std::size_t bytes) const {
    std::size_t count = 0;
    std::size_t first = taken_;
    for (const LeafPart& part : parts_) {
      if (part.count == 0) continue;
      const auto offsets = std::span(part.offsets.as<Offset>(), part.count + 1).subspan(std::exchange(first, 0));
      const auto past = std::ranges::upper_bound(offsets, offsets.front() + static_cast<Offset>(bytes));
      if (past != offsets.end()) return count + static_cast<std::size_t>(past - offsets.begin());
      count += offsets.size() - 1;
      bytes -= static_cast<std::size_t>(offsets.back() - offsets.front());
    }
    return count + 1;
  }

  // They last until the next call.
  std::span<const T> take(std::size_t count) {
    values_.clear();
    values_.reserve(count);
    while (values_.size() < count) {
      const LeafPart& part = parts_.front();
      const std::size_t run = std::min(count - values_.size(), part.count - taken_);
      if constexpr (std::is_same_v<T, std::string_view>) {
        const char* bytes = part.values.as<char>();
        const Offset* at = part.offsets.as<Offset>() + taken_;
        T* to = values_.extend(run);
        for (std::size_t i = 0; i < run; ++i) to[i] = {bytes + at[i], bytes + at[i + 1]};
      } else {
        values_.append({part.values.as<T>() + taken_, run});
      }
      taken_ += run;
      if (taken_ < part.count) break;
      parts_ = parts_.subspan(1);
      taken_ = 0;
    }
    return values_;
  }

 private:
  std::span<const LeafPart> parts_;
  std::size_t taken_ = 0;  // of the first
  Vec<T> values_;
};

template <class T>
class ChunkEncoder {
 public:
  ChunkEncoder(std::span<const LeafPart> parts, const parquet::ColumnDescriptor& leaf,
               const std::shared_ptr<parquet::WriterProperties>& properties)
      : leaf_(leaf),
        width_(stored_width(leaf)),
        highest_repetition_(leaf.max_repetition_level()),
        highest_definition_(leaf.max_definition_level()),
        definitions_(joined_levels(parts, &LeafPart::definitions, highest_definition_, highest_definition_)),
        values_(parts),
        uses_dictionary_(!std::is_same_v<T, bool> && std::ranges::any_of(parts, &LeafPart::count)),
        unused_metadata_(parquet::ColumnChunkMetaDataBuilder::Make(properties, &leaf)),
        pages_(parquet::PageWriter::Open(sink_, properties->default_column_properties().compression(),
                                         unused_metadata_.get(), -1, -1, properties->memory_pool(),
                                         /*buffered_row_group=*/false, nullptr, nullptr,
                                         /*page_write_checksum_enabled=*/true)),
        compressed_(parquet::AllocateBuffer(properties->memory_pool())) {
    if (highest_repetition_ != 0) repetitions_ = joined_levels(parts, &LeafPart::repetitions, 0, highest_repetition_);
    if (leaf.physical_type() != parquet::Type::BYTE_ARRAY) return;
    std::int64_t& bytes = chunk_.sizes.unencoded_byte_array_data_bytes.emplace(0);
    for (const LeafPart& part : parts) bytes += part.count == 0 ? 0 : part.offsets.as<Offset>()[part.count];
  }

  EncodedChunk encode() && {
    for (std::size_t slot = 0; slot < definitions_.size();) {
      const std::size_t end = page_end(slot);
      write_data_page(slot, end - slot);
      slot = end;
    }
    chunk_.data_pages = sink_->take();
    if (chunk_.data_page_counts.contains(Encoding::RLE_DICTIONARY)) write_dictionary_page();
    chunk_.slots = std::ssize(definitions_);
    chunk_.sizes.repetition_level_histogram = histogram_of(repetitions_, highest_repetition_);
    chunk_.sizes.definition_level_histogram = histogram_of(definitions_, highest_definition_);
    chunk_.statistics =
        statistics(extremes_of<T>(page_extremes_), chunk_.slots - chunk_.sizes.definition_level_histogram.back());
    return std::move(chunk_);
  }

 private:
  using Dictionary = ChunkDictionary<T>;
  static constexpr bool kIsText = std::is_same_v<T, std::string_view>;

  [[nodiscard]] std::size_t count_values(std::size_t slot, std::size_t slots) const {
    return count_level({&definitions_[slot], slots}, highest_definition_);
  }

  [[nodiscard]] std::size_t page_end(std::size_t first) const {
    std::size_t end = std::min(definitions_.size(), first + (highest_repetition_ == 0 ? kPageRows : kPageSlots));
    if constexpr (kIsText) {
      if (std::size_t left = values_.count_past(kPageTextBytes); left < count_values(first, end - first)) {
        for (end = first; left > 0; ++end) left -= definitions_[end] == highest_definition_ ? 1 : 0;
      }
    }
    if (end >= repetitions_.size()) return end;
    // Only a record that fills a whole page is divided.
    std::size_t record = end;
    while (record > first && repetitions_[record] != 0) --record;
    return record > first ? record : end;
  }

  void write_data_page(std::size_t first, std::size_t slots) {
    const std::span<const T> values = values_.take(count_values(first, slots));
    page_.clear();
    if (highest_repetition_ != 0) append_levels({&repetitions_[first], slots}, highest_repetition_, page_);
    append_levels({&definitions_[first], slots}, highest_definition_, page_);
    uses_dictionary_ = uses_dictionary_ && find_indices(values);
    if (uses_dictionary_) {
      const unsigned width = std::bit_width(std::max<std::size_t>(entries_, 2) - 1);
      page_.push_back(static_cast<char>(width));
      append_runs(indices_, width, page_);
    } else {
      append_plain(values, width_, page_);
    }
    const auto extremes = uses_dictionary_ ? extremes_of<T>(indexed_entries()) : extremes_of(values);
    if (extremes) page_extremes_.append(std::array{extremes->least, extremes->greatest});

    std::shared_ptr<arrow::Buffer> stored = page_buffer(page_);
    if (pages_->has_compressor()) {
      pages_->Compress(*stored, compressed_.get());
      stored = compressed_;
    }
    const Encoding::type encoding = uses_dictionary_ ? Encoding::RLE_DICTIONARY : Encoding::PLAIN;
    ++chunk_.data_page_counts[encoding];
    chunk_.uncompressed_bytes += pages_->WriteDataPage(
        parquet::DataPageV1(stored, static_cast<std::int32_t>(slots), encoding, Encoding::RLE, Encoding::RLE,
                            std::ssize(page_), statistics(extremes, static_cast<std::int64_t>(slots - values.size()))));
  }

  // Gives up as soon as the page has too many distinct values to gain from the dictionary.
  bool find_indices(std::span<const T> values) {
    constexpr std::size_t kAtOnce = 1024;
    indices_.resize(values.size());
    for (std::size_t done = 0; done < values.size();) {
      const std::size_t count = std::min(kAtOnce, values.size() - done);
      const std::size_t known = dictionary_.entries().size();
      if (known + count > Dictionary::kMostEntries || dictionary_bytes_ > kLargeDictionaryBytes) return false;
      dictionary_.add(values.subspan(done, count), &indices_[done]);
      done += count;
      const std::span<const T> added = dictionary_.entries().subspan(known);
      dictionary_bytes_ += plain_bytes(added, width_);
      if (dictionary_bytes_ > kSmallDictionaryBytes && 8 * added.size() > count) return false;
    }
    entries_ = dictionary_.entries().size();
    return true;
  }

  // The distinct values of the page, which are fewer to compare.
  [[nodiscard]] Vec<T> indexed_entries() const {
    Vec<bool> marks(entries_, false);
    bool* is_used = marks.data();
    for (const auto index : indices_) is_used[index] = true;
    Vec<T> used;
    for (std::size_t i = 0; i < entries_; ++i) {
      if (is_used[i]) used.push_back(dictionary_.entries()[i]);
    }
    return used;
  }

  void write_dictionary_page() {
    page_.clear();
    append_plain(dictionary_.entries().first(entries_), width_, page_);
    chunk_.uncompressed_bytes += pages_->WriteDictionaryPage(
        parquet::DictionaryPage(page_buffer(page_), static_cast<std::int32_t>(entries_), Encoding::PLAIN));
    chunk_.dictionary_page = sink_->take();
  }

  [[nodiscard]] parquet::EncodedStatistics statistics(const std::optional<Extremes<T>>& extremes,
                                                      std::int64_t nulls) const {
    parquet::EncodedStatistics stated;
    if (leaf_.sort_order() == parquet::SortOrder::UNKNOWN) return stated;
    stated.set_null_count(nulls).set_is_signed(leaf_.sort_order() == parquet::SortOrder::SIGNED);
    if (!extremes) return stated;
    stated.set_min(stored_form(extremes->least)).set_max(stored_form(extremes->greatest));
    stated.is_min_value_exact = stated.is_max_value_exact = true;
    stated.ApplyStatSizeLimits(parquet::DEFAULT_MAX_STATISTICS_SIZE);
    return stated;
  }

  [[nodiscard]] std::string stored_form(T value) const {
    if constexpr (kIsText) {
      // Enough to tell that it is too long to be stated.
      return std::string(value.substr(0, parquet::DEFAULT_MAX_STATISTICS_SIZE + 1));
    } else {
      Bytes bytes;
      append_plain<T>({&value, 1}, width_, bytes);
      return std::string(view(bytes));
    }
  }

  const parquet::ColumnDescriptor& leaf_;
  std::size_t width_;
  Level highest_repetition_;
  Level highest_definition_;
  Vec<Level> repetitions_;  // empty outside any list
  Vec<Level> definitions_;
  ValueQueue<T> values_;

  bool uses_dictionary_;
  Dictionary dictionary_;
  std::size_t dictionary_bytes_ = 0;
  std::size_t entries_ = 0;  // that written pages refer to
  Vec<typename Dictionary::Index> indices_;

  std::shared_ptr<BytesSink> sink_ = std::make_shared<BytesSink>();
  std::unique_ptr<parquet::ColumnChunkMetaDataBuilder> unused_metadata_;
  std::unique_ptr<parquet::PageWriter> pages_;
  Bytes page_;
  std::shared_ptr<arrow::ResizableBuffer> compressed_;
  Vec<T> page_extremes_;
  EncodedChunk chunk_;
};

}  // namespace

void EncodedChunk::describe(std::int64_t position, parquet::ColumnChunkMetaDataBuilder& to) const {
  if (statistics.is_set()) to.SetStatistics(statistics);
  to.SetSizeStatistics(sizes);
  const bool has_dictionary = !dictionary_page.empty();
  std::map<Encoding::type, std::int32_t> dictionary_page_counts;
  if (has_dictionary) dictionary_page_counts[Encoding::PLAIN] = 1;
  to.Finish(slots, has_dictionary ? position : 0, /*index_page_offset=*/-1, position + std::ssize(dictionary_page),
            std::ssize(dictionary_page) + std::ssize(data_pages), uncompressed_bytes, has_dictionary,
            has_dictionary && data_page_counts.contains(Encoding::PLAIN), dictionary_page_counts, data_page_counts);
}

EncodedChunk encode_chunk(std::span<const LeafPart> parts, const Type& type, const parquet::ColumnDescriptor& leaf,
                          const std::shared_ptr<parquet::WriterProperties>& properties) {
  return with_value_type(type, [&]<class T>(T) { return ChunkEncoder<T>(parts, leaf, properties).encode(); });
}

}  // namespace treefold
