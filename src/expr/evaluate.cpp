#include "expr/evaluate.h"

#include "base/assert.h"
#include "expr/aggregate_function.h"
#include "expr/branches.h"
#include "values/gather.h"

namespace treefold {
namespace {

// A field of the structs in arrays, in the same arrays.
Column project(const Column& column, std::size_t field, const TypePtr& type) {
  if (column.type->kind == Kind::structure) return column.children[field];
  return {.type = type,
          .size = column.size,
          .states = column.states,
          .offsets = column.offsets,
          .children = {absent_as_null(project(column.elements(), field, type->element))}};
}

// A function is given at most so many bytes of values that were copied for it.
constexpr std::size_t kMostCopiedBytes = std::size_t{8} << 20U;

struct Copying {
  std::size_t bytes = 0;
  bool is_one_value = true;
};

Copying copying_of(const Binding& values, std::size_t begin, std::size_t end) {
  Copying copying;
  for (std::size_t i = begin, each = 0; i < end; ++i) {
    const Row row = values.rows[i];
    if (i == begin || row != values.rows[i - 1]) each = row == kNoRow ? 0 : value_bytes(*values.column, row, row + 1);
    copying.bytes += each;
    copying.is_one_value &= row == values.rows[begin];
  }
  return copying;
}

// Whether large values would be copied for many rows each.
bool is_bulky(const Binding& values) {
  const Column& column = *values.column;
  if (values.rows.is_identity() || value_width(column.type->layout()) != 0) return false;
  // Rows that rise, as those of a filter or a branch do, are each copied once.
  const RowSpan picked = values.rows.span();
  if (std::ranges::adjacent_find(picked, std::greater_equal()) == picked.end()) return false;
  const std::size_t all = value_bytes(column);
  return all * picked.size() > kMostCopiedBytes &&
         copying_of(values, 0, picked.size()).bytes > std::max(kMostCopiedBytes, 2 * all);
}

std::string reason_of(const BadValue& bad) {
  return bad.path.empty() ? bad.message : fmt::format("{}, at {}", bad.message, bad.path);
}

Binding member_of(const Binding& of, const Expr& member) {
  const Column& column = *of.column;
  return {.column = column.type->kind == Kind::structure ? ColumnPtr(of.column, &column.children[member.index])
                                                         : share(project(column, member.index, member.type)),
          .rows = of.rows};
}

}  // namespace

std::vector<Column> Evaluator::values(std::span<const ExprPtr> exprs, const FramePtr& frame) const {
  std::vector<Column> columns;
  columns.reserve(exprs.size());
  for (const ExprPtr& expr : exprs) columns.push_back(values(*expr, frame));
  return columns;
}

Binding Evaluator::locate(const Expr& expr, const FramePtr& frame) const {
  switch (expr.form) {
    case Expr::Form::constant:
      return {.column = share(expr.value), .rows = Rows(frame->size(), 0)};
    case Expr::Form::slot:
      return frame->find(expr.slot);
    case Expr::Form::member:
      return member_of(locate(*expr.args.front(), frame), expr);
    case Expr::Form::element:
      return element(expr, frame);
    case Expr::Form::shared:
      return shared(expr, frame);
    default:
      break;
  }
  if (frame->size() == 0) return Binding::of(missing_column(expr.type, 0));
  if (std::optional<Binding> values = once_for_each_parent(expr, frame)) return std::move(*values);
  try {
    return Binding::of(compute(expr, frame));
  } catch (const BadValue& bad) {
    fail(bad, expr, *frame);
  }
}

// What reads only a parent's values is computed for the parent, and its children point at the result.
std::optional<Binding> Evaluator::once_for_each_parent(const Expr& expr, const FramePtr& frame) const {
  const FramePtr home = expr.is_volatile ? nullptr : frame->home_of(expr);
  if (!home) return std::nullopt;
  const RowMap parent_of = frame->rows_in(*home);
  Rows parents;
  Rows run_of(frame->size());
  for (std::size_t row = 0; row < run_of.size(); ++row) {
    if (row == 0 || parent_of[row] != parents.back()) parents.push_back(parent_of[row]);
    run_of[row] = static_cast<Row>(parents.size() - 1);
  }
  return locate(expr, select(home, std::move(parents))).at(std::move(run_of));
}

Binding Evaluator::shared(const Expr& expr, const FramePtr& frame) const {
  const Expr& model = expr.model ? *expr.model : expr;
  if (std::optional<Binding> known = frame->recall(model)) return std::move(*known);
  Binding values = locate(*expr.args.front(), frame);
  frame->remember(model, values);
  return values;
}

Column Evaluator::compute(const Expr& expr, const FramePtr& frame) const {
  switch (expr.form) {
    case Expr::Form::position:
      return frame->find(expr.slot).positions_in_list();
    case Expr::Form::row_id:
      return frame->find(expr.slot).numbers();
    case Expr::Form::cast:
      return converted(expr, frame);
    case Expr::Form::choice:
      return evaluate_choice(*this, expr, frame);
    case Expr::Form::coalesce:
      return evaluate_coalesce(*this, expr, frame);
    case Expr::Form::all:
    case Expr::Form::any:
      return evaluate_logic(*this, expr, frame);
    case Expr::Form::aggregate:
      return aggregate(expr, frame);
    default:
      return call(expr, frame);
  }
}

Column Evaluator::converted(const Expr& expr, const FramePtr& frame) const {
  RowFaults faults;
  Column result = cast(values(*expr.args.front(), frame), expr.type, expr.cast_mode, if_noted(faults, *frame));
  note(faults, expr, *frame, 0);
  return absent_as_null(std::move(result));
}

RowFaults* Evaluator::if_noted(RowFaults& faults, const Frame& frame) const {
  for (const Frame* above = &frame; faults_ != nullptr && above != nullptr; above = above->parent().get()) {
    if (above->binds(record_)) return &faults;
  }
  return nullptr;
}

void Evaluator::note(const RowFaults& faults, const Expr& expr, const Frame& frame, std::size_t first_row) const {
  for (const BadValue& bad : faults) {
    const std::size_t row = first_row + bad.row;
    faults_->try_emplace(frame.find(record_).rows[row], std::string(expr.error_code), reason_of(bad),
                         frame.ordinal(row, &expr));
  }
}

Binding Evaluator::element(const Expr& expr, const FramePtr& frame) const {
  const Binding lists = locate(*expr.args[0], frame);
  const Column& list = *lists.column;
  const Column indexes = values(*expr.args[1], frame);
  Rows rows(frame->size(), kNoRow);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Row row = lists.rows[i];
    if (row == kNoRow || indexes.is_missing(i)) continue;
    const auto size = static_cast<std::int64_t>(list.end_of(row) - list.begin_of(row));
    const auto index = indexes.at<std::int64_t>(i);
    if (index >= -size && index < size) rows[i] = (index < 0 ? list.end_of(row) : list.begin_of(row)) + index;
  }
  return {.column = ColumnPtr(lists.column, &list.elements()), .rows = std::move(rows)};
}

Column Evaluator::call(const Expr& expr, const FramePtr& frame) const {
  std::vector<Binding> located;
  located.reserve(expr.args.size());
  for (const ExprPtr& arg : expr.args) {
    located.push_back(arg->form == Expr::Form::constant ? Binding::of(arg->value) : locate(*arg, frame));
  }
  if (std::ranges::any_of(located, is_bulky)) return call_in_parts(expr, *frame, located, 0, frame->size());
  std::vector<Column> args;
  args.reserve(located.size());
  for (const Binding& arg : located) args.push_back(arg.values());
  return run_kernel(expr, *frame, args, 0, frame->size());
}

// Halves the rows until each part has one value of a large argument, or little of it.
Column Evaluator::call_in_parts(const Expr& expr, const Frame& frame, std::span<const Binding> args, std::size_t begin,
                                std::size_t end) const {
  std::vector<Binding> parts;
  std::size_t bytes = 0;
  for (const Binding& arg : args) {
    if (arg.rows.size() == 1) {
      parts.push_back(arg);
      continue;
    }
    const Copying copying = copying_of(arg, begin, end);
    bytes += copying.is_one_value ? 0 : copying.bytes;
    parts.push_back(arg.at(row_range(begin, copying.is_one_value ? begin + 1 : end)));
  }
  if (bytes > kMostCopiedBytes) {
    const std::size_t middle = begin + ((end - begin) / 2);
    return concatenate(
        {call_in_parts(expr, frame, args, begin, middle), call_in_parts(expr, frame, args, middle, end)});
  }
  std::vector<Column> columns;
  columns.reserve(parts.size());
  for (const Binding& part : parts) columns.push_back(part.values());
  try {
    return run_kernel(expr, frame, columns, begin, end);
  } catch (BadValue& bad) {
    bad.row += begin;
    throw;
  }
}

Column Evaluator::run_kernel(const Expr& expr, const Frame& frame, std::span<const Column> args, std::size_t begin,
                             std::size_t end) const {
  const auto warn_here = [&](Diagnostic warning, std::size_t first_row, std::uint64_t count) {
    if (!warning.span) warning.span = expr.span.place();
    warn(std::move(warning), count, frame.ordinal(begin + first_row, &expr));
  };
  RowFaults faults;
  Column result = expr.kernel({args, end - begin, warn_here, context_->run_start, if_noted(faults, frame)});
  note(faults, expr, frame, begin);
  assert(result.size == end - begin);
  return result;
}

void Evaluator::warn(Diagnostic warning, std::uint64_t count, Ordinal ordinal) const {
  if (warnings_ == Warnings::give) context_->warn(std::move(warning), count, ordinal);
}

FramePtr Evaluator::rows_of(const Expr& aggregate, const FramePtr& frame) const {
  FramePtr rows = frame;
  for (const Expansion& expansion : aggregate.expansions) rows = expand(expansion, rows);
  return aggregate.filter ? filter(*aggregate.filter, rows) : rows;
}

Column Evaluator::aggregate(const Expr& expr, const FramePtr& frame) const {
  const FramePtr rows = rows_of(expr, frame);
  const std::vector<Column> args = values(expr.args, rows);
  const Vec<Offset> segments = segment_offsets(rows->rows_in(*frame).listed().span(), frame->size());
  try {
    return expr.function->reduce(args, segments);
  } catch (const BadValue& bad) {
    fail(bad, expr, *rows);
  }
}

FramePtr Evaluator::filter(const Expr& condition, const FramePtr& frame) const {
  if (condition.form == Expr::Form::all) {
    FramePtr kept = frame;
    for (const ExprPtr& part : condition.args) kept = filter(*part, kept);
    return kept;
  }
  const Column holds = values(condition, frame);
  return narrow(frame, rows_where(frame->size(), [&](std::size_t row) { return holds.is_true(row); }));
}

void Evaluator::fail(BadValue bad, const Expr& expr, const Frame& frame) const {
  assert(expr.can_fail || expr.free_slots.empty());
  const Ordinal record = bad.ordinal ? *bad.ordinal : frame.ordinal(bad.row, &expr);
  if (!speculates_) throw error_in_record(std::string(expr.error_code), bad, expr.span, record, *context_);
  bad.ordinal = record;
  throw SpeculativeFault(std::move(bad));
}

Error error_in_record(std::string code, const BadValue& bad, const Span& span, Ordinal record, const Context& context) {
  return data_error(std::move(code), reason_of(bad), span).with_hint(bad.hint).with_place(context.place_of(record));
}

Column evaluate_constant(const Expr& expr, Context& context) { return Evaluator(context).values(expr, unit_frame()); }

}  // namespace treefold
