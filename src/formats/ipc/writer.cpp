// Each batch is encoded and compressed on its own thread, and only written in turn.
#include <arrow/array/array_nested.h>
#include <arrow/io/interfaces.h>
#include <arrow/ipc/dictionary.h>
#include <arrow/ipc/writer.h>
#include <arrow/record_batch.h>
#include <arrow/util/compression.h>

#include "base/errors.h"
#include "formats/arrow/bridge.h"
#include "formats/arrow/status.h"
#include "formats/ipc/ipc.h"
#include "values/cast.h"

namespace treefold {
namespace {

// The output's errors pass through Arrow as exceptions.
class ArrowOutput final : public arrow::io::OutputStream {
 public:
  explicit ArrowOutput(treefold::OutputStream& output) : output_(output) {}

  using arrow::io::OutputStream::Write;
  arrow::Status Write(const void* data, std::int64_t size) override {
    output_.write({static_cast<const char*>(data), static_cast<std::size_t>(size)});
    position_ += size;
    return arrow::Status::OK();
  }
  [[nodiscard]] arrow::Result<std::int64_t> Tell() const override { return position_; }
  arrow::Status Close() override { return arrow::Status::OK(); }
  [[nodiscard]] bool closed() const override { return false; }

 private:
  treefold::OutputStream& output_;
  std::int64_t position_ = 0;
};

arrow::ipc::IpcWriteOptions options_of(const Yaml* compression) {
  static const std::vector<std::string> names = {"none", "zstd", "lz4"};
  constexpr std::array kCodecs = {arrow::Compression::UNCOMPRESSED, arrow::Compression::ZSTD,
                                  arrow::Compression::LZ4_FRAME};
  const auto codec = kCodecs.at(compression != nullptr ? compression->as_choice(names) : 0);
  return {.memory_pool = arrow::system_memory_pool(),
          .codec = unwrap(arrow::util::Codec::Create(codec)),
          .use_threads = false};
}

class IpcWriter final : public Writer {
 public:
  IpcWriter(const Writing& writing, bool is_stream)
      : writing_(writing),
        is_stream_(is_stream),
        options_(options_of(writing.options.find("compression"))),
        type_(storable_type(writing.type)),
        schema_(to_arrow_schema(*type_)),
        records_(arrow::struct_(schema_->fields())) {}

  void begin(OutputStream& output) override {
    output_ = std::make_unique<ArrowOutput>(output);
    writer_ = unwrap(is_stream_ ? arrow::ipc::internal::MakePayloadStreamWriter(output_.get(), options_)
                                : arrow::ipc::internal::MakePayloadFileWriter(output_.get(), schema_, options_));
    arrow::ipc::IpcPayload payload;
    check(arrow::ipc::GetSchemaPayload(*schema_, options_, arrow::ipc::DictionaryFieldMapper(*schema_), &payload));
    check(writer_->Start());
    check(writer_->WritePayload(payload));
  }

  std::function<void()> prepare(const Batch& batch) override {
    arrow::ipc::IpcPayload payload;
    try {
      const auto array = to_arrow(cast(batch.records, type_, CastMode::exact), records_);
      const auto arrays = arrow::RecordBatch::Make(schema_, array->length(), array->data()->child_data);
      check(arrow::ipc::GetRecordBatchPayload(*arrays, options_, &payload));
    } catch (const BadValue& bad) {
      throw data_error("unwritable",
                       fmt::format("{} cannot be written as Arrow IPC: {}", writing_.dataset, bad.message),
                       writing_.span);
    }
    return [this, payload = std::move(payload)] { check(writer_->WritePayload(payload)); };
  }

  void finish() override { check(writer_->Close()); }

 private:
  const Writing& writing_;
  bool is_stream_;
  arrow::ipc::IpcWriteOptions options_;
  TypePtr type_;
  std::shared_ptr<arrow::Schema> schema_;
  std::shared_ptr<arrow::DataType> records_;
  std::unique_ptr<ArrowOutput> output_;
  std::unique_ptr<arrow::ipc::internal::IpcPayloadWriter> writer_;
};

}  // namespace

std::unique_ptr<Writer> make_ipc_file_writer(const Writing& writing) {
  return std::make_unique<IpcWriter>(writing, /*is_stream=*/false);
}

std::unique_ptr<Writer> make_ipc_stream_writer(const Writing& writing) {
  return std::make_unique<IpcWriter>(writing, /*is_stream=*/true);
}

}  // namespace treefold
