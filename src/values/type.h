// The types of values. They are immutable and shared.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace treefold {

enum class Kind : std::uint8_t {
  null,  // of a column that holds no value; it fits any type
  boolean,
  integer,
  decimal,
  real,  // users know it as `double`
  string,
  binary,
  json,  // compact JSON text, never the text `null`
  date,
  time,
  timestamp,
  timestamptz,
  array,
  structure,
  map,
};

// How a column of a type is stored; see column.h.
enum class Layout : std::uint8_t { none, byte, int64, int128, real, bytes, list, fields };

inline constexpr int kMaxPrecision = 38;
inline constexpr int kNarrowPrecision = 18;  // decimals up to this are stored in 64 bits
inline constexpr int kIntegerDigits = 19;
inline constexpr int kMicroseconds = 6;
inline constexpr int kNanoseconds = 9;

struct Type;
using TypePtr = std::shared_ptr<const Type>;

struct XmlSpelling;
struct XmlDocument;
class AllowedFields;

struct Field {
  std::string name;
  TypePtr type;
  // A map or `json` object whose members stand in JSON where the field would.
  bool inlined = false;
  std::string description;
  // The data did not show whether it holds one value or many, so that another input may make it an array. It is an XML
  // element that never repeats, or a member that is always null, or is an array in only some records.
  bool may_repeat = false;
  std::shared_ptr<const XmlSpelling> xml;  // if it was read from XML, or is meant for it
};

// The fields that a schema allows in a struct, of which the type has only those that occur.
class AllowedFields {
 public:
  AllowedFields() = default;
  AllowedFields(const AllowedFields&) = delete;
  AllowedFields& operator=(const AllowedFields&) = delete;
  virtual ~AllowedFields() = default;

  [[nodiscard]] virtual std::vector<std::string> names() const = 0;
  // Of one of `names`. A struct in it has no fields yet, and allows its own.
  [[nodiscard]] virtual TypePtr type_of(std::size_t index) const = 0;
};

// How the fractions of an inferred decimal are written in text. Uneven ones, such as 1.1 beside 1.10, may be codes.
struct Fractions {
  bool are_known = false;
  bool are_padded = false;  // one of two places or more ends in 0
  bool vary = false;        // in their number of places

  [[nodiscard]] bool are_uneven() const { return are_padded && vary; }
  bool operator==(const Fractions&) const = default;
};

// What MongoDB's extended JSON had around a value. Of two for numbers, the later one holds the values of both.
enum class Wrapper : std::uint8_t { none, number_int, number_long, number_decimal, number_double, oid, date };

struct Type {
  Kind kind = Kind::null;
  int precision = 0;           // decimal
  int scale = 0;               // decimal; for times and timestamps, the digits of a second
  std::size_t max_length = 0;  // string; 0 for any
  bool inferred = false;       // found in the data, not stated by the file or the user
  TypePtr element;             // array; for a map, a struct of `key` and `value`
  std::vector<Field> fields;   // struct
  std::string struct_name;     // struct: the name of the record, in formats that have one

  // What a source has learnt of its values. None of it changes how they are stored.
  Fractions fractions;         // decimal
  bool takes_one = false;      // array: a value that is no array is read as an array of that one
  bool is_open = false;        // struct: the input showed none of its fields, and those that it has were only stated
  bool is_as_written = false;  // string: numbers and booleans are read as their spelling
  TypePtr number;              // string: the type of the numbers that it spells, if it is text only as a key
  TypePtr objects;             // json: the struct of the objects that are among its values, or in its arrays

  Wrapper wrapper = Wrapper::none;
  bool holds_cells = false;  // array, map: it was JSON text, and the type of what is in it has yet to be inferred

  bool packs_struct = false;  // array: see values/packed_structs.h

  bool is_xml = false;        // string: it holds markup, which an XML target writes as such
  bool is_unordered = false;  // struct: no order of the fields agrees with all elements that it was inferred from
  std::shared_ptr<const XmlDocument> document;   // struct: of records that were read from XML, or are meant for it
  std::shared_ptr<const AllowedFields> allowed;  // struct

  [[nodiscard]] Layout layout() const;
  [[nodiscard]] bool is_exact() const { return kind == Kind::integer || kind == Kind::decimal; }
  [[nodiscard]] bool is_number() const { return is_exact() || kind == Kind::real; }
  [[nodiscard]] bool is_timestamp() const { return kind == Kind::timestamp || kind == Kind::timestamptz; }
  [[nodiscard]] bool is_dated() const { return kind == Kind::date || is_timestamp(); }
  [[nodiscard]] bool is_temporal() const { return kind == Kind::time || is_dated(); }
  [[nodiscard]] bool is_list() const { return kind == Kind::array || kind == Kind::map; }
  [[nodiscard]] bool is_nested() const { return is_list() || kind == Kind::structure; }
  // Digits before the point, for an exact number.
  [[nodiscard]] int whole_digits() const { return kind == Kind::integer ? kIntegerDigits : precision - scale; }
  [[nodiscard]] const TypePtr& key_type() const { return element->fields[0].type; }
  [[nodiscard]] const TypePtr& value_type() const { return element->fields[1].type; }

  // An exact match, or else the only field that differs in letter case alone.
  [[nodiscard]] std::optional<std::size_t> find_field(std::string_view name) const;
  [[nodiscard]] std::vector<std::string> field_names() const;
};

// A type without parameters. Times and timestamps are in microseconds.
const TypePtr& plain_type(Kind kind);
TypePtr decimal_type(int precision, int scale);
TypePtr temporal_type(Kind kind, int scale);
TypePtr array_type(TypePtr element);
TypePtr map_type(TypePtr key, TypePtr value);
TypePtr struct_type(std::vector<Field> fields);
// `type` with another element, or with other fields.
TypePtr with_element(const Type& type, TypePtr element);
TypePtr with_fields(const Type& type, std::vector<Field> fields);
TypePtr as_inferred(const TypePtr& type);
const TypePtr& xml_type();
TypePtr with_document(const Type& records, std::shared_ptr<const XmlDocument> document);

inline const Type& inside_lists(const Type& type) { return type.is_list() ? inside_lists(*type.element) : type; }
inline const Type& inside_arrays(const Type& type) {
  return type.kind == Kind::array ? inside_arrays(*type.element) : type;
}

// Whether values of the two are the same. Descriptions and where a type came from do not count.
bool same_type(const Type& a, const Type& b);

// Whether they are the same, and all that was learnt of their values too.
bool same_inference(const Type& a, const Type& b);
// Whether the fractions of two inferred columns of text, taken together, are uneven.
bool are_uneven_together(const Type& a, const Type& b);
// Whether it is `json` because the values had several shapes, and not because it was stated.
bool is_mixture(const Type& type);
// The names that lead from `whole` to the very object `part`, through arrays and maps' values.
std::optional<std::vector<std::string>> path_to(const Type& whole, const Type& part);
// What lies at such a path, inside any arrays. Null if there is nothing.
const Type* type_at(const Type& whole, std::span<const std::string> path);

enum class Clash : std::uint8_t { fail, become_json };
// The type that holds the values of both, with struct fields matched by name. Null if there is none.
TypePtr common_type(const TypePtr& a, const TypePtr& b, Clash clash = Clash::fail);

// For each field of the struct `to`, the field of `from` with its name: exactly, or else letter case aside.
std::vector<std::optional<std::size_t>> match_fields(const Type& to, const Type& from);

}  // namespace treefold
