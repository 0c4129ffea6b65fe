// What operators tell the engine so that it can run them on one piece of their inputs at a time: on disk, or on Spark.
#pragma once

#include "expr/frame.h"
#include "ops/keys.h"
#include "plan/plan.h"

namespace treefold {

// The keys of some of a batch's rows. One with a null in it matches nothing.
struct RowKeys {
  std::vector<Column> columns;
  RowMap rows;
};

// May be called from many threads at once.
using KeysOfBatch = std::function<RowKeys(const Batch&)>;

// An input of which a run needs only the rows whose keys it looks up, those of one key in their order.
struct KeyedInput {
  std::size_t input = 0;
  std::string label;
  std::optional<std::string> link_field;  // the summary counts the rows that nothing looks up under this name

  // The keys that the rows of this input have.
  std::function<KeysOfBatch(Context&)> offered;
  // The keys that a batch of the first input looks up. Of `inputs` it takes those in `needs`, which come before this.
  std::function<KeysOfBatch(const std::vector<Batch>& inputs, Context&)> wanted;
  std::vector<std::size_t> needs;
};

class LookupOperator : public StreamOperator {
 public:
  // In the order of the inputs. Its transform takes no turns, and reports nothing but these inputs' links.
  [[nodiscard]] virtual std::vector<KeyedInput> keyed_inputs() const = 0;
};

// Has one input. Its transform takes turns, and needs only to know how many rows came before.
class CountingOperator : public StreamOperator {
 public:
  [[nodiscard]] virtual std::unique_ptr<Transform> start_after(std::uint64_t rows) const = 0;
};

// Has one input, which may be divided into ranges of its keys, and leaves it to the engine to join the results.
class ShuffleOperator : public TableOperator {
 public:
  enum class Result : std::uint8_t {
    all_rows_by_key,  // so the rows of one key may be divided too
    // These two come in the order of each key's first row, and have that row's ordinal.
    first_row_of_key,
    one_from_all_rows_of_key,
  };

  [[nodiscard]] virtual Result result() const = 0;
  [[nodiscard]] virtual std::vector<SortKey> keys(const Batch& batch) const = 0;
};

// The result of a shuffle that only picks rows.
class GatherScan final : public RangeScan {
 public:
  GatherScan(Batch table, Rows rows) : RangeScan(rows.size()), table_(std::move(table)), rows_(std::move(rows)) {}

 private:
  [[nodiscard]] Batch batch(std::size_t begin, std::size_t end) const override {
    const RowSpan rows = RowSpan(rows_).subspan(begin, end - begin);
    return {gather(table_.records, rows), gather(table_.ordinals, rows)};
  }

  Batch table_;
  Rows rows_;
};

// Gives its inputs one after the other, which the engine does by itself.
class ConcatOperator : public Operator {
 public:
  [[nodiscard]] std::string division() const override { return "by any batch"; }
  [[nodiscard]] std::vector<std::string> describe() const override { return {"one after the other"}; }
  void mark_usage(std::span<Usage* const> inputs) const override {
    for (Usage* input : inputs) input->use_whole();
  }
};

}  // namespace treefold
