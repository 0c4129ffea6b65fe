// Flat rows are first counted from the innermost level up, and then written from the records down.
#include "ops/unfold.h"

#include <ranges>

#include "base/errors.h"

namespace treefold {
namespace {

// Counts stop here, so that the product of two cannot overflow.
constexpr std::uint64_t kCountless = kNoRow;

std::size_t begin_of(const UnfoldArray& array, std::size_t row) { return static_cast<std::size_t>(array.offsets[row]); }

// Cross and stack.
class Unfolder {
 public:
  Unfolder(std::size_t records, std::span<const UnfoldArray> arrays, const UnfoldRules& rules)
      : arrays_(arrays), rules_(rules), levels_(arrays.size() + 1) {
    levels_[0].size = records;
    for (std::size_t i = 0; i < arrays.size(); ++i) {
      levels_[arrays[i].parent].arrays.push_back(i);
      levels_[i + 1].size = static_cast<std::size_t>(arrays[i].offsets.back());
      check_row_count(levels_[i + 1].size);
    }
    for (Level& level : levels_ | std::views::reverse) count(level);
  }

  std::vector<Rows> rows() && {
    const Level& records = levels_[0];
    for (std::size_t record = 0; record < records.size; ++record) check_product(record);
    const std::uint64_t total = records.rows_of(0, records.size);
    check_row_count(total);
    for (std::size_t i = 0; i < levels_.size(); ++i) rows_.emplace_back(total, kNoRow);
    write(0, 0, records.size, 0, 1);
    return std::move(rows_);
  }

 private:
  struct Level {
    std::size_t size = 0;
    std::vector<std::size_t> arrays;
    Vec<std::uint64_t> before;  // the flat rows of all earlier rows; not kept for an innermost level

    [[nodiscard]] std::uint64_t rows_of(std::size_t begin, std::size_t end) const {
      return arrays.empty() ? end - begin : before[end] - before[begin];
    }
  };

  [[nodiscard]] bool crosses() const { return rules_.siblings == Siblings::cross; }

  // The flat rows that an array of one row takes.
  [[nodiscard]] std::uint64_t share(std::size_t array, std::size_t row) const {
    const std::uint64_t rows =
        levels_[array + 1].rows_of(begin_of(arrays_[array], row), begin_of(arrays_[array], row + 1));
    return std::clamp<std::uint64_t>(rows, crosses() && rules_.keep_empty ? 1 : 0, kCountless);
  }

  void count(Level& level) const {
    if (level.arrays.empty()) return;
    level.before.resize(level.size + 1, 0);
    for (std::size_t row = 0; row < level.size; ++row) {
      std::uint64_t rows = crosses() ? 1 : 0;
      for (const std::size_t array : level.arrays) {
        rows = std::min(crosses() ? rows * share(array, row) : rows + share(array, row), kCountless);
      }
      level.before[row + 1] = level.before[row] + std::max<std::uint64_t>(rows, rules_.keep_empty ? 1 : 0);
    }
  }

  [[nodiscard]] std::uint64_t elements_below(std::size_t level, std::size_t begin, std::size_t end) const {
    std::uint64_t elements = end - begin;
    for (const std::size_t array : levels_[level].arrays) {
      elements += elements_below(array + 1, begin_of(arrays_[array], begin), begin_of(arrays_[array], end));
    }
    return elements;
  }

  // A record that merely has many elements is no explosion.
  void check_product(std::size_t record) const {
    const std::uint64_t rows = levels_[0].rows_of(record, record + 1);
    if (rows <= kMaxCrossedRows || rows <= elements_below(0, record, record + 1)) return;
    BadValue bad(
        fmt::format("crossing the arrays of one record would make {}{} rows, and the limit is {}",
                    rows == kCountless ? "over " : "", fmt::group_digits(rows), fmt::group_digits(kMaxCrossedRows)),
        "set `siblings` to zip or stack, pick fewer arrays in `fields`, or make linked tables with `unnest`");
    bad.row = record;
    throw BadValue(bad);
  }

  // Writes some rows of a level from the flat row `at` on, with each flat row `repeats` times.
  void write(std::size_t level, std::size_t begin, std::size_t end, std::size_t at, std::size_t repeats) {
    for (std::size_t row = begin; row < end; ++row) {
      const std::size_t length = levels_[level].rows_of(row, row + 1) * repeats;
      if (length == 0) continue;
      std::fill_n(rows_[level].data() + at, length, static_cast<Row>(row));
      if (!levels_[level].arrays.empty()) write_arrays(levels_[level], row, at, length);
      at += length;
    }
  }

  void write_arrays(const Level& level, std::size_t row, std::size_t at, std::size_t length) {
    std::size_t period = length;
    for (const std::size_t array : level.arrays) {
      const std::size_t begin = begin_of(arrays_[array], row);
      const std::size_t end = begin_of(arrays_[array], row + 1);
      if (begin == end) continue;
      if (!crosses()) {
        write(array + 1, begin, end, at, 1);
        at += share(array, row);
        continue;
      }
      const std::size_t repeats = period / share(array, row);
      for (std::size_t start = at; start < at + length; start += period) write(array + 1, begin, end, start, repeats);
      period = repeats;
    }
  }

  std::span<const UnfoldArray> arrays_;
  UnfoldRules rules_;
  std::vector<Level> levels_;
  std::vector<Rows> rows_;
};

// Zipping makes one array of all those of one depth. Its elements are tuples, with a row of each of their levels.
class Zipper {
 public:
  Zipper(std::size_t records, std::span<const UnfoldArray> arrays, bool keep_empty)
      : arrays_(arrays), keep_empty_(keep_empty), tuples_(arrays.size() + 1), is_innermost_(arrays.size() + 1, true) {
    depths_.push_back(0);
    levels_at_.push_back({0});
    for (const UnfoldArray& array : arrays) {
      is_innermost_[array.parent] = false;
      depths_.push_back(depths_[array.parent] + 1);
      if (depths_.back() == levels_at_.size()) levels_at_.emplace_back();
      levels_at_[depths_.back()].push_back(depths_.size() - 1);
    }
    tuples_[0] = row_range(0, records);
  }

  std::vector<Rows> rows() && {
    std::vector<Vec<Offset>> offsets;
    std::vector<UnfoldArray> chain;
    for (std::size_t depth = 1; depth < levels_at_.size(); ++depth) {
      offsets.push_back(zip(depth));
      chain.push_back({depth - 1, offsets.back()});
    }
    const std::vector<Rows> flat = Unfolder(tuples_[0].size(), chain, {Siblings::stack, false}).rows();
    std::vector<Rows> rows;
    for (std::size_t level = 0; level < tuples_.size(); ++level) {
      const Rows& tuples = flat[depths_[level]];
      std::ranges::transform(tuples, rows.emplace_back(tuples.size()).begin(),
                             [&](Row tuple) { return tuples_[level][tuple]; });
    }
    return rows;
  }

 private:
  // Whether a tuple has its flat row even with no element below it: as padding, or for an innermost element.
  [[nodiscard]] bool stands_alone(std::size_t depth, std::size_t tuple) const {
    const auto is_there = [&](std::size_t level) { return tuples_[level][tuple] != kNoRow; };
    return keep_empty_ || std::ranges::none_of(levels_at_[depth], is_there) ||
           std::ranges::any_of(levels_at_[depth],
                               [&](std::size_t level) { return is_innermost_[level] && is_there(level); });
  }

  Vec<Offset> zip(std::size_t depth) {
    Vec<Offset> offsets(1, 0);
    const std::size_t above = tuples_[levels_at_[depth - 1].front()].size();
    for (std::size_t tuple = 0; tuple < above; ++tuple) {
      auto end = static_cast<std::size_t>(offsets.back()) + (stands_alone(depth - 1, tuple) ? 1 : 0);
      for (const std::size_t level : levels_at_[depth]) {
        const UnfoldArray& array = arrays_[level - 1];
        const Row row = tuples_[array.parent][tuple];
        if (row == kNoRow) continue;
        for (std::size_t element = begin_of(array, row); element < begin_of(array, row + 1); ++element) {
          tuples_[level].push_back(static_cast<Row>(element));
        }
        end = std::max(end, tuples_[level].size());
      }
      for (const std::size_t level : levels_at_[depth]) tuples_[level].resize(end, kNoRow);
      offsets.push_back(static_cast<Offset>(end));
    }
    return offsets;
  }

  std::span<const UnfoldArray> arrays_;
  bool keep_empty_;
  std::vector<Rows> tuples_;  // for each level, its row in each tuple of its depth
  std::vector<bool> is_innermost_;
  std::vector<std::size_t> depths_;
  std::vector<std::vector<std::size_t>> levels_at_;
};

}  // namespace

std::vector<Rows> unfold(std::size_t records, std::span<const UnfoldArray> arrays, const UnfoldRules& rules) {
  if (rules.siblings == Siblings::zip) return Zipper(records, arrays, rules.keep_empty).rows();
  return Unfolder(records, arrays, rules).rows();
}

}  // namespace treefold
