#include "ops/group.h"

#include <numeric>

#include "base/shares.h"
#include "ops/hash_keys.h"

namespace treefold {
namespace {

// Up to here, comparing a row with each earlier group of its run is quicker than hashing.
constexpr std::size_t kShortRun = 16;
constexpr std::size_t kPrefetchDistance = 32;

// Calls `visit(begin, end)` for each run of `within`, or once for all rows.
template <class Visit>
void each_run(std::size_t size, RowSpan within, const Visit& visit) {
  if (within.empty()) return visit(0, size);
  for (std::size_t begin = 0, end = 0; begin < size; begin = end) {
    while (end < size && within[end] == within[begin]) ++end;
    visit(begin, end);
  }
}

Grouping group_dense(std::span<const Code> codes, std::size_t code_count, RowSpan within) {
  Grouping result{Rows(codes.size()), {}};
  Rows groups_up_to(code_count, 0);  // for each code, its latest group plus 1
  each_run(codes.size(), within, [&](std::size_t begin, std::size_t end) {
    const std::size_t earlier_groups = result.first_rows.size();
    for (std::size_t row = begin; row < end; ++row) {
      if (row + kPrefetchDistance < codes.size()) __builtin_prefetch(&groups_up_to[codes[row + kPrefetchDistance]]);
      Row& latest = groups_up_to[codes[row]];
      if (latest <= earlier_groups) {
        result.first_rows.push_back(static_cast<Row>(row));
        latest = static_cast<Row>(result.first_rows.size());
      }
      result.group_of[row] = latest - 1;
    }
  });
  return result;
}

// `add(table, begin, numbers)` adds the keys of the rows from `begin` on.
template <class KeyAt, class Add>
Grouping group_hashed(std::size_t size, RowSpan within, const KeyAt& key_at, const Add& add) {
  Grouping result{Rows(size), {}};
  Rows& first_rows = result.first_rows;
  each_run(size, within, [&](std::size_t begin, std::size_t end) {
    const std::size_t earlier_groups = first_rows.size();
    const bool is_short = end - begin <= kShortRun;
    if (!is_short) {
      KeyTable table(end - begin);
      add(table, begin, std::span(result.group_of).subspan(begin, end - begin));
    }
    for (std::size_t row = begin; row < end; ++row) {
      std::size_t group = earlier_groups + (is_short ? 0 : result.group_of[row]);
      while (is_short && group < first_rows.size() && key_at(first_rows[group]) != key_at(row)) ++group;
      if (group == first_rows.size()) first_rows.push_back(static_cast<Row>(row));
      result.group_of[row] = static_cast<Row>(group);
    }
  });
  return result;
}

// The counter of a row's segment. Rows without one share the last.
std::size_t counter_of(Row segment, std::size_t segments) { return std::min<std::size_t>(segment, segments); }

Rows count_segments(RowSpan segment_of, std::size_t segments) {
  Rows counts(segments + 1, 0);
  for (std::size_t i = 0; i < segment_of.size(); ++i) {
    if (i + kPrefetchDistance < segment_of.size()) {
      __builtin_prefetch(&counts[counter_of(segment_of[i + kPrefetchDistance], segments)], 1);
    }
    ++counts[counter_of(segment_of[i], segments)];
  }
  return counts;
}

// `next` has the place in `out` for the next row of each segment. It is fetched ahead, and then that place.
void scatter_rows(RowSpan segment_of, std::size_t begin, std::size_t end, std::span<Row> next, Row* out) {
  const std::size_t segments = next.size() - 1;
  for (std::size_t row = begin; row < end; ++row) {
    if (row + (2 * kPrefetchDistance) < end) {
      __builtin_prefetch(&next[counter_of(segment_of[row + (2 * kPrefetchDistance)], segments)], 1);
      __builtin_prefetch(out + next[counter_of(segment_of[row + kPrefetchDistance], segments)], 1);
    }
    if (segment_of[row] != kNoRow) out[next[segment_of[row]]++] = static_cast<Row>(row);
  }
}

}  // namespace

Grouping group_rows(std::span<const Column> keys, std::size_t size, RowSpan within, std::size_t threads) {
  check_row_count(size);
  const std::vector<SortKey> sort_keys = ascending(keys);
  if (const auto packing = KeyPacking::plan(sort_keys, size)) {
    const Vec<Code> codes = packing->pack(sort_keys, size);
    if (packing->is_dense(size)) return group_dense(codes, packing->count(), within);
    return group_hashed(
        size, within, [&](std::size_t row) { return codes[row]; },
        [&](KeyTable& table, std::size_t begin, std::span<Row> numbers) {
          table.add(std::span(codes).subspan(begin, numbers.size()), numbers);
        });
  }
  if (within.empty() && size > kShortRun) {
    KeyTable table(size);
    Rows numbers(size);
    add_keys(table, keys, numbers, threads);
    Rows first_rows = first_appearances(numbers, 0, table.size());
    return {std::move(numbers), std::move(first_rows)};
  }
  const bool is_own_key = keys.size() == 1 && is_plain_text(keys[0]) && !keys[0].states;
  const Column texts = is_own_key ? keys[0] : encode_compactly(keys, size);
  return group_hashed(
      size, within, [&](std::size_t row) { return texts.text(row); },
      [&](KeyTable& table, std::size_t begin, std::span<Row> numbers) { table.add(texts, begin, numbers); });
}

Column key_of_rows(RowSpan numbers) {
  Vec<std::int64_t> key(numbers.size());
  std::ranges::copy(numbers, key.begin());
  return flat_column(plain_type(Kind::integer), std::move(key));
}

Rows first_appearances(RowSpan numbers, std::size_t begin, std::size_t end) {
  Rows rows(end - begin);
  // Whether a number is new cannot be predicted, so each row is noted either way.
  for (std::size_t row = 0, next = begin; next < end; ++row) {
    rows[next - begin] = static_cast<Row>(row);
    next += numbers[row] == next ? 1 : 0;
  }
  return rows;
}

Segments segment_rows(RowSpan segment_of, std::size_t segments, std::size_t threads) {
  const std::size_t size = segment_of.size();
  check_row_count(size);
  // Each share has a counter for every segment, which must not outweigh the rows.
  const std::size_t shares = useful_threads(std::min(threads, 4 * size / (segments + 1)), size);
  std::vector<Rows> counters(shares);
  each_share(shares, size, [&](std::size_t share, std::size_t begin, std::size_t end) {
    counters[share] = count_segments(segment_of.subspan(begin, end - begin), segments);
  });

  Segments result{Vec<Offset>(segments + 1), {}};
  Row total = 0;
  for (std::size_t segment = 0; segment < segments; ++segment) {
    result.offsets[segment] = total;
    for (Rows& counts : counters) total += std::exchange(counts[segment], total);
  }
  result.offsets[segments] = total;
  result.rows = Rows(total);
  each_share(shares, size, [&](std::size_t share, std::size_t begin, std::size_t end) {
    counters[share][segments] = 0;
    scatter_rows(segment_of, begin, end, counters[share], result.rows.data());
  });
  return result;
}

Vec<Offset> segment_offsets(RowSpan segment_of, std::size_t segments) {
  Vec<Offset> offsets(segments + 1, 0);
  for (const Row segment : segment_of) {
    if (segment != kNoRow) ++offsets[segment + 1];
  }
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  return offsets;
}

Rows segment_numbers(std::span<const Offset> offsets) {
  Rows numbers(static_cast<std::size_t>(offsets.back()));
  for (std::size_t index = 0; index + 1 < offsets.size(); ++index) {
    std::fill(numbers.data() + offsets[index], numbers.data() + offsets[index + 1], static_cast<Row>(index));
  }
  return numbers;
}

}  // namespace treefold
