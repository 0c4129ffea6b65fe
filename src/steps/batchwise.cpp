#include "steps/batchwise.h"

namespace treefold {
namespace {

class BatchwiseTransform final : public Transform {
 public:
  BatchwiseTransform(const Batchwise& work, Context& context) : work_(&work), context_(&context) {}

  Batch apply(const Batch& batch, const Turn& /*turn*/) override { return work_->apply(batch, *context_); }

 private:
  const Batchwise* work_;
  Context* context_;
};

class BatchwiseOperator final : public StreamOperator {
 public:
  explicit BatchwiseOperator(Batchwise work) : work_(std::move(work)) {}

  [[nodiscard]] std::string division() const override { return "by any batch"; }
  [[nodiscard]] std::vector<std::string> describe() const override { return {work_.description}; }
  void mark_usage(std::span<Usage* const> inputs) const override { inputs.front()->use_whole(); }
  [[nodiscard]] std::vector<ValuePath> numbered_paths(std::size_t /*input*/) const override {
    return std::vector<ValuePath>(work_.needs_numbers ? 1 : 0);
  }
  [[nodiscard]] std::unique_ptr<Transform> start(std::vector<Batch> /*inputs*/, Context& context) const override {
    return std::make_unique<BatchwiseTransform>(work_, context);
  }

 private:
  Batchwise work_;
};

}  // namespace

Stage make_batchwise_stage(std::string output, TypePtr type, std::string input, Batchwise work) {
  return {std::move(output), std::move(type), {std::move(input)}, std::make_shared<BatchwiseOperator>(std::move(work))};
}

}  // namespace treefold
