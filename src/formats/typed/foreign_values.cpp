#include "formats/typed/foreign_values.h"

#include <simdjson.h>

#include "base/strings.h"
#include "values/parse.h"
#include "values/print.h"

namespace treefold {
namespace {

void check_utf8(const Column& column) {
  const std::string_view bytes = column.all_bytes();
  if (simdjson::validate_utf8(bytes) && std::ranges::all_of(offsets_of(column), [&](std::size_t offset) {
        return offset == bytes.size() || starts_character(bytes[offset]);
      })) {
    return;
  }
  std::size_t row = 0;
  while (simdjson::validate_utf8(column.text(row))) ++row;
  BadValue bad = not_utf8(column.text(row));
  bad.row = row;
  throw std::move(bad);
}

}  // namespace

std::string uuid_text(std::string_view bytes) {
  std::string text;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (i == 4 || i == 6 || i == 8 || i == 10) text += '-';
    fmt::format_to(std::back_inserter(text), "{:02x}", static_cast<unsigned char>(bytes[i]));
  }
  return text;
}

std::string interval_text(std::int64_t months, std::int64_t days, std::int64_t nanos) {
  std::array<char, kLongestScalar> seconds{};
  const char* end = write_decimal(seconds.data(), nanos, kNanoseconds, Zeros::trim);
  return fmt::format("P{}M{}DT{}S", months, days, std::string_view(seconds.data(), end));
}

BadValue not_utf8(std::string_view text) {
  return BadValue(fmt::format("the text {} goes on with bytes that are not UTF-8", excerpt(text)));
}

Column checked_text(Column bytes, const TypePtr& type) {
  if (type->kind != Kind::binary) check_utf8(bytes);
  if (type->kind == Kind::binary || (type->kind == Kind::string && type->max_length == 0)) {
    bytes.type = type;
    return bytes;
  }
  ColumnBuilder builder(type);
  return build_present(bytes, builder,
                       [&](std::size_t row) { push_parsed(builder, bytes.text(row), Rounding::forbid); });
}

}  // namespace treefold
