// Loads and checks a file's batches one after the other. Their slices become columns on all cores.
#include <arrow/array/array_base.h>
#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>
#include <arrow/ipc/reader.h>
#include <arrow/util/byte_size.h>

#include "base/errors.h"
#include "formats/arrow/bridge.h"
#include "formats/arrow/input.h"
#include "formats/arrow/status.h"
#include "formats/ipc/ipc.h"
#include "formats/typed/typed_reader.h"

namespace treefold {
namespace {

constexpr std::string_view kFileMagic = "ARROW1";
constexpr std::string_view kFirstFeatherMagic = "FEA1";
constexpr std::string_view kMessageMagic = "\xFF\xFF\xFF\xFF";

// Nulls and empty structs take no room, so a few bytes can claim any number of them.
constexpr std::int64_t kMostValuesWithoutBytes = std::int64_t{1} << 28;

void check_claimed_lengths(const arrow::ArrayData& data, std::int64_t batch_bytes) {
  const bool has_runs = data.type->id() == arrow::Type::RUN_END_ENCODED;
  if (!has_runs && data.length / CHAR_BIT > batch_bytes && data.length > kMostValuesWithoutBytes) {
    throw DamagedFile(fmt::format("a batch of {} bytes claims {} values", batch_bytes, fmt::group_digits(data.length)));
  }
  for (const auto& child : data.child_data) check_claimed_lengths(*child, batch_bytes);
}

std::string magic_at(const RandomInput& input, std::uint64_t offset) {
  std::string magic(kFileMagic.size(), '\0');
  magic.resize(input.read_at(offset, magic));
  return magic;
}

class IpcFile final : public TypedFile {
 public:
  explicit IpcFile(const std::shared_ptr<const RandomInput>& input) : input_(arrow_input(input)) {
    const std::string start = magic_at(*input, 0);
    if (start.starts_with(kFirstFeatherMagic)) throw DamagedFile("it is Feather 1, and only Feather 2 is Arrow IPC");
    is_stream_ = start != kFileMagic;
    if (!is_stream_ && magic_at(*input, input->size() - kFileMagic.size()) != kFileMagic) {
      throw DamagedFile("its footer is missing");
    }
    open({});
    type_ = from_arrow_schema(is_stream_ ? *stream_->schema() : *file_->schema());
  }

  [[nodiscard]] const TypePtr& type() const override { return type_; }

  void select(Usage usage) override {
    std::vector<int> fields;
    for (std::size_t i = 0; i < type_->fields.size(); ++i) {
      if (usage.field(i) != nullptr) fields.push_back(static_cast<int>(i));
    }
    open(std::move(fields));
    usage_ = std::make_shared<const Usage>(std::move(usage));
  }

  std::optional<Piece> next(std::size_t bytes) override {
    while (!batch_ || row_ == batch_->num_rows()) {
      if (!load_batch()) return std::nullopt;
    }
    const auto wanted = static_cast<std::int64_t>(std::max<std::size_t>(1, bytes / row_bytes_));
    const auto part = batch_->Slice(row_, wanted);
    row_ += part->num_rows();
    return Piece{static_cast<std::size_t>(part->num_rows()), progress(),
                 [part, type = type_, usage = usage_] { return from_arrow_batch(*part, type, *usage); }};
  }

 private:
  // To Arrow, no fields means all.
  void open(std::vector<int> fields) {
    const arrow::ipc::IpcReadOptions options{.memory_pool = reading_pool(),
                                             .included_fields = std::move(fields),
                                             .use_threads = false,
                                             .ensure_alignment = arrow::ipc::Alignment::kDataTypeSpecificAlignment};
    check(input_->Seek(0));
    try {
      if (is_stream_) {
        stream_ = unwrap(arrow::ipc::RecordBatchStreamReader::Open(input_, options));
      } else {
        file_ = unwrap(arrow::ipc::RecordBatchFileReader::Open(input_, options));
      }
    } catch (const ArrowFailure& failure) {
      if (std::string_view(failure.what()).find("flatbuffer") == std::string_view::npos) throw;
      throw DamagedFile("its schema is damaged, or nests deeper than Arrow's limit of about 120 levels");
    }
  }

  bool load_batch() {
    batch_ = nullptr;
    if (is_stream_) {
      batch_ = unwrap(stream_->Next());
      if (!batch_) refuse_second_stream();
    } else if (next_batch_ < file_->num_record_batches()) {
      batch_ = unwrap(file_->ReadRecordBatch(next_batch_++));
    }
    if (!batch_) return false;
    check(batch_->Validate());
    const std::int64_t bytes = arrow::util::TotalBufferSize(*batch_);
    for (const auto& column : batch_->column_data()) check_claimed_lengths(*column, bytes);
    if (batch_->num_columns() == 0) check_claimed_lengths({arrow::null(), batch_->num_rows()}, bytes);
    check(batch_->ValidateFull());
    row_ = 0;
    // A column takes at least a word for each value, however it is stored.
    const std::int64_t stored = bytes / std::max<std::int64_t>(1, batch_->num_rows());
    row_bytes_ = std::max(static_cast<std::size_t>(stored), sizeof(Offset) * (1 + batch_->columns().size()));
    return true;
  }

  // Arrow stops at the first end marker, and would leave the records behind it unread.
  void refuse_second_stream() const {
    const std::shared_ptr<arrow::Buffer> rest = unwrap(input_->Read(std::ssize(kMessageMagic)));
    if (std::string_view(*rest) != kMessageMagic) return;
    throw BadValue("another Arrow stream follows the end of this one",
                   "keep each stream in a file of its own, and read them with a glob");
  }

  [[nodiscard]] double progress() const {
    if (!is_stream_) return static_cast<double>(next_batch_) / file_->num_record_batches();
    return static_cast<double>(unwrap(input_->Tell())) / static_cast<double>(unwrap(input_->GetSize()));
  }

  std::shared_ptr<arrow::io::RandomAccessFile> input_;
  bool is_stream_ = false;
  std::shared_ptr<arrow::ipc::RecordBatchStreamReader> stream_;
  std::shared_ptr<arrow::ipc::RecordBatchFileReader> file_;
  TypePtr type_;
  std::shared_ptr<const Usage> usage_;

  int next_batch_ = 0;
  std::shared_ptr<arrow::RecordBatch> batch_;
  std::int64_t row_ = 0;
  std::size_t row_bytes_ = 1;
};

}  // namespace

std::unique_ptr<Reader> make_ipc_reader(Reading& reading) {
  return make_typed_reader(reading, "Arrow IPC", [&reading](std::size_t file) {
    return std::make_unique<IpcFile>(reading.files[file].open_random());
  });
}

}  // namespace treefold
