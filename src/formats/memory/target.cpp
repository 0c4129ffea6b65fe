// Each batch is converted on its own thread, and only handed over in turn.
#include <arrow/array/array_base.h>
#include <arrow/type.h>

#include "base/errors.h"
#include "formats/arrow/bridge.h"
#include "formats/memory/batches.h"
#include "formats/memory/memory.h"
#include "values/cast.h"

namespace treefold {
namespace {

class MemoryTarget final : public Target {
 public:
  MemoryTarget(std::string dataset, const TypePtr& records, bool is_stream, std::function<void(MemoryTable)> receive)
      : dataset_(std::move(dataset)),
        is_stream_(is_stream),
        receive_(std::move(receive)),
        type_(storable_type(records)),
        schema_(to_arrow_schema(*type_)),
        records_(arrow::struct_(schema_->fields())) {}

  [[nodiscard]] bool is_stream() const override { return is_stream_; }

  void open(Commit& /*commit*/) override {
    if (is_stream_) hand_over();
  }

  std::function<void()> prepare(const Batch& batch, std::uint64_t /*first_record*/) override {
    if (batch.size() == 0) return [] {};
    return [this, converted = converted(batch.records)] {
      batches_.push_back(converted);
      if (is_stream_) hand_over();
    };
  }

  void finish() override {
    if (!is_stream_) hand_over();
  }

  [[nodiscard]] std::vector<std::string> files() const override { return {}; }

 private:
  [[nodiscard]] std::shared_ptr<arrow::RecordBatch> converted(const Column& records) const {
    try {
      const auto array = to_arrow(cast(records, type_, CastMode::exact), records_);
      return arrow::RecordBatch::Make(schema_, array->length(), array->data()->child_data);
    } catch (const BadValue& bad) {
      throw data_error("unwritable", fmt::format("{} cannot be given as Arrow: {}", dataset_, bad.message));
    }
  }

  void hand_over() {
    receive_(MemoryTable(std::make_shared<MemoryTable::Batches>(schema_, std::exchange(batches_, {}))));
  }

  std::string dataset_;
  bool is_stream_;
  std::function<void(MemoryTable)> receive_;
  TypePtr type_;
  std::shared_ptr<arrow::Schema> schema_;
  std::shared_ptr<arrow::DataType> records_;
  arrow::RecordBatchVector batches_;
};

}  // namespace

std::unique_ptr<Target> make_keeping_target(const std::string& dataset, const TypePtr& records,
                                            std::function<void(MemoryTable)> receive) {
  return std::make_unique<MemoryTarget>(dataset, records, /*is_stream=*/false, std::move(receive));
}

std::unique_ptr<Target> make_streaming_target(const std::string& dataset, const TypePtr& records,
                                              std::function<void(MemoryTable)> receive) {
  return std::make_unique<MemoryTarget>(dataset, records, /*is_stream=*/true, std::move(receive));
}

}  // namespace treefold
