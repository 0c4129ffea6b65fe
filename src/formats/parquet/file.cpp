#include "formats/parquet/file.h"

#include <arrow/util/key_value_metadata.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/column_reader.h>

#include "base/database_address.h"
#include "base/errors.h"
#include "base/limits.h"
#include "base/strings.h"
#include "formats/arrow/bridge.h"
#include "formats/arrow/input.h"
#include "formats/arrow/status.h"
#include "formats/parquet/int96.h"
#include "formats/parquet/snappy_pages.h"
#include "formats/parquet/spark_schema.h"
#include "formats/typed/typed_reader.h"

namespace treefold {
namespace {

using parquet::arrow::SchemaField;

// Each leaf reads its pages through a buffer of this size, and never its whole column chunk at once.
constexpr std::int64_t kPageBufferBytes = 16 << 10;

parquet::ReaderProperties page_properties() {
  parquet::ReaderProperties pages(reading_pool());
  pages.enable_buffered_stream();
  pages.set_buffer_size(kPageBufferBytes);
  pages.set_page_checksum_verification(true);
  return pages;
}

ByteRange range_of(const parquet::ColumnChunkMetaData& chunk, std::int64_t file_size) {
  std::int64_t begin = chunk.data_page_offset();
  if (chunk.has_dictionary_page() && chunk.dictionary_page_offset() > 0) {
    begin = std::min(begin, chunk.dictionary_page_offset());
  }
  const std::int64_t size = chunk.total_compressed_size();
  if (begin < 0 || size < 0 || size > file_size - begin) throw DamagedFile("a column lies outside the file");
  return {static_cast<std::uint64_t>(begin), static_cast<std::uint64_t>(begin + size)};
}

void add_all_leaves(const SchemaField& stored, std::vector<std::size_t>& path, std::vector<Leaf>& leaves) {
  if (stored.is_leaf()) leaves.push_back({stored.column_index, path});
  for (std::size_t i = 0; i < stored.children.size(); ++i) {
    path.push_back(i);
    add_all_leaves(stored.children[i], path, leaves);
    path.pop_back();
  }
}

// Gathers the leaves below one top-level field.
class LeafSelector {
 public:
  explicit LeafSelector(std::vector<Leaf>& leaves) : leaves_(leaves) {}

  // `type` is that of `stored`. `read` becomes `usage` and what must be read with it.
  void select(const SchemaField& stored, const Type& type, const Usage& usage, Usage& read) {
    const bool divides = !usage.is_whole() && stored.field->type()->id() != arrow::Type::EXTENSION;
    if (divides && type.kind == Kind::array) {
      descend(stored, 0, *type.element, usage, read);
    } else if (divides && !type.fields.empty()) {
      select_fields(stored, type, usage, read);
    } else {
      read.use_whole();
      add_all_leaves(stored, path_, leaves_);
    }
  }

 private:
  void descend(const SchemaField& stored, std::size_t child, const Type& type, const Usage& usage, Usage& read) {
    path_.push_back(child);
    select(stored.children.at(child), type, usage, read);
    path_.pop_back();
  }

  void select_fields(const SchemaField& stored, const Type& type, const Usage& usage, Usage& read) {
    const std::size_t known = leaves_.size();
    for (std::size_t i = 0; i < type.fields.size(); ++i) {
      if (const Usage* field = usage.field(i)) descend(stored, i, *type.fields[i].type, *field, read.use_field(i));
    }
    // Only a leaf tells where the struct is null, and how long the arrays above it are.
    if (leaves_.size() == known) descend(stored, 0, *type.fields.front().type, Usage(), read.use_field(0));
  }

  std::vector<Leaf>& leaves_;
  std::vector<std::size_t> path_;
};

TypePtr with_nanoseconds(const Type& type, std::span<const std::size_t> path) {
  if (path.empty()) return temporal_type(type.kind, kNanoseconds);
  if (type.is_list()) return with_element(type, with_nanoseconds(*type.element, path.subspan(1)));
  std::vector<Field> fields = type.fields;
  TypePtr& changed = fields.at(path.front()).type;
  changed = with_nanoseconds(*changed, path.subspan(1));
  return with_fields(type, std::move(fields));
}

bool has_fixed_size_list(const SchemaField& stored) {
  return stored.field->type()->storage_id() == arrow::Type::FIXED_SIZE_LIST ||
         std::ranges::any_of(stored.children, has_fixed_size_list);
}

}  // namespace

ParquetFile::ParquetFile(const InputFile& input, const Context& context,
                         std::optional<std::set<int>>& nanosecond_leaves)
    : name_(input.name()),
      remote_(!has_scheme(input.path()) ? nullptr : std::make_shared<PrefetchingInput>(input.open_random())),
      input_(arrow_input(remote_ ? remote_ : input.open_random())),
      reader_(open_arrays(1)) {
  metadata_ = pages().metadata();
  if (std::ranges::any_of(reader_->manifest().schema_fields, has_fixed_size_list)) {
    // libparquet fails on such a list that is null. Without the stored Arrow schema it is a list like any other.
    check(std::const_pointer_cast<arrow::KeyValueMetadata>(metadata_->key_value_metadata())->Delete("ARROW:schema"));
    reader_ = open_arrays(1);
  }
  std::shared_ptr<arrow::Schema> schema;
  check(reader_->GetSchema(&schema));
  if (static_cast<std::size_t>(schema->num_fields()) > kMaxColumns) {
    throw BadValue(fmt::format("the file has {}, and the limit is {}", counted(schema->num_fields(), "column"),
                               fmt::group_digits(kMaxColumns)));
  }
  type_ = from_arrow_schema(*schema);

  if (!nanosecond_leaves) nanosecond_leaves = find_nanosecond_leaves(context);
  if (nanosecond_leaves->empty()) return;
  for (const Leaf& leaf : all_leaves()) {
    if (nanosecond_leaves->contains(leaf.index)) type_ = with_nanoseconds(*type_, leaf.path);
  }
}

ParquetFile::~ParquetFile() = default;

parquet::ParquetFileReader& ParquetFile::pages() const { return *reader_->parquet_reader(); }

const SchemaField& ParquetFile::stored_field(std::size_t field) const {
  return reader_->manifest().schema_fields[field];
}

bool ParquetFile::is_int96(const Leaf& leaf) const {
  const parquet::ColumnDescriptor& column = *metadata_->schema()->Column(leaf.index);
  return column.physical_type() == parquet::Type::INT96 && !column.logical_type()->is_null();
}

std::vector<Leaf> ParquetFile::all_leaves() const {
  std::vector<Leaf> leaves;
  std::vector<std::size_t> path;
  add_all_leaves({.children = reader_->manifest().schema_fields}, path, leaves);
  return leaves;
}

LogicalType ParquetFile::logical_type() const {
  using Form = LogicalType::Form;
  const auto value_of = [notes = metadata_->key_value_metadata()](const std::string& key) {
    return notes && notes->Contains(key) ? std::optional(notes->Get(key).ValueOr("")) : std::nullopt;
  };
  const bool is_hives = value_of("writer.date.proleptic") == "false";
  const bool is_hybrid = is_hives || has_sparks_hybrid_calendar(value_of);
  const bool is_int96_hybrid = has_sparks_hybrid_calendar(value_of, true);
  LogicalType logical;
  for (const Leaf& leaf : all_leaves()) {
    const parquet::ColumnDescriptor& column = *metadata_->schema()->Column(leaf.index);
    const parquet::LogicalType& stated = *column.logical_type();
    if (stated.is_enum()) logical.at(leaf.path).form = Form::text;
    if (stated.is_interval()) logical.at(leaf.path).form = Form::interval;
    // Spark's timestamps without a zone came after the change of its calendar.
    const bool is_instant =
        stated.is_timestamp() && static_cast<const parquet::TimestampLogicalType&>(stated).is_adjusted_to_utc();
    if (is_int96(leaf) ? is_int96_hybrid : is_hybrid && (stated.is_date() || (is_instant && !is_hives))) {
      logical.at(leaf.path).form = Form::hybrid_calendar;
    }
    if (column.name() == "metadata" && column.schema_node()->parent()->logical_type()->is_variant()) {
      logical.at(std::span(leaf.path).first(leaf.path.size() - 1)).form = Form::variant;
    }
  }
  mark_spark_types(value_of("org.apache.spark.sql.parquet.row.metadata").value_or(""), *type_, logical);
  return logical;
}

std::set<int> ParquetFile::find_nanosecond_leaves(const Context& context) const {
  std::set<int> found;
  for (int leaf = 0; leaf < metadata_->num_columns(); ++leaf) {
    if (!is_int96({leaf})) continue;
    for (int group = 0; group < metadata_->num_row_groups() && !found.contains(leaf); ++group) {
      context.check_cancel();
      if (needs_nanoseconds(*pages().RowGroup(group)->Column(leaf))) found.insert(leaf);
    }
  }
  return found;
}

std::vector<FieldSelection> ParquetFile::select(const Usage& usage) const {
  std::vector<FieldSelection> selections;
  for (std::size_t i = 0; i < type_->fields.size(); ++i) {
    if (usage.field(i) == nullptr) continue;
    FieldSelection& selection = selections.emplace_back(i);
    LeafSelector(selection.leaves).select(stored_field(i), *type_->fields[i].type, *usage.field(i), selection.usage);
  }
  return selections;
}

PrefetchingInput::Hold ParquetFile::prefetch(int row_group, std::span<const FieldSelection> fields,
                                             std::uint64_t budget) const {
  if (!remote_) return {};
  const auto group = metadata_->RowGroup(row_group);
  std::vector<ByteRange> ranges;
  for (const FieldSelection& field : fields) {
    for (const Leaf& leaf : field.leaves)
      ranges.push_back(range_of(*group->ColumnChunk(leaf.index), unwrap(input_->GetSize())));
  }
  return remote_->prefetch(std::move(ranges), budget);
}

std::unique_ptr<parquet::PageReader> ParquetFile::open_pages(int row_group, int leaf) const {
  using Version = parquet::ApplicationVersion;
  const auto group = metadata_->RowGroup(row_group);
  const auto chunk = group->ColumnChunk(leaf);
  // libparquet makes up for the faults of these old writers.
  const bool is_faulty = metadata_->writer_version().VersionLt(Version::PARQUET_816_FIXED_VERSION()) ||
                         metadata_->writer_version().VersionLt(Version::PARQUET_CPP_10353_FIXED_VERSION());
  if (is_faulty || chunk->crypto_metadata() || chunk->compression() != parquet::Compression::SNAPPY) {
    return pages().RowGroup(row_group)->GetColumnPageReader(leaf);
  }
  const auto [begin, end] = range_of(*chunk, unwrap(input_->GetSize()));
  parquet::ReaderProperties properties = page_properties();
  return open_snappy_pages(
      properties.GetStream(input_, static_cast<std::int64_t>(begin), static_cast<std::int64_t>(end - begin)),
      chunk->num_values(), *metadata_->schema()->Column(leaf), properties);
}

std::unique_ptr<parquet::arrow::FileReader> ParquetFile::open_arrays(std::size_t batch_rows) const {
  parquet::ArrowReaderProperties arrays(/*use_threads=*/false);
  arrays.set_pre_buffer(false);
  arrays.set_batch_size(static_cast<std::int64_t>(batch_rows));
  arrays.set_binary_type(arrow::Type::LARGE_BINARY);
  arrays.set_arrow_extensions_enabled(true);

  arrays.set_coerce_int96_timestamp_unit(arrow::TimeUnit::MICRO);
  return unwrap(parquet::arrow::FileReader::Make(
      reading_pool(), parquet::ParquetFileReader::Open(input_, page_properties(), metadata_), arrays));
}

}  // namespace treefold
