// Tables from Arrow's C streams, and back.
#include <arrow/array/data.h>
#include <arrow/c/bridge.h>

#include "base/errors.h"
#include "base/memory_address.h"
#include "formats/arrow/lent_buffer.h"
#include "formats/arrow/status.h"
#include "formats/memory/batches.h"

namespace treefold {
namespace {

std::shared_ptr<arrow::ArrayData> lent(const std::shared_ptr<arrow::ArrayData>& array) {
  auto marked = array->Copy();
  for (auto& buffer : marked->buffers) {
    if (buffer) buffer = std::make_shared<LentBuffer>(buffer);
  }
  for (auto& child : marked->child_data) child = lent(child);
  return marked;
}

MemoryTable::Batches read_batches(ArrowArrayStream* stream) {
  const auto reader = unwrap(arrow::ImportRecordBatchReader(stream));
  MemoryTable::Batches batches{reader->schema()};
  while (const auto batch = unwrap(reader->Next())) {
    if (batch->num_rows() == 0) continue;
    check(batch->ValidateFull());
    arrow::ArrayDataVector columns = batch->column_data();
    std::ranges::transform(columns, columns.begin(), lent);
    batches.all.push_back(arrow::RecordBatch::Make(batches.schema, batch->num_rows(), std::move(columns)));
  }
  return batches;
}

}  // namespace

MemoryTable MemoryTable::from_arrow(ArrowArrayStream* stream) {
  try {
    return MemoryTable(std::make_shared<Batches>(read_batches(stream)));
  } catch (const ArrowFailure& failure) {
    throw data_error("bad-stream", fmt::format("the Arrow stream cannot be read as a table: {}", failure.what()));
  }
}

void MemoryTable::to_arrow(ArrowArrayStream* stream) const {
  check(
      arrow::ExportRecordBatchReader(unwrap(arrow::RecordBatchReader::Make(batches_->all, batches_->schema)), stream));
}

std::uint64_t MemoryTable::size() const {
  std::uint64_t rows = 0;
  for (const auto& batch : batches_->all) rows += batch->num_rows();
  return rows;
}

std::string MemorySources::add(const std::string& name, MemoryTable table) {
  return by_path.insert_or_assign(std::string(kMemoryPrefix) + name, std::move(table)).first->first;
}

}  // namespace treefold
