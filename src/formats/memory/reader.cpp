// A table is read as a file that states its type. Slices of its batches become columns on all cores.
#include <arrow/util/byte_size.h>

#include "base/errors.h"
#include "formats/arrow/bridge.h"
#include "formats/arrow/status.h"
#include "formats/format_choice.h"
#include "formats/memory/batches.h"
#include "formats/memory/memory.h"
#include "formats/typed/typed_reader.h"

namespace treefold {
namespace {

// A column takes at least a word for each value, however it is stored.
std::size_t bytes_in_a_row(const arrow::RecordBatch& batch) {
  const std::int64_t bytes = arrow::util::ReferencedBufferSize(batch).ValueOr(arrow::util::TotalBufferSize(batch));
  return std::max(static_cast<std::size_t>(bytes / batch.num_rows()), sizeof(Offset) * (1 + batch.num_columns()));
}

class MemoryFile final : public TypedFile {
 public:
  explicit MemoryFile(MemoryTable table)
      : table_(std::move(table)), type_(from_arrow_schema(*table_.batches().schema)) {}

  [[nodiscard]] const TypePtr& type() const override { return type_; }

  void select(Usage usage) override {
    for (std::size_t i = 0; i < type_->fields.size(); ++i) {
      if (usage.field(i) != nullptr) used_.push_back(static_cast<int>(i));
    }
    usage_ = std::make_shared<const Usage>(std::move(usage));
  }

  std::optional<Piece> next(std::size_t bytes) override {
    const arrow::RecordBatchVector& batches = table_.batches().all;
    if (!batch_ || row_ == batch_->num_rows()) {
      if (next_batch_ == batches.size()) return std::nullopt;
      row_bytes_ = bytes_in_a_row(*batches[next_batch_]);
      batch_ = unwrap(batches[next_batch_++]->SelectColumns(used_));
      row_ = 0;
    }
    const auto part = batch_->Slice(row_, static_cast<std::int64_t>(std::max<std::size_t>(1, bytes / row_bytes_)));
    row_ += part->num_rows();
    return Piece{.rows = static_cast<std::size_t>(part->num_rows()),
                 .decode = [part, type = type_, usage = usage_] { return from_arrow_batch(*part, type, *usage); }};
  }

 private:
  MemoryTable table_;
  TypePtr type_;
  std::vector<int> used_;
  std::shared_ptr<const Usage> usage_;

  std::size_t next_batch_ = 0;
  std::shared_ptr<arrow::RecordBatch> batch_;
  std::int64_t row_ = 0;
  std::size_t row_bytes_ = 1;
};

}  // namespace

SourceFiles find_memory_source(const SourceSpec& spec, const Context& context) {
  check_option_names(spec.options, Direction::source, "the source " + spec.name);
  SourceFiles files;
  std::vector<MemoryTable> tables;
  for (const Text& path : spec.paths) {
    if (!context.memory_sources || !context.memory_sources->by_path.contains(path.value)) {
      throw mapping_error("bad-path", path.span, fmt::format("{} is not a table in memory", path.value))
          .with_hint("a program hands such tables to the run, and one source cannot mix them with files");
    }
    files.paths.push_back(path.value);
    tables.push_back(context.memory_sources->by_path.at(path.value));
  }
  files.read_tables = [tables](Reading& reading) {
    return make_typed_reader(reading, "Arrow",
                             [tables](std::size_t file) { return std::make_unique<MemoryFile>(tables[file]); });
  };
  return files;
}

}  // namespace treefold
