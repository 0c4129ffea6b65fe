#include "steps/shuffle/arrange.h"

#include "base/strings.h"
#include "ops/packing.h"
#include "ops/sort.h"
#include "plan/division.h"

namespace treefold {
namespace {

class SortOperator final : public ShuffleOperator {
 public:
  explicit SortOperator(Arrangement arrangement) : arrangement_(std::move(arrangement)) {}

  [[nodiscard]] std::string division() const override { return "by ranges of the key"; }
  [[nodiscard]] std::vector<std::string> describe() const override { return arrangement_.description; }
  void mark_usage(std::span<Usage* const> inputs) const override { inputs.front()->use_whole(); }
  [[nodiscard]] Result result() const override { return Result::all_rows_by_key; }

  [[nodiscard]] std::vector<SortKey> keys(const Batch& batch) const override {
    std::vector<SortKey> keys;
    for (const auto& [field, descending, nulls_first] : arrangement_.order) {
      keys.push_back({batch.records.children[field], descending, nulls_first});
    }
    return keys;
  }

  [[nodiscard]] std::unique_ptr<TableScan> start(std::vector<Batch> inputs, Context& context) const override {
    Batch& table = inputs.front();
    Rows rows = sort_rows(keys(table), table.size(), {}, context.threads);
    table.records.children.resize(arrangement_.type->fields.size());
    table.records.type = arrangement_.type;
    return std::make_unique<GatherScan>(std::move(table), std::move(rows));
  }

 private:
  Arrangement arrangement_;
};

class DistinctOperator final : public ShuffleOperator {
 public:
  explicit DistinctOperator(std::size_t fields) : fields_(fields) {}

  [[nodiscard]] std::string division() const override { return "by value, then merged in the order of first rows"; }
  [[nodiscard]] std::vector<std::string> describe() const override { return {"drop repeats"}; }
  void mark_usage(std::span<Usage* const> inputs) const override { inputs.front()->use_whole(); }
  [[nodiscard]] Result result() const override { return Result::first_row_of_key; }

  [[nodiscard]] std::vector<SortKey> keys(const Batch& batch) const override {
    return ascending(std::span(batch.records.children).first(fields_));
  }

  [[nodiscard]] std::unique_ptr<TableScan> start(std::vector<Batch> inputs, Context& /*context*/) const override {
    Batch& table = inputs.front();
    Rows rows = group_rows(std::span(table.records.children).first(fields_), table.size()).first_rows;
    return std::make_unique<GatherScan>(std::move(table), std::move(rows));
  }

 private:
  std::size_t fields_;
};

class FirstRows final : public Transform {
 public:
  explicit FirstRows(std::uint64_t rows) : left_(rows) {}

  [[nodiscard]] bool takes_turns() const override { return true; }
  Batch apply(const Batch& batch, const Turn& turn) override {
    std::size_t taken = 0;
    turn([&] {
      taken = std::min<std::uint64_t>(left_, batch.size());
      left_ -= taken;
    });
    return {slice(batch.records, 0, taken), slice(batch.ordinals, 0, taken)};
  }

 private:
  std::uint64_t left_;
};

class LimitOperator final : public CountingOperator {
 public:
  explicit LimitOperator(std::uint64_t rows) : rows_(rows) {}

  [[nodiscard]] std::string division() const override { return "by any batch, counted in order"; }
  [[nodiscard]] std::vector<std::string> describe() const override {
    return {"keep the first " + counted(rows_, "row")};
  }
  void mark_usage(std::span<Usage* const> inputs) const override { inputs.front()->use_whole(); }
  [[nodiscard]] std::unique_ptr<Transform> start(std::vector<Batch> /*inputs*/, Context& /*context*/) const override {
    return start_after(0);
  }
  [[nodiscard]] std::unique_ptr<Transform> start_after(std::uint64_t rows) const override {
    return std::make_unique<FirstRows>(rows_ - std::min(rows_, rows));
  }

 private:
  std::uint64_t rows_;
};

}  // namespace

std::shared_ptr<const Operator> make_arrange_operator(Arrangement arrangement) {
  return std::make_shared<SortOperator>(std::move(arrangement));
}

std::shared_ptr<const Operator> make_distinct_operator(std::size_t fields) {
  return std::make_shared<DistinctOperator>(fields);
}

std::shared_ptr<const Operator> make_limit_operator(std::uint64_t rows) {
  return std::make_shared<LimitOperator>(rows);
}

}  // namespace treefold
