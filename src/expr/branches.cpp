#include "expr/branches.h"

#include "values/gather.h"

namespace treefold {
namespace {

// Puts the values of the branches back in the order of the rows.
class Merge {
 public:
  Merge(TypePtr type, const Frame& whole) : type_(std::move(type)), whole_(&whole), picks_(whole.size(), kNoRow) {}

  // `values` has a row for each of `part`, or one for all. It replaces what these rows had.
  void add(const Frame& part, Column values) {
    const RowMap rows = part.rows_in(*whole_);
    const Row step = values.size == part.size() ? 1 : 0;
    for (Row i = 0; i < rows.size(); ++i) picks_[rows[i]] = added_ + (i * step);
    added_ += static_cast<Row>(values.size);
    parts_.push_back(std::move(values));
  }

  Column finish() && {
    if (parts_.empty()) return missing_column(type_, picks_.size());
    Column merged = absent_as_null(gather(concatenate(std::move(parts_)), picks_));
    merged.type = type_;
    return merged;
  }

 private:
  TypePtr type_;
  const Frame* whole_;
  Rows picks_;
  Row added_ = 0;
  std::vector<Column> parts_;
};

Column branch_values(const Evaluator& evaluator, const Expr& branch, const FramePtr& frame) {
  return branch.form == Expr::Form::constant ? branch.value : evaluator.values(branch, frame);
}

}  // namespace

Column evaluate_choice(const Evaluator& evaluator, const Expr& expr, const FramePtr& frame) {
  Merge merge(expr.type, *frame);
  FramePtr open = frame;
  for (std::size_t i = 0; i + 1 < expr.args.size() && open->size() > 0; i += 2) {
    const Column condition = evaluator.values(*expr.args[i], open);
    const FramePtr taken = narrow(open, rows_where(open->size(), [&](auto row) { return condition.is_true(row); }));
    if (taken->size() == 0) continue;
    merge.add(*taken, branch_values(evaluator, *expr.args[i + 1], taken));
    open = narrow(open, rows_where(open->size(), [&](auto row) { return !condition.is_true(row); }));
  }
  if (open->size() > 0) merge.add(*open, branch_values(evaluator, *expr.args.back(), open));
  return std::move(merge).finish();
}

Column evaluate_coalesce(const Evaluator& evaluator, const Expr& expr, const FramePtr& frame) {
  Merge merge(expr.type, *frame);
  FramePtr open = frame;
  for (const ExprPtr& arg : expr.args) {
    if (open->size() == 0) break;
    Column values = evaluator.values(*arg, open);
    Rows gaps = rows_where(open->size(), [&](auto row) { return values.is_missing(row); });
    if (gaps.empty() && arg == expr.args.front()) {
      values.type = expr.type;
      return values;
    }
    merge.add(*open, std::move(values));
    open = narrow(open, std::move(gaps));
  }
  return std::move(merge).finish();
}

Column evaluate_logic(const Evaluator& evaluator, const Expr& expr, const FramePtr& frame) {
  const bool deciding = expr.form == Expr::Form::any;
  Vec<bool> results(frame->size(), !deciding);
  Vec<State> states(frame->size(), State::present);
  Rows open = row_range(0, frame->size());
  for (const ExprPtr& arg : expr.args) {
    if (open.empty()) break;
    const RowMap rows = std::move(open);
    const Column values = evaluator.values(*arg, rows.size() == frame->size() ? frame : select(frame, rows));
    open = Rows(rows.size());
    Row* out = open.data();
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const Row row = rows[i];
      const bool missing = values.is_missing(i);
      const bool decided = !missing && values.at<bool>(i) == deciding;
      results[row] = decided == deciding;
      if (missing || decided) states[row] = missing ? State::null : State::present;
      *out = row;
      out += decided ? 0 : 1;
    }
    open.end_at(out);
  }
  return flat_column(plain_type(Kind::boolean), std::move(results), std::move(states));
}

}  // namespace treefold
