#include "formats/postgres/types.h"

#include <map>

#include "base/errors.h"
#include "base/strings.h"
#include "values/type_text.h"

namespace treefold::postgres {
namespace {

using Holds = TableColumn::Holds;

// The built-in types' numbers, which never change.
enum Builtin : Oid {
  kBool = 16,
  kBytea = 17,
  kOneByte = 18,
  kName = 19,
  kInt8 = 20,
  kInt2 = 21,
  kInt4 = 23,
  kText = 25,
  kOid = 26,
  kJson = 114,
  kFloat4 = 700,
  kFloat8 = 701,
  kMoney = 790,
  kChar = 1042,
  kVarchar = 1043,
  kDate = 1082,
  kTime = 1083,
  kTimestamp = 1114,
  kTimestamptz = 1184,
  kInterval = 1186,
  kTimetz = 1266,
  kNumeric = 1700,
  kJsonb = 3802,
};

constexpr int kHeaderBytes = 4;  // that a type modifier counts

// It has 11 bits, with a sign.
std::optional<int> numeric_scale(int modifier) {
  if (modifier < kHeaderBytes) return std::nullopt;
  return static_cast<int>((static_cast<unsigned>(modifier - kHeaderBytes) & 0x7FFU) ^ 0x400U) - 0x400;
}

// Null for one without a precision, or with a scale that ours lack.
TypePtr numeric_type(int modifier) {
  const int scale = numeric_scale(modifier).value_or(-1);
  const int precision = static_cast<int>(static_cast<unsigned>(modifier - kHeaderBytes) >> 16U);
  return scale >= 0 && scale <= precision && precision <= kMaxPrecision ? decimal_type(precision, scale) : nullptr;
}

TypePtr plain_type_of(Oid type, int modifier) {
  const int digits = modifier < 0 ? kMicroseconds : modifier;
  switch (type) {
    case kBool:
      return plain_type(Kind::boolean);
    case kBytea:
      return plain_type(Kind::binary);
    case kInt2:
    case kInt4:
    case kInt8:
    case kOid:
      return plain_type(Kind::integer);
    case kFloat4:
    case kFloat8:
      return plain_type(Kind::real);
    case kNumeric:
      return numeric_type(modifier);
    case kJson:
    case kJsonb:
      return plain_type(Kind::json);
    case kDate:
      return plain_type(Kind::date);
    case kTime:
      return temporal_type(Kind::time, digits);
    case kTimestamp:
      return temporal_type(Kind::timestamp, digits);
    case kTimestamptz:
      return temporal_type(Kind::timestamptz, digits);
    case kChar:
    case kVarchar:
      return std::make_shared<const Type>(
          Type{.kind = Kind::string, .max_length = static_cast<std::size_t>(std::max(modifier - kHeaderBytes, 0))});
    default:
      return plain_type(Kind::string);
  }
}

struct Structure {
  bool is_row = false;
  Oid element = InvalidOid;
  bool has_row_elements = false;
  int element_modifier = -1;  // that its domain has
};

// An array of a domain counts as one of the type at the bottom of the domain.
std::map<Oid, Structure> structures_of(Connection& connection, const std::vector<std::string>& types) {
  const Result rows = connection.execute(R"(
    WITH RECURSIVE elements (array_type, type, modifier) AS (
      SELECT typarray, oid, -1 FROM pg_catalog.pg_type WHERE typarray = ANY ($1::oid[])
      UNION ALL
      SELECT array_type, typbasetype, greatest(modifier, typtypmod)
      FROM elements JOIN pg_catalog.pg_type ON oid = type AND typtype = 'd')
    SELECT t.oid, t.typtype = 'c' OR t.typname = 'record', COALESCE(e.oid, 0), e.typcategory IN ('A', 'C', 'P'),
           COALESCE(modifier, -1)
    FROM pg_catalog.pg_type t
    LEFT JOIN (elements JOIN pg_catalog.pg_type e ON e.oid = type AND e.typtype <> 'd') ON array_type = t.oid
    WHERE t.oid = ANY ($1::oid[]))",
                                         {}, {"{" + join(types, ",") + "}"});
  std::map<Oid, Structure> found;
  for (int row = 0; row < PQntuples(rows.get()); ++row) {
    const auto number = [&](int column) { return std::stoll(PQgetvalue(rows.get(), row, column)); };
    const auto flag = [&](int column) { return *PQgetvalue(rows.get(), row, column) == 't'; };
    found[static_cast<Oid>(number(0))] = {flag(1), static_cast<Oid>(number(2)), flag(3), static_cast<int>(number(4))};
  }
  return found;
}

std::string uncut_type_of(Oid type, int modifier) {
  if (type == kName || type == kOneByte) return "text";
  if (modifier < 0) return "";
  return type == kInterval ? "interval" : type == kTimetz ? "timetz" : "";
}

// Its places are those of the server's currency.
ResultColumn money_column(Connection& connection, bool is_array) {
  const TypePtr amount =
      decimal_type(kIntegerDigits, std::stoi(connection.texts("SELECT scale(0::money::numeric)").front()));
  if (is_array)
    return {{.declared = array_type(amount), .holds = Holds::json},
            "to_json({}::numeric[])",
            StoredCell::Form::text,
            "numeric[]"};
  return {{.declared = amount, .holds = Holds::numbers}, "{}::numeric", StoredCell::Form::numeral, "numeric"};
}

// Its type says nothing of its dimensions, so its values decide.
ResultColumn array_column(const Structure& structure, int modifier) {
  TypePtr element = structure.has_row_elements ? plain_type(Kind::json) : plain_type_of(structure.element, modifier);
  if (structure.element == kBytea) element = plain_type(Kind::string);
  return {{.declared = element ? array_type(element) : nullptr,
           .holds = element ? Holds::json : Holds::number_arrays,
           .is_float = structure.element == kFloat4,
           .places = element ? std::nullopt : numeric_scale(modifier)},
          "to_json({})"};
}

ResultColumn column_of(Oid type, int modifier, const Structure& structure) {
  if (structure.element != InvalidOid) return array_column(structure, modifier);
  if (structure.is_row) return {{.declared = plain_type(Kind::json), .is_enforced = true}, "to_json({})"};
  const TypePtr declared = plain_type_of(type, modifier);
  if (!declared) return {{.holds = Holds::numbers, .places = numeric_scale(modifier)}, "{}", StoredCell::Form::numeral};
  ResultColumn column{{.declared = declared, .is_enforced = true, .is_float = type == kFloat4}};
  if (type == kBool) column.selection = "{}::text";
  if (type == kBytea) column.form = StoredCell::Form::blob;
  if (declared->is_number()) column.form = StoredCell::Form::numeral;
  column.compares_alike = (declared->is_exact() && type != kOid && type != kMoney) || declared->is_dated() ||
                          type == kText || type == kVarchar;
  return column;
}

}  // namespace

std::vector<ResultColumn> describe(Connection& connection, const std::string& from, const Span& span) {
  const Result shape = connection.execute(fmt::format("SELECT * FROM {} AS source LIMIT 0", from), span);
  const int count = PQnfields(shape.get());
  std::vector<std::string> types(count);
  for (int i = 0; i < count; ++i) types[i] = std::to_string(PQftype(shape.get(), i));
  std::map<Oid, Structure> structures = structures_of(connection, types);
  std::vector<ResultColumn> columns(count);
  for (int i = 0; i < count; ++i) {
    const Oid type = PQftype(shape.get(), i);
    const Structure& structure = structures[type];
    const bool is_array = structure.element != InvalidOid;
    const Oid plain = is_array ? structure.element : type;
    const int modifier = std::max(PQfmod(shape.get(), i), structure.element_modifier);
    columns[i] = plain == kMoney ? money_column(connection, is_array) : column_of(type, modifier, structure);
    columns[i].uncut_type = uncut_type_of(plain, modifier);
    if (is_array && !columns[i].uncut_type.empty()) columns[i].uncut_type += "[]";
    columns[i].name = PQfname(shape.get(), i);
  }
  return columns;
}

TypePtr stored_type(const TypePtr& type) {
  if (type->kind == Kind::null) return plain_type(Kind::string);
  if (type->is_temporal() && type->scale > kMicroseconds) return plain_type(type->kind);
  if (!type->is_nested()) return type;
  const bool is_plain_array = type->kind == Kind::array && !type->element->is_nested() &&
                              type->element->kind != Kind::json && type->element->kind != Kind::binary;
  return is_plain_array ? array_type(stored_type(type->element)) : plain_type(Kind::json);
}

std::string type_sql(const Type& stored) {
  switch (stored.kind) {
    case Kind::integer:
      return "bigint";
    case Kind::real:
      return "double precision";
    case Kind::string:
      return stored.max_length == 0 ? "text" : fmt::format("varchar({})", stored.max_length);
    case Kind::binary:
      return "bytea";
    case Kind::json:
      return "jsonb";
    case Kind::array:
      return type_sql(*stored.element) + "[]";
    default:
      return type_name(stored);
  }
}

}  // namespace treefold::postgres
