#include "steps/shuffle/concat.h"

namespace treefold {
namespace {

class ConcatScan final : public TableScan {
 public:
  explicit ConcatScan(std::vector<Batch> inputs) {
    for (Batch& input : inputs) scans_.push_back(std::make_unique<SliceScan>(std::move(input)));
  }

  Morsel next(std::size_t bytes) override {
    for (; current_ < scans_.size(); ++current_) {
      if (Morsel morsel = scans_[current_]->next(bytes)) return morsel;
    }
    return nullptr;
  }

 private:
  std::vector<std::unique_ptr<Scan>> scans_;
  std::size_t current_ = 0;
};

class ConcatOperator final : public TableOperator {
 public:
  [[nodiscard]] std::string division() const override { return "by any batch"; }
  [[nodiscard]] std::vector<std::string> describe() const override { return {"one after the other"}; }
  void mark_usage(std::span<Usage* const> inputs) const override {
    for (Usage* input : inputs) input->use_whole();
  }
  [[nodiscard]] std::unique_ptr<TableScan> start(std::vector<Batch> inputs, Context& /*context*/) const override {
    return std::make_unique<ConcatScan>(std::move(inputs));
  }
};

}  // namespace

Stage make_concat_stage(std::string output, TypePtr type, std::vector<std::string> inputs) {
  return {std::move(output), std::move(type), std::move(inputs), std::make_shared<ConcatOperator>()};
}

}  // namespace treefold
