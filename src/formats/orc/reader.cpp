// liborc decodes a file's rows in order, and its batches point into its own buffers. So a piece is made into
// columns at once, and only what follows runs on all cores.
#include <malloc.h>

#include <orc/Exceptions.hh>
#include <orc/OrcFile.hh>

#include "base/errors.h"
#include "base/limits.h"
#include "base/strings.h"
#include "formats/arrow/input.h"
#include "formats/orc/bridge.h"
#include "formats/orc/footer.h"
#include "formats/orc/orc.h"
#include "formats/typed/logical_types.h"
#include "formats/typed/typed_reader.h"
#include "values/builder.h"
#include "values/calendar.h"

namespace treefold {
namespace {

constexpr std::size_t kFirstRows = 16;
constexpr std::size_t kProbedRows = 1024;

class OrcInput final : public orc::InputStream {
 public:
  explicit OrcInput(const InputFile& file) : input_(file.open_random()), name_(file.name()) {}

  [[nodiscard]] std::uint64_t getLength() const override { return input_->size(); }
  [[nodiscard]] std::uint64_t getNaturalReadSize() const override { return 128 << 10; }
  [[nodiscard]] const std::string& getName() const override { return name_; }
  void read(void* out, std::uint64_t size, std::uint64_t offset) override {
    if (offset > input_->size() || input_->read_at(offset, {static_cast<char*>(out), size}) != size) {
      throw DamagedFile("it ends too early");
    }
  }

 private:
  std::shared_ptr<const RandomInput> input_;
  std::string name_;
};

// liborc asks for whatever size a damaged file names, and does not look at what it gets.
class CheckedPool final : public orc::MemoryPool {
 public:
  char* malloc(std::uint64_t size) override {
    if (size > kMaxRecordBytes) throw DamagedFile("a part of it claims more than the limit of 1 GiB");
    check_unpacked_bytes(bytes_ + size);
    void* block = std::malloc(size);
    if (block == nullptr) throw std::bad_alloc();
    bytes_ += malloc_usable_size(block);
    return static_cast<char*>(block);
  }
  void free(char* block) override {
    bytes_ -= malloc_usable_size(block);
    std::free(block);
  }

 private:
  std::atomic<std::uint64_t> bytes_ = 0;
};

// liborc adds all that lies above and below a column.
void select_columns(const orc::Type& stored, const Usage& usage, std::list<std::uint64_t>& ids) {
  if (!usage.is_whole() && stored.getKind() == orc::LIST) return select_columns(*stored.getSubtype(0), usage, ids);
  if (usage.is_whole() || stored.getKind() != orc::STRUCT || stored.getSubtypeCount() == 0) {
    return ids.push_back(stored.getColumnId());
  }
  const std::size_t known = ids.size();
  for (std::uint64_t i = 0; i < stored.getSubtypeCount(); ++i) {
    if (const Usage* field = usage.field(i)) select_columns(*stored.getSubtype(i), *field, ids);
  }
  if (ids.size() == known) select_columns(*stored.getSubtype(0), Usage(), ids);
}

bool has_nanoseconds(const orc::ColumnVectorBatch& batch) {
  const auto& timestamps = dynamic_cast<const orc::TimestampVectorBatch&>(batch);
  for (std::size_t row = 0; row < batch.numElements; ++row) {
    if ((!batch.hasNulls || batch.notNull[row] != 0) && timestamps.nanoseconds[row] % kNanosPerMicro != 0) return true;
  }
  return false;
}

// The batches of a nested one's selected children.
std::vector<orc::ColumnVectorBatch*> children_of(orc::ColumnVectorBatch& batch) {
  if (auto* structs = dynamic_cast<orc::StructVectorBatch*>(&batch)) return structs->fields;
  if (auto* unions = dynamic_cast<orc::UnionVectorBatch*>(&batch)) return unions->children;
  if (auto* lists = dynamic_cast<orc::ListVectorBatch*>(&batch)) return {lists->elements.get()};
  auto& maps = dynamic_cast<orc::MapVectorBatch&>(batch);
  return {maps.keys.get(), maps.elements.get()};
}

// `selected` is the type of the batch.
void find_nanoseconds(orc::ColumnVectorBatch& batch, const orc::Type& selected, OrcColumnIds& found) {
  if (selected.getKind() == orc::TIMESTAMP || selected.getKind() == orc::TIMESTAMP_INSTANT) {
    if (has_nanoseconds(batch)) found.insert(selected.getColumnId());
  }
  for (std::uint64_t i = 0; i < selected.getSubtypeCount(); ++i) {
    const orc::Type* type = selected.getSubtype(i);
    orc::ColumnVectorBatch* child = children_of(batch).at(i);
    if (type != nullptr && child != nullptr) find_nanoseconds(*child, *type, found);
  }
}

template <class Step>
auto with_time_zones(const Step& step) {
  try {
    return step();
  } catch (const std::runtime_error& failure) {
    check_time_zones_found(failure);
    throw;
  }
}

void mark_spark_attributes(const orc::Type& stored, LogicalType& logical) {
  constexpr const char* kKey = "spark.sql.catalyst.type";
  if (stored.hasAttributeKey(kKey)) logical.mark_spark_type(stored.getAttributeValue(kKey));
  if (stored.getKind() == orc::UNION) return;
  LogicalType& holder = stored.getKind() == orc::MAP ? logical.at({{0}}) : logical;
  for (std::size_t i = 0; i < stored.getSubtypeCount(); ++i)
    mark_spark_attributes(*stored.getSubtype(i), holder.at({&i, 1}));
}

template <class Statistics>
std::optional<Column> bounds_from(const orc::ColumnStatistics& any, const TypePtr& type) {
  const auto* statistics = dynamic_cast<const Statistics*>(&any);
  if (statistics == nullptr || !statistics->hasMinimum() || !statistics->hasMaximum()) return std::nullopt;
  ColumnBuilder bounds(type);
  for (const auto& value : {statistics->getMinimum(), statistics->getMaximum()}) {
    if constexpr (std::is_same_v<Statistics, orc::StringColumnStatistics>) {
      bounds.push(value);
    } else {
      bounds.push_digits(value);
    }
  }
  return std::move(bounds).finish();
}

// As BoundsOf. Writers have differed in what they note of the other types.
std::optional<Column> bounds_of(const orc::ColumnStatistics& statistics, const orc::Type& stored, const TypePtr& type) {
  if (type->kind == Kind::integer) return bounds_from<orc::IntegerColumnStatistics>(statistics, type);
  if (type->kind == Kind::date) return bounds_from<orc::DateColumnStatistics>(statistics, type);
  const bool is_text =
      type->kind == Kind::string && (stored.getKind() == orc::STRING || stored.getKind() == orc::VARCHAR);
  return is_text ? bounds_from<orc::StringColumnStatistics>(statistics, type) : std::nullopt;
}

class OrcFile final : public TypedFile {
 public:
  // `nanosecond_columns` is found if it is not known yet, which takes a pass over the timestamps.
  OrcFile(const InputFile& input, const Context& context, std::optional<OrcColumnIds>& nanosecond_columns) {
    auto stream = std::make_unique<OrcInput>(input);
    if (stream->getLength() == 0) throw DamagedFile("it is empty");
    try {
      file_ = orc::createReader(std::move(stream), orc::ReaderOptions().setMemoryPool(pool_));
    } catch (const orc::ParseError& failure) {
      throw DamagedFile(fmt::format("its footer is missing or damaged ({})", failure.what()));
    }
    from_orc_type(file_->getType(), {});  // refuses what is too deep, before liborc walks it
    if (!nanosecond_columns) nanosecond_columns = with_time_zones([&] { return find_nanosecond_columns(context); });
    reading_.nanosecond_columns = *nanosecond_columns;
    stored_type_ = from_orc_type(file_->getType(), *nanosecond_columns);
    type_ = stored_type_;
    if (!has_records()) type_ = struct_type({{"value", stored_type_}});
  }

  [[nodiscard]] const TypePtr& type() const override { return type_; }

  // What the values stand for. Warns of those that are only masks.
  [[nodiscard]] LogicalType logical_type(const Reading& reading, std::size_t file) const {
    const OrcFooter footer(file_->getSerializedFileTail());
    const orc::Type& stored = file_->getType();
    std::vector<std::string> masked;
    for (std::uint64_t i = 0; has_records() && i < stored.getSubtypeCount(); ++i) {
      const auto is_inside = [field = stored.getSubtype(i)](std::uint64_t id) {
        return id >= field->getColumnId() && id <= field->getMaximumColumnId();
      };
      if (std::ranges::any_of(footer.encrypted_columns, is_inside)) masked.push_back(stored.getFieldName(i));
    }
    if (!footer.encrypted_columns.empty()) {
      reading.context.warn(
          warning("masked-columns", reading.span,
                  fmt::format("the file is encrypted in {}, so what is read there is a mask, and not the data",
                              masked.empty() ? "all of its columns" : join(masked, ", ")),
                  "have a program that holds the keys write the file without encryption"),
          0, reading.ordinals[file]);
    }
    LogicalType logical;
    mark_spark_attributes(stored, has_records() ? logical : logical.at({{0}}));
    if (footer.has_hybrid_calendar) logical.mark_hybrid_calendar(*type_);
    return logical;
  }

  void select(Usage usage) override {
    std::list<std::uint64_t> ids;
    select_columns(file_->getType(), has_records() ? usage : Usage::everything(), ids);
    rows_ = with_time_zones([&] { return open_rows(ids); });
    reading_.is_selected = rows_->getSelectedColumns();
  }

  void skip_unless(const Predicate& filter) override { filter_ = filter; }

  std::optional<Piece> next(std::size_t bytes) override {
    if (const std::size_t skipped = skip_stripes(); skipped > 0) {
      return Piece{skipped, static_cast<double>(row_) / static_cast<double>(file_->getNumberOfRows())};
    }
    const std::size_t wanted = row_bytes_ == 0 ? kFirstRows : std::max<std::size_t>(1, bytes / row_bytes_);
    if (!batch_ || wanted > 2 * batch_->capacity || 2 * wanted < batch_->capacity) {
      batch_ = rows_->createRowBatch(wanted);
    }
    if (!with_time_zones([&] { return rows_->next(*batch_); })) {
      if (row_ != file_->getNumberOfRows()) throw DamagedFile("its stripes do not have the rows that it promises");
      return std::nullopt;
    }
    const std::size_t rows = batch_->numElements;
    row_ += rows;
    if (row_ > file_->getNumberOfRows()) throw DamagedFile("its stripes have more rows than it promises");
    const std::size_t allocated = bytes_allocated_by_thread();
    Column records = from_orc_batch(*batch_, rows, file_->getType(), stored_type_, reading_);
    row_bytes_ = std::max(sizeof(Offset), (bytes_allocated_by_thread() - allocated) / rows);
    if (!has_records()) records = struct_column(type_, rows, {records});
    return Piece{rows, static_cast<double>(row_) / static_cast<double>(file_->getNumberOfRows()),
                 [records = std::move(records)] { return records; }};
  }

 private:
  [[nodiscard]] bool has_records() const { return file_->getType().getKind() == orc::STRUCT; }

  // Gives the number of their rows. A batch never reaches beyond its stripe.
  std::size_t skip_stripes() {
    if (filter_.is_always_true() || !has_records() || !file_->hasCorrectStatistics()) return 0;
    const std::uint64_t before = row_;
    for (; stripe_ < file_->getNumberOfStripes() && stripe_row_ <= row_; ++stripe_) {
      const bool starts_here = stripe_row_ == row_;
      stripe_row_ += file_->getStripe(stripe_)->getNumberOfRows();
      if (!starts_here || stripe_ >= file_->getNumberOfStripeStatistics()) continue;
      const auto statistics = file_->getStripeStatistics(stripe_, /*includeRowIndex=*/false);
      const auto bounds = [&](std::size_t field) -> std::optional<Column> {
        const orc::Type& stored = *file_->getType().getSubtype(field);
        if (stored.getColumnId() >= statistics->getNumberOfColumns()) return std::nullopt;
        return bounds_of(*statistics->getColumnStatistics(static_cast<std::uint32_t>(stored.getColumnId())), stored,
                         type_->fields[field].type);
      };
      if (!may_hold(filter_, bounds)) row_ = stripe_row_;
    }
    if (row_ != before) with_time_zones([&] { rows_->seekToRow(row_); });
    return row_ - before;
  }

  [[nodiscard]] std::unique_ptr<orc::RowReader> open_rows(const std::list<std::uint64_t>& ids) const {
    return file_->createRowReader(
        orc::RowReaderOptions().includeTypes(ids).forcedScaleOnHive11Decimal(orc::DEFAULT_DECIMAL_SCALE));
  }

  [[nodiscard]] OrcColumnIds find_nanosecond_columns(const Context& context) const {
    const OrcColumnIds candidates = unnoted_timestamps(file_->getType());
    OrcColumnIds found;
    if (candidates.empty()) return found;
    const auto rows = open_rows({candidates.begin(), candidates.end()});
    const auto batch = rows->createRowBatch(kProbedRows);
    while (found != candidates && rows->next(*batch)) {
      context.check_cancel();
      find_nanoseconds(*batch, rows->getSelectedType(), found);
    }
    return found;
  }

  CheckedPool pool_;
  std::unique_ptr<orc::Reader> file_;
  TypePtr stored_type_;
  TypePtr type_;
  OrcReading reading_;

  std::unique_ptr<orc::RowReader> rows_;
  std::unique_ptr<orc::ColumnVectorBatch> batch_;
  std::uint64_t row_ = 0;
  std::size_t row_bytes_ = 0;
  Predicate filter_;
  std::uint64_t stripe_ = 0;  // the first that has not been looked at, and its first row
  std::uint64_t stripe_row_ = 0;
};

}  // namespace

std::unique_ptr<Reader> make_orc_reader(Reading& reading) {
  const auto nanosecond_columns = std::make_shared<std::vector<std::optional<OrcColumnIds>>>(reading.files.size());
  return make_typed_reader(reading, "ORC", [&reading, nanosecond_columns](std::size_t file) {
    auto opened = std::make_unique<OrcFile>(reading.files[file], reading.context, (*nanosecond_columns)[file]);
    LogicalType logical = opened->logical_type(reading, file);
    return with_logical_types(std::move(opened), std::move(logical));
  });
}

}  // namespace treefold
