#include "steps/flatten/operator.h"

#include "expr/evaluate.h"

namespace treefold {
namespace {

bool takes_each_row_once(RowSpan rows) {
  bool in_order = true;
  for (std::size_t i = 0; i < rows.size(); ++i) in_order &= rows[i] == i;
  return in_order;
}

class FlattenTransform final : public Transform {
 public:
  FlattenTransform(const Flattening& flattening, Context& context) : flattening_(&flattening), context_(&context) {}

  Batch apply(const Batch& batch, const Turn& /*turn*/) override {
    const std::vector<Rows> rows = flat_rows(batch);
    std::vector<bool> is_unchanged;
    is_unchanged.reserve(rows.size());
    for (const Rows& level : rows) is_unchanged.push_back(takes_each_row_once(level));
    const std::size_t size = rows.front().size();
    const auto spread = [&](const Column& column, std::size_t level) {
      return is_unchanged[level] && column.size == size ? column : gather(column, rows[level]);
    };
    std::vector<Column> columns;
    columns.reserve(flattening_->values.size());
    for (const auto& [route, level] : flattening_->values) {
      columns.push_back(route ? spread(absent_as_null(column_at(batch.records, *route)), level)
                              : missing_column(plain_type(Kind::null), size));
    }
    return {struct_column(flattening_->output, size, std::move(columns)), spread(batch.ordinals, 0)};
  }

 private:
  [[nodiscard]] std::vector<Rows> flat_rows(const Batch& batch) const {
    std::vector<UnfoldArray> arrays;
    arrays.reserve(flattening_->arrays.size());
    for (const Flattening::Array& array : flattening_->arrays) {
      arrays.push_back({array.parent, offsets_of(column_at(batch.records, array.route))});
    }
    try {
      return unfold(batch.size(), arrays, flattening_->rules);
    } catch (const BadValue& bad) {
      throw error_in_record("exploding-product", bad, flattening_->span, ordinal_at(batch.ordinals, bad.row),
                            *context_);
    }
  }

  const Flattening* flattening_;
  Context* context_;
};

class FlattenOperator final : public StreamOperator {
 public:
  explicit FlattenOperator(Flattening flattening) : flattening_(std::move(flattening)) {}

  [[nodiscard]] std::string division() const override { return "by any batch"; }

  [[nodiscard]] std::vector<std::string> describe() const override {
    std::vector<std::string> lines;
    lines.reserve(flattening_.arrays.size());
    for (const Flattening::Array& array : flattening_.arrays) lines.push_back("expand " + array.path);
    return lines;
  }

  void mark_usage(std::span<Usage* const> inputs) const override {
    for (const Flattening::Array& array : flattening_.arrays) use_route(*inputs[0], *flattening_.input, array.route);
    for (const Flattening::Value& value : flattening_.values) {
      if (value.route) use_route(*inputs[0], *flattening_.input, *value.route).use_whole();
    }
  }

  [[nodiscard]] std::unique_ptr<Transform> start(std::vector<Batch> /*inputs*/, Context& context) const override {
    return std::make_unique<FlattenTransform>(flattening_, context);
  }

 private:
  Flattening flattening_;
};

}  // namespace

std::shared_ptr<const Operator> make_flatten_operator(Flattening flattening) {
  return std::make_shared<FlattenOperator>(std::move(flattening));
}

}  // namespace treefold
