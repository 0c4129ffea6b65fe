#include <orc/Type.hh>

#include "base/errors.h"
#include "base/limits.h"
#include "formats/orc/bridge.h"
#include "formats/typed/foreign_types.h"
#include "values/type_text.h"

namespace treefold {
namespace {

std::unique_ptr<orc::Type> noted(orc::TypeKind kind, const Type& type) {
  auto stored = orc::createPrimitiveType(kind);
  stored->setAttribute(kTypeKey, type_name(type));
  return stored;
}

std::unique_ptr<orc::Type> orc_struct(const Type& type) {
  auto stored = orc::createStructType();
  for (const Field& field : type.fields) {
    auto child = to_orc_type(*field.type);
    if (field.inlined) child->setAttribute(kInlinedKey, "true");
    if (!field.description.empty()) child->setAttribute(kDescriptionKey, field.description);
    stored->addStructField(field.name, std::move(child));
  }
  return stored;
}

std::string note(const orc::Type& stored, const char* key) {
  return stored.hasAttributeKey(key) ? stored.getAttributeValue(key) : "";
}

TypePtr own_decimal(const orc::Type& stored) {
  // Hive 0.11 stated none. The reader has liborc give these this many places.
  if (stored.getPrecision() == 0) return decimal_type(kMaxPrecision, orc::DEFAULT_DECIMAL_SCALE);
  if (stored.getPrecision() > kMaxPrecision || stored.getScale() > stored.getPrecision()) {
    throw BadValue(fmt::format("{} is not a valid type", stored.toString()));
  }
  return decimal_type(static_cast<int>(stored.getPrecision()), static_cast<int>(stored.getScale()));
}

TypePtr own_plain_type(const orc::Type& stored, const OrcColumnIds& nanosecond_columns) {
  const auto timestamp = [&](Kind kind) {
    const int scale = nanosecond_columns.contains(stored.getColumnId()) ? kNanoseconds : kMicroseconds;
    return noted_type(note(stored, kTypeKey), {kind}, temporal_type(kind, scale));
  };
  switch (stored.getKind()) {
    case orc::BOOLEAN:
      return plain_type(Kind::boolean);
    case orc::BYTE:
    case orc::SHORT:
    case orc::INT:
    case orc::LONG:
      return plain_type(Kind::integer);
    case orc::FLOAT:
    case orc::DOUBLE:
      return plain_type(Kind::real);
    case orc::DECIMAL:
      return own_decimal(stored);
    case orc::DATE:
      return plain_type(Kind::date);
    case orc::TIMESTAMP:
      return timestamp(Kind::timestamp);
    case orc::TIMESTAMP_INSTANT:
      return timestamp(Kind::timestamptz);
    case orc::STRING:
    case orc::VARCHAR:
    case orc::CHAR:
      return noted_type(note(stored, kTypeKey), {Kind::string, Kind::json, Kind::time, Kind::null},
                        plain_type(Kind::string));
    default:
      return plain_type(Kind::binary);  // also geometries, as WKB
  }
}

TypePtr own_type(const orc::Type& stored, const OrcColumnIds& nanosecond_columns, std::size_t depth) {
  if (depth > kMaxNesting) throw nested_too_deep();
  std::vector<TypePtr> children;
  for (std::uint64_t i = 0; i < stored.getSubtypeCount(); ++i) {
    children.push_back(own_type(*stored.getSubtype(i), nanosecond_columns, depth + 1));
  }
  if (stored.getKind() == orc::LIST) return array_type(children.at(0));
  if (stored.getKind() == orc::MAP) return foreign_map(children.at(0), children.at(1));
  if (stored.getKind() == orc::UNION) return union_type(children);
  if (stored.getKind() != orc::STRUCT) return own_plain_type(stored, nanosecond_columns);
  std::vector<Field> fields;
  for (std::size_t i = 0; i < children.size(); ++i) {
    const orc::Type& child = *stored.getSubtype(i);
    fields.push_back(noted_field(stored.getFieldName(i), children[i], child.hasAttributeKey(kInlinedKey),
                                 note(child, kDescriptionKey)));
  }
  return foreign_struct(std::move(fields));
}

}  // namespace

std::unique_ptr<orc::Type> to_orc_type(const Type& type) {
  switch (type.kind) {
    case Kind::boolean:
      return orc::createPrimitiveType(orc::BOOLEAN);
    case Kind::integer:
      return orc::createPrimitiveType(orc::LONG);
    case Kind::decimal:
      return orc::createDecimalType(type.precision, type.scale);
    case Kind::real:
      return orc::createPrimitiveType(orc::DOUBLE);
    case Kind::binary:
      return orc::createPrimitiveType(orc::BINARY);
    case Kind::date:
      return orc::createPrimitiveType(orc::DATE);
    case Kind::timestamp:
      return noted(orc::TIMESTAMP, type);
    case Kind::timestamptz:
      return noted(orc::TIMESTAMP_INSTANT, type);
    case Kind::array:
      return orc::createListType(to_orc_type(*type.element));
    case Kind::map:
      return orc::createMapType(to_orc_type(*type.key_type()), to_orc_type(*type.value_type()));
    case Kind::structure:
      return orc_struct(type);
    default:
      return type.kind == Kind::string && type.max_length == 0 ? orc::createPrimitiveType(orc::STRING)
                                                               : noted(orc::STRING, type);
  }
}

TypePtr from_orc_type(const orc::Type& stored, const OrcColumnIds& nanosecond_columns) {
  return own_type(stored, nanosecond_columns, 0);
}

OrcColumnIds unnoted_timestamps(const orc::Type& stored) {
  OrcColumnIds found;
  const bool is_timestamp = stored.getKind() == orc::TIMESTAMP || stored.getKind() == orc::TIMESTAMP_INSTANT;
  if (is_timestamp && !stored.hasAttributeKey(kTypeKey)) found.insert(stored.getColumnId());
  for (std::uint64_t i = 0; i < stored.getSubtypeCount(); ++i) found.merge(unnoted_timestamps(*stored.getSubtype(i)));
  return found;
}

void check_time_zones_found(const std::exception& failure) {
  // The exception's own class is not public.
  if (std::string_view(failure.what()).find("TZDIR") == std::string_view::npos) return;
  throw resource_error("no-time-zones",
                       fmt::format("ORC's timestamps need the time zone database: {}", failure.what()));
}

}  // namespace treefold
