// Rows are sorted by one 64-bit word at a time: their code, or else the next 8 bytes of their encoded key, for
// as long as they tie. For several threads, sampled splitters first cut the rows into buckets that follow one
// another in the result. A splitter includes its row number, so that equal keys spread over buckets too.
#include "ops/sort.h"

#include <array>
#include <numeric>

#include "base/shares.h"
#include "ops/group.h"
#include "ops/packing.h"

namespace treefold {
namespace {

constexpr std::size_t kMostForInsertion = 32;
constexpr std::size_t kBucketsPerThread = 4;
constexpr std::size_t kSamplesPerBucket = 64;

class RowOrder {
 public:
  RowOrder(std::span<const SortKey> keys, std::size_t size, RowSpan within) : within_(within) {
    if (const auto packing = KeyPacking::plan(keys, size)) {
      codes_ = packing->pack(keys, size);
    } else {
      encoded_ = encode_keys(keys, size);
    }
  }

  [[nodiscard]] Row run_of(Row row) const { return within_.empty() ? 0 : within_[row]; }
  // Whether the key goes on past `depth` bytes. Of two keys that are equal so far, both do or neither.
  [[nodiscard]] bool goes_past(Row row, std::size_t depth) const {
    return encoded_.is_read() && encoded_.text(row).size() > depth;
  }
  [[nodiscard]] std::uint64_t word(Row row, std::size_t depth) const {
    if (!encoded_.is_read()) return codes_[row];
    std::string_view key = encoded_.text(row);
    key.remove_prefix(depth);
    return leading_word(key);
  }
  [[nodiscard]] bool is_before(Row a, Row b) const {
    if (run_of(a) != run_of(b)) return a < b;
    for (std::size_t depth = 0;; depth += sizeof(Code)) {
      if (word(a, depth) != word(b, depth)) return word(a, depth) < word(b, depth);
      if (!goes_past(a, depth + sizeof(Code))) return a < b;
    }
  }

 private:
  RowSpan within_;
  Vec<Code> codes_;
  Column encoded_;
};

struct Entry {
  std::uint64_t word;
  Row row;
};

void insertion_sort(std::span<Entry> entries) {
  for (std::size_t i = 1; i < entries.size(); ++i) {
    const Entry entry = entries[i];
    std::size_t at = i;
    for (; at > 0 && entry.word < entries[at - 1].word; --at) entries[at] = entries[at - 1];
    entries[at] = entry;
  }
}

// A stable radix sort, from the highest bits that differ. `spare` has as much room as `entries`.
void sort_entries(std::span<Entry> entries, Entry* spare) {
  constexpr int kBits = 8;
  if (entries.size() <= kMostForInsertion) return insertion_sort(entries);
  std::uint64_t differing = 0;
  for (const Entry& entry : entries) differing |= entry.word ^ entries.front().word;
  if (differing == 0) return;
  const int shift = std::max(0, static_cast<int>(std::bit_width(differing)) - kBits);
  const auto digit_of = [shift](const Entry& entry) { return static_cast<std::uint8_t>(entry.word >> shift); };
  std::array<Row, 1U << kBits> next{};
  for (const Entry& entry : entries) ++next[digit_of(entry)];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), Row{0});
  for (const Entry& entry : entries) spare[next[digit_of(entry)]++] = entry;
  std::copy_n(spare, entries.size(), entries.begin());
  if (shift == 0) return;
  Row begin = 0;
  for (const Row end : next) {
    if (end - begin > 1) sort_entries(entries.subspan(begin, end - begin), spare);
    begin = end;
  }
}

// Keeps its memory from one run to the next.
class RunSorter {
 public:
  explicit RunSorter(const RowOrder& order) : order_(order) {}

  // `rows` rise.
  void sort_each_run(std::span<Row> rows) {
    for (std::size_t begin = 0, end = 0; begin < rows.size(); begin = end) {
      while (end < rows.size() && order_.run_of(rows[end]) == order_.run_of(rows[begin])) ++end;
      if (end - begin > 1) sort_by_word({rows.subspan(begin, end - begin), 0});
      while (!ties_.empty()) {
        const Tie tie = ties_.back();
        ties_.pop_back();
        sort_by_word(tie);
      }
    }
  }

 private:
  struct Tie {
    std::span<Row> rows;
    std::size_t depth;  // the bytes that their keys share
  };

  void sort_by_word(const Tie& tie) {
    const auto& [rows, depth] = tie;
    entries_.resize(rows.size());
    spare_.resize(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) entries_[i] = {order_.word(rows[i], depth), rows[i]};
    sort_entries(entries_, spare_.data());
    const std::size_t deeper = depth + sizeof(Entry::word);
    for (std::size_t begin = 0, end = 0; begin < rows.size(); begin = end) {
      for (; end < rows.size() && entries_[end].word == entries_[begin].word; ++end) rows[end] = entries_[end].row;
      if (end - begin > 1 && order_.goes_past(rows[begin], deeper)) {
        ties_.push_back({rows.subspan(begin, end - begin), deeper});
      }
    }
  }

  const RowOrder& order_;
  Vec<Entry> entries_;
  Vec<Entry> spare_;
  std::vector<Tie> ties_;
};

Segments split_into_buckets(const RowOrder& order, std::size_t size, std::size_t threads) {
  const auto is_before = [&](Row a, Row b) { return order.is_before(a, b); };
  const std::size_t buckets = std::bit_ceil(threads * kBucketsPerThread);
  std::vector<Row> samples(buckets * kSamplesPerBucket);
  for (std::size_t i = 0; i < samples.size(); ++i) samples[i] = static_cast<Row>(i * size / samples.size());
  std::ranges::sort(samples, is_before);
  std::vector<Row> splitters;
  for (std::size_t bucket = 1; bucket < buckets; ++bucket) splitters.push_back(samples[bucket * kSamplesPerBucket]);

  Rows bucket_of(size);
  each_share(threads, size, [&](std::size_t, std::size_t begin, std::size_t end) {
    for (auto row = static_cast<Row>(begin); row < end; ++row) {
      // A binary search that multiplies, since a branch here would be guessed wrong half the time.
      std::size_t bucket = 0;
      for (std::size_t step = buckets / 2; step > 0; step /= 2) {
        bucket += step * static_cast<std::size_t>(is_before(splitters[bucket + step - 1], row));
      }
      bucket_of[row] = static_cast<Row>(bucket);
    }
  });
  return segment_rows(bucket_of, buckets, threads);
}

}  // namespace

Rows sort_rows(std::span<const SortKey> keys, std::size_t size, RowSpan within, std::size_t threads) {
  check_row_count(size);
  const RowOrder order(keys, size, within);
  threads = useful_threads(threads, size);
  if (threads == 1) {
    Rows rows = row_range(0, size);
    RunSorter(order).sort_each_run(rows);
    return rows;
  }
  Segments buckets = split_into_buckets(order, size, threads);
  parallel_for(threads, buckets.offsets.size() - 1, [&](std::size_t bucket) {
    Row* rows = buckets.rows.data();
    RunSorter(order).sort_each_run({rows + buckets.offsets[bucket], rows + buckets.offsets[bucket + 1]});
  });
  return std::move(buckets.rows);
}

}  // namespace treefold
