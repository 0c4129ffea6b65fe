#include "physical/select/pair_index.h"

#include <algorithm>
#include <bit>
#include <compare>
#include <deque>
#include <ranges>

#include "ops/key_index.h"
#include "ops/sort.h"
#include "values/gather.h"

namespace treefold {
namespace {

// Values are encoded so that a bound holds where the side's key is at most the left row's. Null is last, so a row of
// the side that has one is never found. Where the bound takes such rows, it is first.
//
// Each segment is sorted by the first bound, which so leaves a run at its start. A binary tree over all rows holds the
// least key of the second bound below each node, and leads to the rows of that run which pass it.
class RangeIndex final : public PairIndex {
 public:
  RangeIndex(const JoinCondition& on, const FramePtr& rows, const Segments& matches, const Evaluator& evaluator)
      : bounds_(on.bounds), wanted_(on.wanted), offsets_(matches.offsets) {
    const std::span<const RangeBound> bounds = bounds_;
    const std::size_t size = matches.rows.size();
    const auto key_at = [&](const RangeBound& bound, RowSpan at) {
      return std::array{
          SortKey{gather(evaluator.values(*bound.side, rows), at), bound.side_is_greater, bound.takes_null_side}};
    };
    rows_ = sort_rows(key_at(bounds.front(), matches.rows), size, segment_numbers(offsets_));
    for (Row& row : rows_) row = matches.rows[row];
    for (const RangeBound& bound : bounds) keys_.push_back(encode_keys(key_at(bound, rows_), size));
    for (Row at = 0; at < size; ++at) words_.push_back(leading_word(keys_[0].text(at)));
    if (bounds.size() == 1) return;
    leaves_ = std::bit_ceil(size);
    least_ = Rows(2 * leaves_, kNoRow);
    for (Row at = 0; at < size; ++at) least_[leaves_ + at] = at;
    for (std::size_t node = leaves_; node-- > 1;) {
      const Row left = least_[2 * node];
      const Row right = least_[(2 * node) + 1];
      least_[node] = right != kNoRow && keys_[1].text(right) < keys_[1].text(left) ? right : left;
    }
  }

 private:
  [[nodiscard]] FindPairs finder(const FramePtr& left, RowSpan segments, const Evaluator& evaluator) const override {
    std::vector<Column> values;
    std::vector<Column> keys;
    for (const RangeBound& bound : bounds_) {
      const SortKey key{values.emplace_back(evaluator.values(*bound.left, left)), bound.side_is_greater,
                        bound.takes_null_side};
      keys.push_back(encode_keys({&key, 1}, left->size()));
    }
    return [this, segments, values, keys](Row row, Rows& found) {
      const auto first = static_cast<std::size_t>(offsets_[segments[row]]);
      const auto last = static_cast<std::size_t>(offsets_[segments[row] + 1]);
      for (std::size_t i = 0; i < values.size(); ++i) {
        if (!values[i].is_missing(row)) continue;
        if (bounds_[i].takes_null_left) return add_in_order(first, last, found);
        if (!bounds_[i].takes_null_side) return;
      }
      const auto [begin, end] = wanted_in(first, past(first, last, keys[0].text(row)), keys[0].text(row));
      const std::size_t before = found.size();
      if (keys.size() == 1) return add_in_order(begin, end, found);
      // From the leaves up, the nodes that lie wholly within the run.
      for (std::size_t low = begin + leaves_, high = end + leaves_; low < high; low /= 2, high /= 2) {
        if (low % 2 == 1) collect(low++, keys[1].text(row), found);
        if (high % 2 == 1) collect(--high, keys[1].text(row), found);
      }
      std::sort(found.begin() + before, found.end());
    };
  }

  void add_in_order(std::size_t begin, std::size_t end, Rows& found) const {
    found.append({rows_.data() + begin, end - begin});
    std::sort(found.end() - (end - begin), found.end());
  }

  [[nodiscard]] std::strong_ordering compare_first(std::size_t at, std::string_view key) const {
    const std::uint64_t word = leading_word(key);
    return words_[at] != word ? words_[at] <=> word : keys_[0].text(at) <=> key;
  }

  // The first place whose first key is not below `key`, and the first whose key is above it.
  [[nodiscard]] std::size_t reaching(std::size_t begin, std::size_t end, std::string_view key) const {
    // It is near the end, unless many rows have one key.
    std::size_t back = 1;
    while (back < end - begin && std::is_gteq(compare_first(end - back, key))) back *= 2;
    return *std::ranges::partition_point(
        std::views::iota(end - std::min(back, end - begin), end + 1),
        [&](std::size_t at) { return at < end && std::is_lt(compare_first(at, key)); });
  }
  [[nodiscard]] std::size_t past(std::size_t begin, std::size_t end, std::string_view key) const {
    return *std::ranges::partition_point(std::views::iota(begin, end + 1), [&](std::size_t at) {
      return at < end && std::is_lteq(compare_first(at, key));
    });
  }

  // Of the run that passes the bound. Its last rows may equal `key`, and so fail a strict one.
  [[nodiscard]] std::pair<std::size_t, std::size_t> wanted_in(std::size_t begin, std::size_t end,
                                                              std::string_view key) const {
    if (!wanted_ || end - begin <= wanted_->second) return {begin, end};
    const auto [side, count] = *wanted_;
    if (side == JoinCondition::End::any_one) return {begin, begin + 1};
    if (side == JoinCondition::End::farthest) return {begin, past(begin, end, keys_[0].text(begin + count - 1))};
    const std::size_t equal = reaching(begin, end, key);
    return {equal - begin <= count ? begin : reaching(begin, end, keys_[0].text(equal - count)), end};
  }

  void collect(std::size_t node, std::string_view most, Rows& found) const {
    if (keys_[1].text(least_[node]) > most) return;
    if (node >= leaves_) return found.push_back(rows_[node - leaves_]);
    collect(2 * node, most, found);
    collect((2 * node) + 1, most, found);
  }

  std::span<const RangeBound> bounds_;
  std::optional<std::pair<JoinCondition::End, std::uint64_t>> wanted_;
  std::span<const Offset> offsets_;
  Rows rows_;
  std::vector<Column> keys_;  // for each bound, in the order of `rows_`
  Vec<std::uint64_t> words_;  // that lead the first bound's keys, so that a search seldom reads those
  std::size_t leaves_ = 0;
  Rows least_;  // node n is above 2n and 2n + 1
};

// A hash index for each alternative. The segment is one more key of each.
class AlternativesIndex final : public PairIndex {
 public:
  AlternativesIndex(std::span<const KeyPairs> alternatives, const FramePtr& rows, const Segments& matches,
                    const Evaluator& evaluator)
      : alternatives_(alternatives) {
    Rows segment_of(rows->size(), kNoRow);
    const Rows numbers = segment_numbers(matches.offsets);
    for (std::size_t i = 0; i < numbers.size(); ++i) segment_of[matches.rows[i]] = numbers[i];
    const Column segments = key_of_rows(segment_of);
    for (const KeyPairs& alternative : alternatives) {
      std::vector<Column> keys = evaluator.values(alternative.side, rows);
      keys.push_back(segments);
      indexes_.emplace_back(keys, rows->size());
    }
  }

 private:
  [[nodiscard]] FindPairs finder(const FramePtr& left, RowSpan segments, const Evaluator& evaluator) const override {
    const Column segment_key = key_of_rows(segments);
    std::vector<RowMap> hits;
    for (std::size_t i = 0; i < indexes_.size(); ++i) {
      std::vector<Column> keys = evaluator.values(alternatives_[i].left, left);
      keys.push_back(segment_key);
      hits.emplace_back(indexes_[i].find(keys, left->size()));
    }
    return [this, hits](Row row, Rows& found) {
      const std::size_t before = found.size();
      for (std::size_t i = 0; i < hits.size(); ++i) {
        const auto& [offsets, rows] = indexes_[i].matches();
        const Row hit = hits[i][row];
        if (hit != kNoRow) found.append({rows.data() + offsets[hit], rows.data() + offsets[hit + 1]});
      }
      std::sort(found.begin() + before, found.end());
      found.end_at(std::unique(found.begin() + before, found.end()));
    };
  }

  std::span<const KeyPairs> alternatives_;
  std::deque<KeyIndex> indexes_;
};

}  // namespace

std::unique_ptr<PairIndex> PairIndex::build(const JoinCondition& on, const FramePtr& rows, const Segments& matches,
                                            const Evaluator& evaluator) {
  const Evaluator trying = evaluator.speculating(Evaluator::Warnings::drop);
  try {
    if (!on.alternatives.empty()) return std::make_unique<AlternativesIndex>(on.alternatives, rows, matches, trying);
    return on.bounds.empty() ? nullptr : std::make_unique<RangeIndex>(on, rows, matches, trying);
  } catch (const SpeculativeFault&) {
    return nullptr;
  }
}

FindPairs PairIndex::probe(const FramePtr& left, RowSpan segments, const Evaluator& evaluator) const {
  try {
    return finder(left, segments, evaluator.speculating(Evaluator::Warnings::drop));
  } catch (const SpeculativeFault&) {
    return nullptr;
  }
}

}  // namespace treefold
