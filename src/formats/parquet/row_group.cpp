#include "formats/parquet/row_group.h"

#include <arrow/record_batch.h>
#include <parquet/arrow/reader.h>
#include <parquet/column_page.h>
#include <parquet/column_reader.h>
#include <parquet/statistics.h>

#include "base/errors.h"
#include "formats/arrow/bridge.h"
#include "formats/arrow/status.h"
#include "formats/parquet/field_reader.h"
#include "formats/parquet/int96.h"
#include "formats/typed/typed_reader.h"
#include "values/gather.h"
#include "values/type_text.h"

namespace treefold {
namespace {

constexpr std::size_t kChunkBytes = std::size_t{1} << 20;
constexpr std::size_t kMostChunksAhead = 16;
constexpr double kValueBytes = 8;
constexpr double kShortEntryBytes = 32;

// A dictionary can make a leaf far larger in memory than in the file.
double decoded_bytes(parquet::RowGroupReader& group, int leaf) {
  const auto chunk = group.metadata()->ColumnChunk(leaf);
  const auto values = static_cast<double>(chunk->num_values());
  const double least = std::max(values * kValueBytes, static_cast<double>(chunk->total_uncompressed_size()));
  if (chunk->type() != parquet::Type::BYTE_ARRAY && chunk->type() != parquet::Type::FIXED_LEN_BYTE_ARRAY) return least;
  if (const auto sizes = chunk->size_statistics(); sizes && sizes->unencoded_byte_array_data_bytes) {
    return (values * kValueBytes) + static_cast<double>(*sizes->unencoded_byte_array_data_bytes);
  }
  if (!chunk->has_dictionary_page()) return least;
  // This bound spares unpacking a large dictionary twice. It is far too high for a small one, as it counts the indices.
  if (const auto stated = chunk->encoded_statistics();
      stated && stated->has_distinct_count && stated->distinct_count > 0) {
    const double entry =
        static_cast<double>(chunk->total_uncompressed_size()) / static_cast<double>(stated->distinct_count);
    if (entry <= kShortEntryBytes) return least + (values * entry);
  }
  const auto pages = group.GetColumnPageReader(leaf);
  const auto page = pages->NextPage();
  if (!page || page->type() != parquet::PageType::DICTIONARY_PAGE) return least;
  const int entries = static_cast<const parquet::DictionaryPage&>(*page).num_values();
  return least + (values * page->size() / std::max(entries, 1));
}

// Reads the INT96 leaf at `path` in `column` anew.
void refill(Column& column, std::span<const std::size_t> path, parquet::ColumnReader& reader) {
  if (path.empty()) {
    fill_from_int96(reader, column);
    return;
  }
  try {
    refill(column.children[path.front()], path.subspan(1), reader);
  } catch (BadValue& bad) {
    if (column.offsets) {
      bad.row = segment_of(offsets_of(column), bad.row);
    } else {
      bad.inside(spell_name(column.type->fields[path.front()].name));
    }
    throw;
  }
}

}  // namespace

struct RowGroupDecoder::Cursor {
  std::mutex mutex;
  std::optional<FieldReader> direct;
  std::unique_ptr<arrow::RecordBatchReader> batches;  // in its place
  std::vector<std::pair<const Leaf*, std::shared_ptr<parquet::ColumnReader>>> int96_leaves;
  std::size_t next_chunk = 0;
  std::map<std::size_t, Column> decoded;  // and not yet taken
  std::exception_ptr failure;             // of `next_chunk`
};

RowGroupDecoder::RowGroupDecoder(std::shared_ptr<const LeafSelection> selection, ChosenGroup chosen)
    : selection_(std::move(selection)),
      index_(chosen.index),
      first_row_(chosen.first_row),
      fetched_(std::move(chosen.fetched)),
      cursors_(selection_->fields.size()) {
  const auto group = selection_->file->pages().RowGroup(index_);
  rows_ = static_cast<std::size_t>(group->metadata()->num_rows());
  double bytes = 0;
  for (const FieldSelection& field : selection_->fields) {
    for (const Leaf& leaf : field.leaves) bytes += decoded_bytes(*group, leaf.index);
  }
  row_bytes_ = static_cast<std::size_t>(
      std::clamp<double>(bytes / static_cast<double>(std::max<std::size_t>(rows_, 1)), kValueBytes, kChunkBytes));
  chunk_rows_ = kChunkBytes / row_bytes_;
  if (!std::ranges::all_of(selection_->fields,
                           [&](const auto& field) { return FieldReader::can_read(*selection_->file, field); })) {
    reader_ = selection_->file->open_arrays(chunk_rows_);
  }
}

RowGroupDecoder::~RowGroupDecoder() = default;

std::size_t RowGroupDecoder::rows_in(std::size_t chunk) const {
  return std::min(chunk_rows_, rows_ - std::min(rows_, chunk * chunk_rows_));
}

Column RowGroupDecoder::take(std::size_t chunk, const Queue& later) {
  const TypePtr& type = selection_->file->type();
  const std::size_t rows = rows_in(chunk);
  Column records = struct_column(type, rows, std::vector<Column>(type->fields.size(), {.size = rows}));
  for (std::size_t field = 0; field < cursors_.size(); ++field) {
    Cursor& cursor = cursors_[field];
    std::unique_lock lock(cursor.mutex, std::defer_lock);
    while (!lock.owns_lock() && !lock.try_lock()) {
      if (std::ranges::none_of(later, [&](const auto& group) { return group->decode_ahead(field); })) lock.lock();
    }
    while (cursor.next_chunk <= chunk) {
      if (cursor.failure) std::rethrow_exception(cursor.failure);
      advance(field);
    }
    records.children[selection_->fields[field].field] = std::move(cursor.decoded.extract(chunk).mapped());
  }
  return records;
}

bool RowGroupDecoder::help(const Queue& later) {
  for (std::size_t i = 0; i < cursors_.size(); ++i) {
    if (decode_ahead(helped_++ % cursors_.size())) return true;
  }
  return std::ranges::any_of(later, [](const auto& group) { return group->help({}); });
}

bool RowGroupDecoder::decode_ahead(std::size_t field) {
  Cursor& cursor = cursors_[field];
  const std::unique_lock lock(cursor.mutex, std::try_to_lock);
  if (!lock || cursor.failure || cursor.decoded.size() >= kMostChunksAhead || rows_in(cursor.next_chunk) == 0) {
    return false;
  }
  advance(field);
  return true;
}

// A failure waits for the thread that takes its chunk, so that the earliest one is reported.
void RowGroupDecoder::advance(std::size_t field) {
  Cursor& cursor = cursors_[field];
  const ParquetFile& file = *selection_->file;
  try {
    try {
      cursor.decoded.emplace(cursor.next_chunk, decode(field));
      ++cursor.next_chunk;
    } catch (BadValue& bad) {
      bad.inside(spell_name(file.type()->fields[selection_->fields[field].field].name));
      rethrow_in_file(kParquetName, file.name(), first_row_ + (cursor.next_chunk * chunk_rows_));
    } catch (...) {
      rethrow_in_file(kParquetName, file.name());
    }
  } catch (...) {
    cursor.failure = std::current_exception();
  }
}

Column RowGroupDecoder::decode(std::size_t field) {
  Cursor& cursor = cursors_[field];
  const ParquetFile& file = *selection_->file;
  const FieldSelection& selected = selection_->fields[field];
  const TypePtr& type = file.type()->fields[selected.field].type;
  if (cursor.next_chunk == 0 && FieldReader::can_read(file, selected)) cursor.direct.emplace(file, selected, index_);
  if (cursor.direct) return cursor.direct->read(rows_in(cursor.next_chunk));
  if (!cursor.batches) {
    std::vector<int> indices;
    for (const Leaf& leaf : selected.leaves) {
      indices.push_back(leaf.index);
      if (file.is_int96(leaf))
        cursor.int96_leaves.emplace_back(&leaf, file.pages().RowGroup(index_)->Column(leaf.index));
    }
    cursor.batches = unwrap(reader_->GetRecordBatchReader({index_}, indices));
  }
  // A batch ends early where a dictionary does.
  std::vector<Column> parts;
  for (std::size_t rows = 0; rows != rows_in(cursor.next_chunk); rows += parts.back().size) {
    const auto batch = unwrap(cursor.batches->Next());
    if (!batch || batch->num_columns() != 1 || rows + batch->num_rows() > rows_in(cursor.next_chunk)) {
      throw ArrowFailure("a column does not have the rows that its row group promises");
    }
    check(batch->Validate());
    try {
      parts.push_back(from_arrow(*batch->column(0), type, selected.usage));
    } catch (BadValue& bad) {
      bad.row += rows;
      throw;
    }
  }
  Column column = concatenate(std::move(parts));
  for (const auto& [leaf, reader] : cursor.int96_leaves) refill(column, leaf->path, *reader);
  return column;
}

}  // namespace treefold
