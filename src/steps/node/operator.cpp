#include "steps/node/operator.h"

#include "steps/node/runner.h"
#include "values/gather.h"

namespace treefold {
namespace {

Batch result_of(const BoundStep& step, const FramePtr& rows, const Evaluator& evaluator) {
  const Binding& record = rows->find(step.record);
  return {evaluator.values(*step.result, rows), Binding{.column = record.ordinals, .rows = record.rows}.values()};
}

std::size_t rows_at(const Column& records, std::span<const std::size_t> path) {
  const Column* column = &records;
  for (const std::size_t step : path) column = &column->children[step == kIntoElements ? 0 : step];
  return column->size;
}

class NodeTransform final : public Transform {
 public:
  NodeTransform(const BoundStep& step, std::span<const Batch> inputs, Context& context)
      : step_(&step), context_(&context), runner_(step.ops, inputs, context), rows_so_far_(step.counted_paths.size()) {}

  [[nodiscard]] bool takes_turns() const override { return !rows_so_far_.empty(); }

  Batch apply(const Batch& batch, const Turn& turn) override {
    std::vector<std::int64_t> earlier_rows;
    if (takes_turns()) {
      turn([&] {
        earlier_rows = rows_so_far_;
        for (std::size_t i = 0; i < rows_so_far_.size(); ++i) {
          rows_so_far_[i] += static_cast<std::int64_t>(rows_at(batch.records, step_->counted_paths[i]));
        }
      });
    }
    const Evaluator evaluator(*context_, std::move(earlier_rows));
    const FramePtr unit = unit_frame();
    return result_of(*step_, runner_.run(step_->ops, records_frame(unit, batch, step_->record), unit, evaluator),
                     evaluator);
  }

  void report(Summary& summary) const override { runner_.report(summary); }

 private:
  const BoundStep* step_;
  Context* context_;
  NodeRunner runner_;
  std::vector<std::int64_t> rows_so_far_;
};

// Runs the operations that need all rows at once, and then the others on slices of their result.
class NodeScan final : public RangeScan {
 public:
  NodeScan(const BoundStep& step, std::size_t whole_ops, std::span<const Batch> inputs, Context& context)
      : step_(&step),
        sliced_ops_(std::span(step.ops).subspan(whole_ops)),
        evaluator_(context, std::vector<std::int64_t>(step.counted_paths.size())),
        runner_(step.ops, inputs, context) {
    const FramePtr unit = unit_frame();
    const FramePtr rows =
        runner_.run(std::span(step.ops).first(whole_ops), records_frame(unit, inputs.front(), step.record), unit,
                    evaluator_, context.threads);
    rows_ = std::make_shared<const Frame>(rows->size(), rows->bindings_since(nullptr));
    set_rows(rows_->size());
  }

  void report(Summary& summary) const override { runner_.report(summary); }

 private:
  [[nodiscard]] Batch batch(std::size_t begin, std::size_t end) const override {
    const FramePtr slice = select(rows_, row_range(begin, end));
    return result_of(*step_, runner_.run(sliced_ops_, slice, slice, evaluator_), evaluator_);
  }

  const BoundStep* step_;
  std::span<const Op> sliced_ops_;
  Evaluator evaluator_;
  NodeRunner runner_;
  FramePtr rows_;
};

template <class Base>
class NodeOperator : public Base {
 public:
  explicit NodeOperator(BoundStep step) : step_(std::move(step)) {}

  [[nodiscard]] std::vector<std::string> describe() const override { return treefold::describe(step_.ops); }
  void mark_usage(std::span<Usage* const> inputs) const override {
    treefold::mark_usage(step_.ops, step_.record, *step_.result, inputs);
  }

 protected:
  [[nodiscard]] const BoundStep& step() const { return step_; }

 private:
  BoundStep step_;
};

class StreamingNode final : public NodeOperator<StreamOperator> {
 public:
  using NodeOperator::NodeOperator;

  [[nodiscard]] std::string division() const override { return "by any batch of " + step().inputs.front(); }
  [[nodiscard]] std::unique_ptr<Transform> start(std::vector<Batch> inputs, Context& context) const override {
    return std::make_unique<NodeTransform>(step(), inputs, context);
  }
};

class WholeNode final : public NodeOperator<TableOperator> {
 public:
  WholeNode(BoundStep step, std::size_t whole_ops) : NodeOperator(std::move(step)), whole_ops_(whole_ops) {}

  [[nodiscard]] std::string division() const override {
    const bool groups = std::holds_alternative<Group>(step().ops[whole_ops_ - 1].what);
    return groups ? "not until the rows are grouped, then by group"
                  : "not until the rows are joined, then by any batch";
  }
  [[nodiscard]] std::unique_ptr<TableScan> start(std::vector<Batch> inputs, Context& context) const override {
    return std::make_unique<NodeScan>(step(), whole_ops_, inputs, context);
  }

 private:
  std::size_t whole_ops_;
};

// How many of the first operations need all rows at once.
std::size_t count_whole_ops(const Ops& ops) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < ops.size(); ++i) {
    const auto* join = std::get_if<Join>(&ops[i].what);
    const bool keeps_right = join != nullptr && keeps_unmatched_right(join->kind);
    if (std::holds_alternative<Group>(ops[i].what) || (keeps_right && (join->side.input || count > 0))) count = i + 1;
  }
  return count;
}

}  // namespace

std::shared_ptr<const Operator> make_node_operator(BoundStep step) {
  const std::size_t whole_ops = count_whole_ops(step.ops);
  if (whole_ops == 0) return std::make_shared<StreamingNode>(std::move(step));
  return std::make_shared<WholeNode>(std::move(step), whole_ops);
}

}  // namespace treefold
