#include "physical/sort.h"

#include "base/strings.h"
#include "ops/group.h"
#include "ops/packing.h"
#include "ops/sort.h"
#include "physical/scans.h"

namespace treefold {
namespace {

class SortOperator final : public ShuffleOperator {
 public:
  SortOperator(LogicalSort sort, TypePtr type) : sort_(std::move(sort)), type_(std::move(type)) {}

  [[nodiscard]] std::string division() const override { return "by ranges of the key"; }
  [[nodiscard]] std::vector<std::string> describe() const override { return sort_.description; }
  [[nodiscard]] Result result() const override { return Result::all_rows_by_key; }
  [[nodiscard]] std::vector<SortKey> keys(const Batch& batch) const override {
    return sort_keys(sort_.order, batch.records);
  }

  [[nodiscard]] std::unique_ptr<Scan> start(Start start) const override {
    Batch& table = start.inputs.front();
    Rows rows = sort_rows(keys(table), table.size(), {}, start.context.threads);
    table.records.children.resize(type_->fields.size());
    table.records.type = type_;
    return std::make_unique<GatherScan>(std::move(table), std::move(rows));
  }

 private:
  LogicalSort sort_;
  TypePtr type_;
};

class DistinctOperator final : public ShuffleOperator {
 public:
  explicit DistinctOperator(std::size_t fields) : fields_(fields) {}

  [[nodiscard]] std::string division() const override { return "by value, then merged in the order of first rows"; }
  [[nodiscard]] std::vector<std::string> describe() const override { return {"drop repeats"}; }
  [[nodiscard]] Result result() const override { return Result::first_row_of_key; }
  [[nodiscard]] std::vector<SortKey> keys(const Batch& batch) const override {
    return ascending(std::span(batch.records.children).first(fields_));
  }

  [[nodiscard]] std::unique_ptr<Scan> start(Start start) const override {
    Batch& table = start.inputs.front();
    Rows rows = group_rows(std::span(table.records.children).first(fields_), table.size(), {}, start.context.threads)
                    .first_rows;
    return std::make_unique<GatherScan>(std::move(table), std::move(rows));
  }

 private:
  std::size_t fields_;
};

class FirstRows final : public Transform {
 public:
  explicit FirstRows(std::uint64_t rows) : left_(rows) {}

  [[nodiscard]] bool takes_turns() const override { return true; }

  Chunk apply(const Batch& batch, const Turn& turn) override {
    std::size_t taken = 0;
    turn([&] {
      taken = std::min<std::uint64_t>(left_, batch.size());
      left_ -= taken;
    });
    return {slice(batch, 0, taken)};
  }

 private:
  std::uint64_t left_;
};

class LimitOperator final : public StreamOperator {
 public:
  explicit LimitOperator(std::uint64_t rows) : rows_(rows) {}

  [[nodiscard]] std::string division() const override { return "by any batch, counted in order"; }
  [[nodiscard]] std::vector<std::string> describe() const override {
    return {"keep the first " + counted(rows_, "row")};
  }
  [[nodiscard]] bool counts_rows() const override { return true; }

  [[nodiscard]] std::unique_ptr<Transform> start(Start start) const override {
    return std::make_unique<FirstRows>(rows_ - std::min(rows_, start.rows_before));
  }

 private:
  std::uint64_t rows_;
};

}  // namespace

std::vector<SortKey> sort_keys(std::span<const SortField> order, const Column& records) {
  std::vector<SortKey> keys;
  keys.reserve(order.size());
  for (const auto& [field, descending, nulls_first] : order) {
    keys.push_back({records.children[field], descending, nulls_first});
  }
  return keys;
}

ShufflePtr make_sort_operator(LogicalSort sort, TypePtr type) {
  return std::make_shared<SortOperator>(std::move(sort), std::move(type));
}

ShufflePtr make_distinct_operator(std::size_t fields) { return std::make_shared<DistinctOperator>(fields); }

StreamPtr make_limit_operator(std::uint64_t rows) { return std::make_shared<LimitOperator>(rows); }

}  // namespace treefold
