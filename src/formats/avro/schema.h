// Avro's schemas, and our types for them.
//
// What Avro has no word for is noted in attributes that other programs pass over:
//
//   json, string(n)               string                    treefold:type
//   a map whose keys are no text  the keys as text          treefold:key
//   a name that is not a word     the nearest one that is   treefold:name
//   an inlined field              as any other              treefold:inlined
//
// A union of several types is json, and so is a record where it occurs within itself.
#pragma once

#include <deque>

#include "values/type.h"

namespace treefold {

inline constexpr const char* kAvroNameKey = "treefold:name";
inline constexpr const char* kAvroMapKeyKey = "treefold:key";

// How a value is stored.
enum class AvroForm : std::uint8_t {
  null,
  boolean,
  integer,  // int and long
  float32,
  float64,
  bytes,  // also string
  fixed,
  symbol,  // enum
  array,
  map,
  record,
  choice,     // union
  recursion,  // the name of a record that it is part of
};

// What a stored integer or some stored bytes stand for.
enum class AvroMeaning : std::uint8_t { itself, text, parsed_text, moment, decimal, big_decimal, uuid, duration };

struct AvroNode {
  AvroForm form = AvroForm::null;
  AvroMeaning meaning = AvroMeaning::itself;
  TypePtr type;
  std::vector<const AvroNode*> children;  // a map's are its key and its value
  std::vector<std::string> symbols;
  std::size_t size = 0;     // fixed
  std::int64_t factor = 1;  // moment: from the stored unit to the type's
  int scale = 0;            // decimal

  std::size_t least_bytes = 1;  // 0, or 1 for any more
  // With all names replaced by what they stand for.
  std::size_t depth = 1;
  std::size_t weight = 1;
};

class AvroSchema {
 public:
  // Throws DamagedFile.
  explicit AvroSchema(std::string_view json);
  AvroSchema(const AvroSchema&) = delete;
  AvroSchema& operator=(const AvroSchema&) = delete;
  ~AvroSchema() = default;

  // A record. Any other value is its one field, `value`.
  [[nodiscard]] const AvroNode& root() const { return *root_; }

 private:
  std::deque<AvroNode> nodes_;
  const AvroNode* root_;
};

// As JSON. Every field, element and map value is a union with null, which comes first. `name` is for records whose
// type has none.
std::string avro_schema_of(const Type& records, const std::string& name);

}  // namespace treefold
