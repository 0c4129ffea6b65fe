// A JSON record that is not an object is read into a field, which says so, since `{"value": 1}` is not `1`.
#pragma once

#include "values/type.h"

namespace treefold {

inline constexpr std::string_view kBareRecordDescription = "the record, where it is not an object";

inline bool is_bare_record(const Type& records, const Field& field) {
  return records.inferred && field.description == kBareRecordDescription;
}

}  // namespace treefold
