#include "steps/node/join.h"

#include "expr/branches.h"

namespace treefold {
namespace {

// Pairs are tested in blocks, so that memory follows those that match.
constexpr std::size_t kPairsInBlock = 65'536;
constexpr std::size_t kPrefetchDistance = 16;

}  // namespace

JoinSide::JoinSide(const Join& join, FramePtr rows, const Frame* anchors, const Evaluator& evaluator,
                   std::size_t threads)
    : join_(&join), is_anchored_(anchors != nullptr), linked_rows_(rows->size()) {
  if (join.link_keys > 0 && (join.side_filter || join.left_filter || join.link_keys < join.side_keys.size())) {
    const auto keys = evaluator.values(std::span(join.side_keys).first(join.link_keys), rows);
    link_index_ = std::make_unique<KeyIndex>(keys, rows->size(), threads);
  }
  if (join.side_filter) rows = evaluator.filter(*join.side_filter, rows);
  size_ = rows->size();
  bindings_ = rows->bindings_since(anchors);
  std::vector<Column> keys = evaluator.values(join.side_keys, rows);
  if (is_anchored_) {
    const RowMap anchor_of = rows->rows_in(*anchors).listed();
    keys.push_back(anchor_of.as_key());
    anchor_offsets_ = segment_offsets(anchor_of.span(), anchors->size());
  }
  index_ = std::make_unique<KeyIndex>(keys, size_, threads);
  if (join.link_keys > 0) {
    has_parent_ = std::vector<std::atomic<bool>>((link_index_ ? link_index_ : index_)->matches().offsets.size());
  }
}

// For each left row, its segment of the index.
Rows JoinSide::probe(const FramePtr& left, const RowMap& anchor_of, const Evaluator& evaluator) const {
  if (link_index_) {
    const auto keys = evaluator.values(std::span(join_->left_keys).first(join_->link_keys), left);
    note_parents(link_index_->find(keys, left->size()));
  }
  const FramePtr asking = join_->left_filter ? evaluator.filter(*join_->left_filter, left) : left;
  const RowMap rows = asking->rows_in(*left);
  std::vector<Column> keys = evaluator.values(join_->left_keys, asking);
  if (is_anchored_) keys.push_back(anchor_of.at(rows).as_key());
  Rows found = index_->find(keys, asking->size());
  if (join_->link_keys > 0 && !link_index_) note_parents(found);
  if (asking == left) return found;
  Rows all(left->size(), kNoRow);
  for (std::size_t i = 0; i < found.size(); ++i) all[rows[i]] = found[i];
  return all;
}

void JoinSide::note_parents(RowSpan segments) const {
  for (const Row segment : segments) {
    if (segment != kNoRow) has_parent_[segment].store(true, std::memory_order_relaxed);
  }
}

std::uint64_t JoinSide::rows_without_parent() const {
  const Vec<Offset>& offsets = (link_index_ ? link_index_ : index_)->matches().offsets;
  std::uint64_t rows = linked_rows_;
  for (std::size_t segment = 0; segment + 1 < offsets.size(); ++segment) {
    if (has_parent_[segment].load(std::memory_order_relaxed)) rows -= offsets[segment + 1] - offsets[segment];
  }
  return rows;
}

// For a join that only filters, a left row may get just one of its matches.
JoinSide::Pairs JoinSide::match(const FramePtr& left, RowSpan segments, const Evaluator& evaluator) const {
  const Segments& matches = index_->matches();
  const bool needs_one = only_filters(join_->kind) && !join_->residual;
  Pairs kept;
  Pairs pairs;
  for (Row row = 0; row < segments.size(); ++row) {
    if (const std::size_t far = row + (2 * kPrefetchDistance); far < segments.size()) {
      if (segments[far] != kNoRow) __builtin_prefetch(&matches.offsets[segments[far]]);
      const Row near = segments[row + kPrefetchDistance];
      if (near != kNoRow) __builtin_prefetch(&matches.rows[matches.offsets[near]]);
    }
    if (segments[row] == kNoRow) continue;
    const Offset begin = matches.offsets[segments[row]];
    const auto count = static_cast<std::size_t>(matches.offsets[segments[row] + 1] - begin);
    const std::size_t taken = needs_one ? std::min<std::size_t>(count, 1) : count;
    std::fill_n(pairs.left.extend(taken), taken, row);
    pairs.right.append({matches.rows.data() + begin, taken});
    if (pairs.left.size() < kPairsInBlock) continue;
    check_row_count(pairs.left.size() + kept.left.size());
    if (join_->residual) keep_residual(left, std::exchange(pairs, {}), kept, evaluator);
  }
  if (!join_->residual) return pairs;
  keep_residual(left, std::move(pairs), kept, evaluator);
  return kept;
}

void JoinSide::keep_residual(const FramePtr& left, Pairs candidates, Pairs& kept, const Evaluator& evaluator) const {
  evaluator.context().check_cancel();
  const RowMap left_rows = std::move(candidates.left);
  const RowMap right_rows = std::move(candidates.right);
  const auto pairs = std::make_shared<const Frame>(left, left_rows, bindings_at(bindings_, right_rows));
  const RowMap passed = evaluator.filter(*join_->residual, pairs)->rows_in(*pairs);
  for (std::size_t i = 0; i < passed.size(); ++i) {
    const Row row = left_rows[passed[i]];
    if (only_filters(join_->kind) && !kept.left.empty() && kept.left.back() == row) continue;
    kept.left.push_back(row);
    kept.right.push_back(right_rows[passed[i]]);
  }
}

FramePtr JoinSide::join(const FramePtr& left, const FramePtr& scope, const RowMap& anchor_of,
                        const Evaluator& evaluator) const {
  Pairs pairs = match(left, probe(left, anchor_of, evaluator), evaluator);
  if (join_->kind == JoinKind::semi) return narrow(left, std::move(pairs.left));
  if (join_->kind == JoinKind::anti || keeps_unmatched_left(join_->kind)) {
    Pairs all;
    std::size_t next = 0;
    for (Row row = 0; row < left->size(); ++row) {
      const std::size_t first = next;
      while (next < pairs.left.size() && pairs.left[next] == row) ++next;
      if (next > first && join_->kind == JoinKind::anti) continue;
      all.left.resize(all.left.size() + std::max<std::size_t>(next - first, 1), row);
      all.right.append({pairs.right.data() + first, next - first});
      all.right.resize(all.left.size(), kNoRow);
    }
    if (join_->kind == JoinKind::anti) return narrow(left, std::move(all.left));
    pairs = std::move(all);
  }
  if (keeps_unmatched_right(join_->kind)) return with_unmatched_right(left, scope, left->rows_in(*scope), pairs);
  return std::make_shared<const Frame>(left, std::move(pairs.left), bindings_at(bindings_, std::move(pairs.right)));
}

// Rows without a left side cannot descend from `left`, so the result hangs from `scope` and binds both sides.
FramePtr JoinSide::with_unmatched_right(const FramePtr& left, const FramePtr& scope, const RowMap& scope_of,
                                        const Pairs& pairs) const {
  Pairs all;
  Rows scopes;
  Rows matched_in(size_, kNoRow);
  std::size_t next = 0;
  for (Row row = 0; row < scope->size(); ++row) {
    const auto add = [&](Row left_row, Row right_row) {
      all.left.push_back(left_row);
      all.right.push_back(right_row);
      scopes.push_back(row);
    };
    for (; next < pairs.left.size() && scope_of[pairs.left[next]] == row; ++next) {
      add(pairs.left[next], pairs.right[next]);
      if (pairs.right[next] != kNoRow) matched_in[pairs.right[next]] = row;
    }
    const auto end = static_cast<Row>(is_anchored_ ? anchor_offsets_[row + 1] : size_);
    for (auto right = static_cast<Row>(is_anchored_ ? anchor_offsets_[row] : 0); right < end; ++right) {
      if (matched_in[right] != row) add(kNoRow, right);
    }
    check_row_count(scopes.size());
  }
  Bindings bindings = bindings_at(left->bindings_since(scope.get()), std::move(all.left));
  bindings.merge(bindings_at(bindings_, std::move(all.right)));
  return std::make_shared<const Frame>(scope, std::move(scopes), std::move(bindings));
}

}  // namespace treefold
