// The forms in which a row that is decided does not reach the later arguments.
#pragma once

#include "expr/evaluate.h"

namespace treefold {

Column evaluate_choice(const Evaluator& evaluator, const Expr& expr, const FramePtr& frame);
Column evaluate_coalesce(const Evaluator& evaluator, const Expr& expr, const FramePtr& frame);
// `all` and `any`.
Column evaluate_logic(const Evaluator& evaluator, const Expr& expr, const FramePtr& frame);

// The rows from 0 to `size` that pass the test, found without a branch to mispredict.
template <class Test>
Rows rows_where(std::size_t size, const Test& test) {
  Rows rows(size);
  Row* out = rows.data();
  for (std::size_t row = 0; row < size; ++row) {
    *out = static_cast<Row>(row);
    out += test(row) ? 1 : 0;
  }
  rows.end_at(out);
  return rows;
}

// `frame` itself if `rows`, which rise, are all of it.
inline FramePtr narrow(const FramePtr& frame, Rows rows) {
  return rows.size() == frame->size() ? frame : select(frame, std::move(rows));
}

}  // namespace treefold
