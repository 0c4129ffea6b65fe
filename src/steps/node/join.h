// The rows that a join brings in, indexed by its keys.
#pragma once

#include <atomic>

#include "expr/evaluate.h"
#include "ops/key_index.h"
#include "plan/node.h"
#include "plan/plan.h"

namespace treefold {

class JoinSide {
 public:
  // With `anchors`, each of `rows` belongs to one of its rows. Without, the rows serve all, and any thread.
  JoinSide(const Join& join, FramePtr rows, const Frame* anchors, const Evaluator& evaluator, std::size_t threads);

  // `scope` is the frame of the anchors, and `anchor_of` gives a row of it for each row of `left`. For rows that
  // serve all, `scope` is that of the parents, for each of which the unmatched rows are kept.
  [[nodiscard]] FramePtr join(const FramePtr& left, const FramePtr& scope, const RowMap& anchor_of,
                              const Evaluator& evaluator) const;
  // Those that the link has found no parent for, so far.
  [[nodiscard]] std::uint64_t rows_without_parent() const;

 private:
  struct Pairs {
    Rows left;
    Rows right;
  };

  [[nodiscard]] Rows probe(const FramePtr& left, const RowMap& anchor_of, const Evaluator& evaluator) const;
  void note_parents(RowSpan segments) const;
  [[nodiscard]] Pairs match(const FramePtr& left, RowSpan segments, const Evaluator& evaluator) const;
  void keep_residual(const FramePtr& left, Pairs candidates, Pairs& kept, const Evaluator& evaluator) const;
  [[nodiscard]] FramePtr with_unmatched_right(const FramePtr& left, const FramePtr& scope, const RowMap& scope_of,
                                              const Pairs& pairs) const;

  const Join* join_;
  bool is_anchored_;
  std::size_t size_ = 0;
  Bindings bindings_;
  Vec<Offset> anchor_offsets_;
  std::unique_ptr<KeyIndex> index_;

  // A link is counted before any other condition, so it needs an index of its own where there is one.
  std::size_t linked_rows_ = 0;
  std::unique_ptr<KeyIndex> link_index_;
  mutable std::vector<std::atomic<bool>> has_parent_;
};

}  // namespace treefold
