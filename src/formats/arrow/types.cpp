// Types to Arrow's and back; bridge.h has the rules.
#include <arrow/extension/json.h>
#include <arrow/extension_type.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>
#include <arrow/util/key_value_metadata.h>

#include "base/errors.h"
#include "base/limits.h"
#include "formats/arrow/bridge.h"
#include "formats/typed/foreign_types.h"
#include "values/type_text.h"

namespace treefold {
namespace {

constexpr const char* kPlaceholderKey = "treefold:placeholder";

constexpr int kUnsignedDigits = 20;

constexpr std::size_t kDeepestSchema = 48;

TypePtr within_depth(const TypePtr& type, std::size_t levels) {
  if (!type->is_nested()) return type;
  if (levels == 0) return plain_type(Kind::json);
  if (type->kind == Kind::array) return with_element(*type, within_depth(type->element, levels - 1));
  if (type->kind == Kind::map)
    return with_element(*type, within_depth(type->element, std::max<std::size_t>(levels, 2) - 1));
  std::vector<Field> fields = type->fields;
  for (Field& field : fields) field.type = within_depth(field.type, levels - 1);
  return with_fields(*type, std::move(fields));
}

std::shared_ptr<arrow::Field> arrow_field(const Field& field, bool is_key = false);

arrow::FieldVector arrow_fields(const Type& structure) {
  if (structure.fields.empty()) {
    return {arrow::field("_empty", arrow::null(), arrow::key_value_metadata({kPlaceholderKey}, {"true"}))};
  }
  arrow::FieldVector fields;
  for (const Field& field : structure.fields) fields.push_back(arrow_field(field));
  return fields;
}

std::shared_ptr<arrow::DataType> arrow_type(const Type& type) {
  const auto unit = type.scale == kNanoseconds ? arrow::TimeUnit::NANO : arrow::TimeUnit::MICRO;
  switch (type.kind) {
    case Kind::null:
      return arrow::null();
    case Kind::boolean:
      return arrow::boolean();
    case Kind::integer:
      return arrow::int64();
    case Kind::decimal:
      return arrow::decimal128(type.precision, type.scale);
    case Kind::real:
      return arrow::float64();
    case Kind::string:
      return arrow::utf8();
    case Kind::binary:
      return arrow::binary();
    case Kind::json:
      return arrow::extension::json();
    case Kind::date:
      return arrow::date32();
    case Kind::time:
      return arrow::time64(unit);
    case Kind::timestamp:
      return arrow::timestamp(unit);
    case Kind::timestamptz:
      return arrow::timestamp(unit, "UTC");
    case Kind::array:
      return arrow::list(arrow_field({"element", type.element}));
    case Kind::map:
      return std::make_shared<arrow::MapType>(arrow_field(type.element->fields[0], true),
                                              arrow_field(type.element->fields[1]));
    default:
      return arrow::struct_(arrow_fields(type));
  }
}

std::shared_ptr<arrow::Field> arrow_field(const Field& field, bool is_key) {
  const Type& type = *field.type;
  const bool is_null_key = is_key && type.kind == Kind::null;
  const auto metadata = std::make_shared<arrow::KeyValueMetadata>();
  if (type.kind == Kind::json || type.max_length != 0 || is_null_key) metadata->Append(kTypeKey, type_name(type));
  if (field.inlined) metadata->Append(kInlinedKey, "true");
  if (!field.description.empty()) metadata->Append(kDescriptionKey, field.description);
  return arrow::field(field.name, is_null_key ? arrow::utf8() : arrow_type(type), !is_key,
                      metadata->size() == 0 ? nullptr : metadata);
}

std::string note(const arrow::Field& field, const char* key) {
  return field.metadata() ? field.metadata()->Get(key).ValueOr("") : "";
}

Field own_field(const arrow::Field& field, std::size_t depth);

TypePtr own_struct(const arrow::FieldVector& arrow_fields, std::size_t depth) {
  if (arrow_fields.size() == 1 && arrow_fields[0]->type()->id() == arrow::Type::NA &&
      !note(*arrow_fields[0], kPlaceholderKey).empty()) {
    return struct_type({});
  }
  std::vector<Field> fields;
  for (const auto& field : arrow_fields) {
    try {
      fields.push_back(own_field(*field, depth));
    } catch (BadValue& bad) {
      bad.inside(spell_name(field->name()));
      throw;
    }
  }
  return foreign_struct(std::move(fields));
}

TypePtr own_map(const arrow::MapType& map, std::size_t depth) {
  return foreign_map(own_field(*map.key_field(), depth).type, own_field(*map.item_field(), depth).type);
}

TypePtr own_union(const arrow::DataType& type, std::size_t depth) {
  std::vector<TypePtr> branches;
  for (const auto& field : type.fields()) branches.push_back(own_field(*field, depth).type);
  return union_type(branches);
}

TypePtr own_decimal(const arrow::DecimalType& decimal) {
  const int precision = std::max(decimal.precision(), decimal.scale());
  if (precision > kMaxPrecision || decimal.scale() < 0) return plain_type(Kind::string);
  return decimal_type(precision, decimal.scale());
}

TypePtr own_temporal(Kind kind, arrow::TimeUnit::type unit) {
  return temporal_type(kind, unit == arrow::TimeUnit::NANO ? kNanoseconds : kMicroseconds);
}

TypePtr own_type(const arrow::DataType& type, std::size_t depth) {
  if (depth > kMaxNesting) throw nested_too_deep();
  const arrow::Type::type id = type.id();
  switch (id) {
    case arrow::Type::NA:
      return plain_type(Kind::null);
    case arrow::Type::BOOL:
      return plain_type(Kind::boolean);
    case arrow::Type::UINT64:
      return decimal_type(kUnsignedDigits, 0);
    case arrow::Type::STRING:
    case arrow::Type::LARGE_STRING:
    case arrow::Type::STRING_VIEW:
    case arrow::Type::INTERVAL_MONTHS:
    case arrow::Type::INTERVAL_DAY_TIME:
    case arrow::Type::INTERVAL_MONTH_DAY_NANO:
      return plain_type(Kind::string);
    case arrow::Type::BINARY:
    case arrow::Type::LARGE_BINARY:
    case arrow::Type::BINARY_VIEW:
    case arrow::Type::FIXED_SIZE_BINARY:
      return plain_type(Kind::binary);
    case arrow::Type::DATE32:
    case arrow::Type::DATE64:
      return plain_type(Kind::date);
    case arrow::Type::TIME32:
    case arrow::Type::TIME64:
      return own_temporal(Kind::time, static_cast<const arrow::TimeType&>(type).unit());
    case arrow::Type::TIMESTAMP: {
      const auto& timestamp = static_cast<const arrow::TimestampType&>(type);
      return own_temporal(timestamp.timezone().empty() ? Kind::timestamp : Kind::timestamptz, timestamp.unit());
    }
    case arrow::Type::DURATION:
      return decimal_type(kIntegerDigits, 3 * static_cast<const arrow::DurationType&>(type).unit());
    case arrow::Type::STRUCT:
      return own_struct(type.fields(), depth + 1);
    case arrow::Type::MAP:
      return own_map(static_cast<const arrow::MapType&>(type), depth + 1);
    case arrow::Type::SPARSE_UNION:
    case arrow::Type::DENSE_UNION:
      return own_union(type, depth + 1);
    case arrow::Type::RUN_END_ENCODED:
      return own_field(*type.field(1), depth + 1).type;
    case arrow::Type::DICTIONARY:
      return own_type(*static_cast<const arrow::DictionaryType&>(type).value_type(), depth);
    case arrow::Type::EXTENSION: {
      const auto& extension = static_cast<const arrow::ExtensionType&>(type);
      if (extension.extension_name() == "arrow.json") return plain_type(Kind::json);
      if (extension.extension_name() == "arrow.bool8") return plain_type(Kind::boolean);
      if (extension.extension_name() == "arrow.uuid") return plain_type(Kind::string);
      return own_type(*extension.storage_type(), depth);
    }
    default:
      break;
  }
  if (arrow::is_integer(id)) return plain_type(Kind::integer);
  if (arrow::is_floating(id)) return plain_type(Kind::real);
  if (arrow::is_decimal(id)) return own_decimal(static_cast<const arrow::DecimalType&>(type));
  if (arrow::is_list(id) || arrow::is_list_view(id)) return array_type(own_field(*type.field(0), depth + 1).type);
  throw BadValue(fmt::format("no type holds Arrow's {}", type.ToString()), "convert the column where the data is made");
}

Field own_field(const arrow::Field& field, std::size_t depth) {
  TypePtr type = own_type(*field.type(), depth);
  if (arrow::is_string(field.type()->id())) {
    type = noted_type(note(field, kTypeKey), {Kind::string, Kind::json, Kind::null}, type);
  }
  return noted_field(field.name(), type, !note(field, kInlinedKey).empty(), note(field, kDescriptionKey));
}

}  // namespace

TypePtr storable_type(const TypePtr& records) { return within_depth(records, kDeepestSchema); }

TypePtr from_arrow_field(const arrow::Field& field) { return own_field(field, 0).type; }

std::shared_ptr<arrow::Schema> to_arrow_schema(const Type& records) { return arrow::schema(arrow_fields(records)); }

TypePtr from_arrow_schema(const arrow::Schema& schema) { return own_struct(schema.fields(), 0); }

}  // namespace treefold
