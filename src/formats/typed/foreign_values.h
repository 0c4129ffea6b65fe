// The values of other programs as ours.
#pragma once

#include <string>

#include "base/errors.h"
#include "values/builder.h"
#include "values/calendar.h"

namespace treefold {

std::string uuid_text(std::string_view bytes);
// As ISO 8601 spells it: P1M2DT3.5S.
std::string interval_text(std::int64_t months, std::int64_t days, std::int64_t nanos);

BadValue not_utf8(std::string_view text);
// A column of bytes as `type`. Unless that is binary they must be UTF-8; JSON is checked and made compact, and
// string(n) is measured. Throws BadValue with its row.
Column checked_text(Column bytes, const TypePtr& type);

// A column that is missing where `shape` is. `push(row)` adds a present row's value to `builder`.
template <class Push>
Column build_present(const Column& shape, ColumnBuilder& builder, const Push& push) {
  builder.reserve(shape.size);
  for (std::size_t row = 0; row < shape.size; ++row) {
    try {
      if (shape.is_missing(row)) {
        builder.push_missing();
      } else {
        push(row);
      }
    } catch (BadValue& bad) {
      bad.row = row;
      throw;
    }
  }
  return std::move(builder).finish();
}

}  // namespace treefold
