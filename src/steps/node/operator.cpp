#include "steps/node/operator.h"

#include "base/strings.h"
#include "steps/node/lookups.h"
#include "steps/node/runner.h"

namespace treefold {
namespace {

class NodeTransform final : public Transform {
 public:
  NodeTransform(const NodeStage& stage, std::span<const Batch> inputs, Context& context)
      : stage_(&stage), evaluator_(context), runner_(stage.ops, inputs, evaluator_) {}

  Batch apply(const Batch& batch, const Turn& /*turn*/) override {
    const FramePtr unit = unit_frame();
    const FramePtr rows = runner_.run(stage_->ops, records_frame(unit, batch, stage_->record), unit, evaluator_);
    const Binding& record = rows->find(stage_->record);
    return {evaluator_.values(*stage_->result, rows), Binding{.column = record.ordinals, .rows = record.rows}.values()};
  }

  void report(Summary& summary) const override { runner_.report(summary); }

 private:
  const NodeStage* stage_;
  Evaluator evaluator_;
  NodeRunner runner_;
};

class NodeOperator final : public LookupOperator {
 public:
  explicit NodeOperator(NodeStage stage) : stage_(std::move(stage)) {}

  [[nodiscard]] std::string division() const override {
    std::vector<std::string> parts{"by any batch of " + stage_.first_input};
    each_op(stage_.ops, [&](const Op& op) {
      const auto* join = std::get_if<Join>(&op.what);
      if (join == nullptr || !join->side.input) return;
      parts.push_back(join->side.label + (is_keyed(*join) ? " by the keys that are looked up" : " whole"));
    });
    return join(parts, "; ");
  }
  [[nodiscard]] std::vector<std::string> describe() const override { return treefold::describe(stage_.ops); }
  void mark_usage(std::span<Usage* const> inputs) const override {
    treefold::mark_usage(stage_.ops, *stage_.result, {{stage_.record, inputs.front()}}, inputs);
  }
  [[nodiscard]] std::vector<ValuePath> numbered_paths(std::size_t input) const override {
    return stage_.numbered_paths[input];
  }
  [[nodiscard]] std::vector<KeyedInput> keyed_inputs() const override { return find_lookups(stage_); }
  [[nodiscard]] std::unique_ptr<Transform> start(std::vector<Batch> inputs, Context& context) const override {
    return std::make_unique<NodeTransform>(stage_, inputs, context);
  }

 private:
  NodeStage stage_;
};

}  // namespace

std::shared_ptr<const Operator> make_node_operator(NodeStage stage) {
  return std::make_shared<NodeOperator>(std::move(stage));
}

}  // namespace treefold
