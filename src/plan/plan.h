// What a job does: stages, each of which makes one dataset from others.
//
// Operators are immutable. What changes during a run lives in the Transform or Scan that they start.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "treefold/job.h"
#include "values/batch.h"
#include "values/gather.h"
#include "values/usage.h"

namespace treefold {

// The way from a record down to some of its values: field numbers, and this for the step from a list to its elements.
using ValuePath = std::vector<std::size_t>;
inline constexpr std::size_t kIntoElements = ~std::size_t{0};

class Operator {
 public:
  Operator() = default;
  Operator(const Operator&) = delete;
  Operator& operator=(const Operator&) = delete;
  virtual ~Operator() = default;

  // For `explain`: how the work may be divided, and a line for each operation.
  [[nodiscard]] virtual std::string division() const = 0;
  [[nodiscard]] virtual std::vector<std::string> describe() const = 0;
  // Marks what it reads of each input.
  virtual void mark_usage(std::span<Usage* const> inputs) const = 0;
  // The values of an input that must come with Column::numbers.
  [[nodiscard]] virtual std::vector<ValuePath> numbered_paths(std::size_t /*input*/) const { return {}; }
};

// Runs its argument when all earlier batches have had their turn.
using Turn = std::function<void(const std::function<void()>&)>;

// One run of a StreamOperator. `apply` is called from many threads at once.
class Transform {
 public:
  Transform() = default;
  Transform(const Transform&) = delete;
  Transform& operator=(const Transform&) = delete;
  virtual ~Transform() = default;

  // If so, `apply` calls `turn` exactly once, and otherwise never.
  [[nodiscard]] virtual bool takes_turns() const { return false; }
  virtual Batch apply(const Batch& batch, const Turn& turn) = 0;
  // After the last batch.
  virtual void report(Summary& /*summary*/) const {}
};

// One run of a TableOperator.
class TableScan : public Scan {
 public:
  // Before the first morsel: what is read of its records. It may leave the other columns unread.
  virtual void narrow_to(const Usage& /*usage*/) {}
  // After the last morsel.
  virtual void report(Summary& /*summary*/) const {}
};

// Takes its first input a batch at a time, and the others whole.
class StreamOperator : public Operator {
 public:
  // `inputs[0]` is empty. The operator and `context` outlive the result.
  [[nodiscard]] virtual std::unique_ptr<Transform> start(std::vector<Batch> inputs, Context& context) const = 0;
};

// Takes all of its inputs whole.
class TableOperator : public Operator {
 public:
  // The operator and `context` outlive the result.
  [[nodiscard]] virtual std::unique_ptr<TableScan> start(std::vector<Batch> inputs, Context& context) const = 0;
};

struct Stage {
  std::string output;
  TypePtr type;  // of its records
  std::vector<std::string> inputs;
  std::shared_ptr<const Operator> op;

  // Null for any other operator.
  [[nodiscard]] const StreamOperator* streaming() const { return dynamic_cast<const StreamOperator*>(op.get()); }
};

// Every stage comes after those that it reads.
using Plan = std::vector<Stage>;

// A scan that makes its batches from ranges of `rows` numbers.
class RangeScan : public TableScan {
 public:
  explicit RangeScan(std::size_t rows = 0) : rows_(rows) {}

  Morsel next(std::size_t bytes) final {
    if (given_ == rows_) return nullptr;
    const std::size_t begin = given_;
    given_ = std::min(rows_, begin + rows_for_bytes(bytes));
    return [this, begin, end = given_] { return batch(begin, end); };
  }

 protected:
  void set_rows(std::size_t rows) { rows_ = rows; }
  // Called from many threads at once.
  [[nodiscard]] virtual Batch batch(std::size_t begin, std::size_t end) const = 0;

 private:
  std::size_t rows_;
  std::size_t given_ = 0;
};

class SliceScan final : public RangeScan {
 public:
  explicit SliceScan(Batch table) : RangeScan(table.size()), table_(std::move(table)) {}

 private:
  [[nodiscard]] Batch batch(std::size_t begin, std::size_t end) const override {
    return {slice(table_.records, begin, end), slice(table_.ordinals, begin, end)};
  }

  Batch table_;
};

}  // namespace treefold
