// A value is one byte that says whether it is there, and then bytes of which no other value's are a prefix:
//
//   number, date, boolean   big-endian, with the sign flipped
//   text                    its bytes, with 0 and 1 escaped, and then 0
//   struct                  its fields
//   array                   its elements, and then 0; a map's entries are sorted first
//   json                    a byte for its kind, and then as above
//
// So keys can stand one after the other, and flipping every bit reverses their order.
#include "ops/keys.h"

#include <charconv>
#include <map>
#include <string>

#include "base/byte_masks.h"
#include "ops/packing.h"
#include "values/json/cursor.h"
#include "values/number.h"

namespace treefold {
namespace {

constexpr char kEnd = 0;
constexpr char kEscape = 1;
constexpr char kNullFirst = 0;
constexpr char kPresent = 1;
constexpr char kNullLast = 2;

enum class JsonTag : char { no = 1, yes, negative, zero, positive, string, array, object, null };

bool needs_escape(char c) { return static_cast<unsigned char>(c) <= kEscape; }

void flip(char* begin, char* end) {
  std::transform(begin, end, begin, [](char c) { return static_cast<char>(~c); });
}

template <class Word>
void append_word(Bytes& out, Word word) {
  if constexpr (sizeof word > sizeof(std::uint64_t)) {
    append_word(out, static_cast<std::uint64_t>(word >> 64U));
    append_word(out, static_cast<std::uint64_t>(word));
  } else {
    const std::uint64_t big_endian = __builtin_bswap64(word);
    std::memcpy(out.extend(sizeof big_endian), &big_endian, sizeof big_endian);
  }
}

void append_escaped(Bytes& out, std::string_view text) {
  for (const char c : text) {
    if (needs_escape(c)) out.push_back(kEscape);
    out.push_back(needs_escape(c) ? static_cast<char>(c + 1) : c);
  }
  out.push_back(kEnd);
}

// The place of the first digit, and then the digits.
void append_json_number(Bytes& out, const Numeral& numeral) {
  const std::string canonical = canonical_numeral(numeral);
  const std::size_t mark = canonical.find('e');
  if (mark == std::string::npos) return out.push_back(static_cast<char>(JsonTag::zero));
  const std::string_view digits = std::string_view(canonical).substr(0, mark).substr(numeral.negative ? 1 : 0);
  std::int64_t exponent = 0;
  std::from_chars(canonical.data() + mark + 1, canonical.data() + canonical.size(), exponent);
  out.push_back(static_cast<char>(numeral.negative ? JsonTag::negative : JsonTag::positive));
  const std::size_t start = out.size();
  append_word(out, ordered_bits(exponent + std::ssize(digits)));
  append_escaped(out, digits);
  if (numeral.negative) flip(out.data() + start, out.end());
}

void append_json(Bytes& out, JsonCursor& cursor) {
  const auto tag = [&](JsonTag kind) { out.push_back(static_cast<char>(kind)); };
  if (cursor.peek() == '"') {
    tag(JsonTag::string);
    append_escaped(out, cursor.string());
  } else if (cursor.peek() == '[') {
    tag(JsonTag::array);
    cursor.each_element([&] { append_json(out, cursor); });
    out.push_back(kEnd);
  } else if (cursor.peek() == '{') {
    std::map<std::string, Bytes> members;
    cursor.each_member([&](std::string_view key) { append_json(members[std::string(key)] = Bytes(), cursor); });
    tag(JsonTag::object);
    for (const auto& [key, value] : members) {
      out.push_back(kPresent);
      append_escaped(out, key);
      out.append(value);
    }
    out.push_back(kEnd);
  } else if (const std::string_view word = cursor.scalar(); const auto n = scan_numeral(word, NumberGrammar::json)) {
    append_json_number(out, *n);
  } else if (word == "null") {
    tag(JsonTag::null);
  } else {
    tag(word == "true" ? JsonTag::yes : JsonTag::no);
  }
}

Column binary_column(Bytes bytes, Vec<Offset> offsets) {
  const std::size_t size = offsets.size() - 1;
  return {.type = plain_type(Kind::binary), .size = size, .values = std::move(bytes), .offsets = std::move(offsets)};
}

// `append_value(out, row)` is called for the present rows.
template <class Append>
Column encode_rows(const SortKey& key, std::size_t size, const Append& append_value) {
  const bool is_null = key.column.type->kind == Kind::null;
  Bytes out;
  Vec<Offset> offsets(size + 1);
  offsets[0] = 0;
  for (std::size_t row = 0; row < size; ++row) {
    if (is_null || key.column.is_missing(row)) {
      out.push_back(key.nulls_first ? kNullFirst : kNullLast);
    } else {
      out.push_back(kPresent);
      append_value(out, row);
      if (key.descending) flip(out.data() + offsets[row] + 1, out.end());
    }
    offsets[row + 1] = static_cast<Offset>(out.size());
  }
  return binary_column(std::move(out), std::move(offsets));
}

Column encode_text(const SortKey& key, std::size_t size) {
  const Column& column = key.column;
  if (column.type->kind == Kind::json) {
    return encode_rows(key, size, [&](Bytes& out, std::size_t row) {
      // Numbers that are compared exactly come as `json`, and a cursor costs more than their key.
      if (const auto number = scan_numeral(column.text(row), NumberGrammar::json))
        return append_json_number(out, *number);
      JsonCursor cursor(column.text(row));
      append_json(out, cursor);
    });
  }
  const bool has_escapes = any_byte(column.all_bytes(), [](char c) { return needs_escape(c); });
  return encode_rows(key, size, [&](Bytes& out, std::size_t row) {
    const std::string_view text = column.text(row);
    if (has_escapes) return append_escaped(out, text);
    *copy_padded(out.extend(text.size() + 1), text.data(), text.size()) = kEnd;
  });
}

Column encode_list(const SortKey& key, std::size_t size) {
  const Column& column = key.column;
  const Column elements = encode_keys(ascending(column.children), column.elements().size);
  std::vector<std::string_view> parts;
  return encode_rows(key, size, [&](Bytes& out, std::size_t row) {
    parts.clear();
    for (std::size_t i = column.begin_of(row); i < column.end_of(row); ++i) parts.push_back(elements.text(i));
    if (column.type->kind == Kind::map) std::ranges::sort(parts);
    for (const std::string_view part : parts) append(out, part);
    out.push_back(kEnd);
  });
}

Column encode_key(const SortKey& key, std::size_t size) {
  const Column& column = key.column;
  if (!column.is_read()) return encode_key({missing_column(plain_type(Kind::null), size)}, size);
  if (column.type->is_list()) return encode_list(key, size);
  if (column.type->kind == Kind::structure) {
    const Column fields = encode_keys(ascending(column.children), size);
    return encode_rows(key, size, [&](Bytes& out, std::size_t row) { append(out, fields.text(row)); });
  }
  return with_value_type(*column.type, [&]<class T>(T) {
    if constexpr (std::is_same_v<T, std::string_view>) {
      return encode_text(key, size);
    } else {
      return encode_rows(key, size,
                         [&](Bytes& out, std::size_t row) { append_word(out, ordered_bits(column.at<T>(row))); });
    }
  });
}

}  // namespace

Column encode_keys(std::span<const SortKey> keys, std::size_t size) {
  std::vector<Column> parts;
  std::size_t total = 0;
  for (const SortKey& key : keys) total += parts.emplace_back(encode_key(key, size)).begin_of(size);
  if (parts.size() == 1) return std::move(parts.front());
  Bytes bytes(total);
  Vec<Offset> offsets(size + 1);
  offsets[0] = 0;
  char* out = bytes.data();
  for (std::size_t row = 0; row < size; ++row) {
    for (const Column& part : parts) {
      const std::string_view text = part.text(row);
      out = copy_padded(out, text.data(), text.size());
    }
    offsets[row + 1] = out - bytes.data();
  }
  return binary_column(std::move(bytes), std::move(offsets));
}

}  // namespace treefold
