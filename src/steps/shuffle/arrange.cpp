#include "steps/shuffle/arrange.h"

#include "expr/frame.h"
#include "ops/sort.h"
#include "values/gather.h"

namespace treefold {
namespace {

class ArrangedScan final : public RangeScan {
 public:
  ArrangedScan(const Arrangement& arrangement, Batch input, std::size_t threads)
      : table_(std::move(input)), rows_(RowMap::identity(table_.size())) {
    std::vector<Column>& fields = table_.records.children;
    const std::size_t shown = arrangement.type->fields.size();
    if (arrangement.distinct) rows_ = group_rows(std::span(fields).first(shown), table_.size()).first_rows;
    std::vector<SortKey> keys;
    for (const auto& [field, descending, nulls_first] : arrangement.order) {
      keys.push_back({Binding{share(fields[field]), rows_}.values(), descending, nulls_first});
    }
    if (!keys.empty()) rows_ = rows_.at(sort_rows(keys, rows_.size(), {}, threads));
    fields.resize(shown);
    table_.records.type = arrangement.type;
    set_rows(std::min<std::uint64_t>(rows_.size(), arrangement.limit.value_or(rows_.size())));
  }

 private:
  [[nodiscard]] Batch batch(std::size_t begin, std::size_t end) const override {
    const RowSpan rows = rows_.span().subspan(begin, end - begin);
    return {gather(table_.records, rows), gather(table_.ordinals, rows)};
  }

  Batch table_;
  RowMap rows_;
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

template <class Base>
class Arranging : public Base {
 public:
  explicit Arranging(Arrangement arrangement) : arrangement_(std::move(arrangement)) {}

  [[nodiscard]] std::vector<std::string> describe() const override { return arrangement_.description; }
  void mark_usage(std::span<Usage* const> inputs) const override { inputs.front()->use_whole(); }

 protected:
  [[nodiscard]] const Arrangement& arrangement() const { return arrangement_; }

 private:
  Arrangement arrangement_;
};

class LimitOperator final : public Arranging<StreamOperator> {
 public:
  using Arranging::Arranging;

  [[nodiscard]] std::string division() const override { return "by any batch, counted in order"; }
  [[nodiscard]] std::unique_ptr<Transform> start(std::vector<Batch> /*inputs*/, Context& /*context*/) const override {
    return std::make_unique<FirstRows>(*arrangement().limit);
  }
};

class ArrangeOperator final : public Arranging<TableOperator> {
 public:
  using Arranging::Arranging;

  [[nodiscard]] std::string division() const override { return "not until the rows are in order, then by range"; }
  [[nodiscard]] std::unique_ptr<TableScan> start(std::vector<Batch> inputs, Context& context) const override {
    return std::make_unique<ArrangedScan>(arrangement(), std::move(inputs.front()), context.threads);
  }
};

}  // namespace

std::shared_ptr<const Operator> make_arrange_operator(Arrangement arrangement) {
  if (!arrangement.distinct && arrangement.order.empty())
    return std::make_shared<LimitOperator>(std::move(arrangement));
  return std::make_shared<ArrangeOperator>(std::move(arrangement));
}

}  // namespace treefold
