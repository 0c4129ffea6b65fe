#include "formats/parquet/statistics.h"

#include <parquet/bloom_filter.h>
#include <parquet/bloom_filter_reader.h>
#include <parquet/file_reader.h>
#include <parquet/metadata.h>
#include <parquet/schema.h>
#include <parquet/statistics.h>

#include <map>

#include "values/builder.h"
#include "values/number.h"

namespace treefold {
namespace {

// What a stored number is multiplied by to give ours. 0 if the two are not related so.
Int128 factor_of(const parquet::ColumnDescriptor& column, const Type& type) {
  const parquet::LogicalType& stated = *column.logical_type();
  if (column.sort_order() != parquet::SortOrder::SIGNED) return 0;
  if (type.kind == Kind::integer) return stated.is_none() || stated.is_int() ? 1 : 0;
  if (type.kind == Kind::date) return stated.is_date() ? 1 : 0;
  if (type.kind == Kind::decimal) return stated.is_decimal() && column.type_scale() == type.scale ? 1 : 0;
  if (!type.is_timestamp() || !stated.is_timestamp()) return 0;
  const auto unit = static_cast<const parquet::TimestampLogicalType&>(stated).time_unit();
  const int digits = unit == parquet::LogicalType::TimeUnit::MILLIS   ? 3
                     : unit == parquet::LogicalType::TimeUnit::MICROS ? kMicroseconds
                                                                      : kNanoseconds;
  return digits <= type.scale ? power_of_ten(type.scale - digits) : 0;
}

// Integers are stored little-endian, and decimals in bytes big-endian.
Int128 signed_number(std::string bytes, bool is_big_endian) {
  if (!is_big_endian) std::ranges::reverse(bytes);
  unsigned __int128 bits = static_cast<signed char>(bytes.front()) < 0 ? ~static_cast<unsigned __int128>(0) : 0;
  for (const char byte : bytes) bits = (bits << 8U) | static_cast<unsigned char>(byte);
  return static_cast<Int128>(bits);
}

// Empty unless the top-level field is a plain value.
std::optional<int> leaf_of(const ParquetFile& file, std::size_t field) {
  const parquet::SchemaDescriptor& schema = *file.metadata().schema();
  const parquet::schema::Node& node = *schema.group_node()->field(static_cast<int>(field));
  if (!node.is_primitive() || node.is_repeated()) return std::nullopt;
  return schema.ColumnIndex(node);
}

bool is_text_column(const parquet::ColumnDescriptor& column, const Type& type) {
  return type.kind == Kind::string && column.logical_type()->is_string();
}

std::optional<Column> bounds_in(const ParquetFile& file, int row_group, std::size_t field) {
  const TypePtr& type = file.type()->fields[field].type;
  const std::optional<int> leaf = leaf_of(file, field);
  if (!leaf) return std::nullopt;
  const parquet::ColumnDescriptor& column = *file.metadata().schema()->Column(*leaf);
  const auto chunk = file.metadata().RowGroup(row_group)->ColumnChunk(*leaf);
  // libparquet withholds the statistics of writers that are known to have got them wrong.
  const std::shared_ptr<parquet::Statistics> statistics = chunk->statistics();
  if (!statistics) return std::nullopt;
  if (statistics->HasNullCount() && statistics->null_count() == chunk->num_values()) return missing_column(type, 1);
  if (!statistics->HasMinMax()) return std::nullopt;

  ColumnBuilder bounds(type);
  const bool is_text = is_text_column(column, *type);
  const bool is_in_bytes =
      column.physical_type() != parquet::Type::INT32 && column.physical_type() != parquet::Type::INT64;
  const Int128 factor = factor_of(column, *type);
  for (const std::string& bytes : {statistics->EncodeMin(), statistics->EncodeMax()}) {
    if (is_text) {
      bounds.push(bytes);
      continue;
    }
    if (factor == 0 || bytes.empty() || bytes.size() > sizeof(Int128)) return std::nullopt;
    const Int128 number = signed_number(bytes, is_in_bytes) * factor;
    if (type->layout() == Layout::int64 && number != static_cast<std::int64_t>(number)) return std::nullopt;
    bounds.push_digits(number);
  }
  return std::move(bounds).finish();
}

// Only texts and plain integers are asked for, since programs differ in how they hash other types.
bool is_hashed_alike(const parquet::ColumnDescriptor& column, const Type& type) {
  constexpr int kLeastBits = 32;
  if (type.kind != Kind::integer) return is_text_column(column, type);
  const parquet::LogicalType& stated = *column.logical_type();
  return factor_of(column, type) == 1 &&
         (stated.is_none() || static_cast<const parquet::IntLogicalType&>(stated).bit_width() >= kLeastBits);
}

// `value` has the column's type. One that is too large for the column can only be found by mistake, which does no harm.
bool may_contain(const parquet::BloomFilter& bloom, const parquet::ColumnDescriptor& column, const Column& value) {
  if (value.type->kind == Kind::string) return bloom.FindHash(bloom.Hash(parquet::ByteArray(value.text(0))));
  const auto number = value.at<std::int64_t>(0);
  const bool is_narrow = column.physical_type() == parquet::Type::INT32;
  return bloom.FindHash(is_narrow ? bloom.Hash(static_cast<std::int32_t>(number)) : bloom.Hash(number));
}

// `filter` without the equalities that a Bloom filter rules out.
Predicate sifted(const Predicate& filter, const ParquetFile& file, int row_group) {
  std::map<int, std::unique_ptr<parquet::BloomFilter>> blooms;
  return filter.mapped([&](const Predicate& test) {
    const std::optional<int> leaf = leaf_of(file, test.field);
    const Type& type = *file.type()->fields[test.field].type;
    if (test.comparison != Comparison::equal || !leaf || !same_type(type, *test.value.type)) return test;
    const parquet::ColumnDescriptor& column = *file.metadata().schema()->Column(*leaf);
    if (!is_hashed_alike(column, type)) return test;
    const bool was_asked = blooms.contains(*leaf);
    std::unique_ptr<parquet::BloomFilter>& bloom = blooms[*leaf];
    if (!was_asked) bloom = file.pages().GetBloomFilterReader().RowGroup(row_group)->GetColumnBloomFilter(*leaf);
    return !bloom || may_contain(*bloom, column, test.value) ? test : Predicate::never();
  });
}

}  // namespace

bool may_hold_in(const Predicate& filter, const ParquetFile& file, int row_group) {
  const auto bounds_of = [&](std::size_t field) { return bounds_in(file, row_group, field); };
  // On an object store, each Bloom filter would take a request of its own.
  return may_hold(filter, bounds_of) && (file.is_remote() || may_hold(sifted(filter, file, row_group), bounds_of));
}

}  // namespace treefold
