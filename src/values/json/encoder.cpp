#include "values/json/encoder.h"

#include <cmath>

#include "base/byte_masks.h"
#include "values/print.h"

namespace treefold {
namespace {

constexpr std::size_t kLongestEscape = 6;
constexpr std::size_t kPunctuation = 8;  // null, or quotes or brackets, and a comma

bool needs_escape(char c) { return static_cast<unsigned char>(c) < ' ' || c == '"' || c == '\\'; }

char* write_escape(char* out, char c) {
  static constexpr std::string_view kControls = "uuuuuuuubtnufruuuuuuuuuuuuuuuuuu";
  static constexpr std::string_view kHex = "0123456789abcdef";
  const auto code = static_cast<unsigned char>(c);
  out[0] = '\\';
  out[1] = code < ' ' ? kControls[code] : c;
  if (out[1] != 'u') return out + 2;
  const std::array digits{'0', '0', kHex[code / 16], kHex[code % 16]};
  return std::copy(digits.begin(), digits.end(), out + 2);
}

// Both sides must be padded.
char* write_escaped(char* out, std::string_view text) {
  *out++ = '"';
  std::size_t done = 0;
  for (std::size_t at = 0; at < text.size(); at += kBlockBytes) {
    std::uint64_t escapes = match_block(text.data() + at, '"', '\\', Control{}) & bits_inside(at, text.size());
    while (escapes != 0) {
      const std::size_t next = at + take_lowest_bit(escapes);
      out = write_escape(copy_padded<kPadding>(out, text.data() + done, next - done), text[next]);
      done = next + 1;
    }
  }
  out = copy_padded<kPadding>(out, text.data() + done, text.size() - done);
  *out++ = '"';
  return out;
}

char* write_escaped_copy(char* out, std::string text) {
  const std::size_t size = text.size();
  text.resize(size + kPadding);
  return write_escaped(out, {text.data(), size});
}

// Each member and element is written with a comma after it, which the closing bracket replaces.
char* close_with(char* out, const char* first, char closer) {
  out -= out != first ? 1 : 0;
  *out++ = closer;
  return out;
}

// Copies compact JSON without its null members.
char* write_without_nulls(char* out, std::string_view json) {
  constexpr std::string_view kNullValue = ":null";
  for (std::size_t at = 0; at < json.size();) {
    std::size_t end = at + 1;
    if (json[at] == '"') {
      while (json[end] != '"') end += json[end] == '\\' ? 2 : 1;
      ++end;
    }
    if (json.substr(end).starts_with(kNullValue)) {
      end += kNullValue.size();
      end += json[end] == ',' ? 1 : 0;
    } else {
      if (json[at] == '}' && out[-1] == ',') --out;
      out = std::copy(json.begin() + at, json.begin() + end, out);
    }
    at = end;
  }
  return out;
}

}  // namespace

JsonEncoder::JsonEncoder(const Column& column, bool omit_nulls)
    : column_(&column),
      states_(column.states.as<State>()),
      values_(column.values.as<char>()),
      offsets_(column.offsets.as<Offset>()),
      kind_(column.type->kind),
      omit_nulls_(omit_nulls) {
  const Layout layout = column.type->layout();
  most_bytes_ = column.size * kPunctuation;
  if (value_width(layout) != 0) most_bytes_ += count_rows(column, State::present) * kLongestScalar;
  if (layout == Layout::bytes) {
    needs_escapes_ = kind_ == Kind::string && any_byte(column.all_bytes(), [](char c) { return needs_escape(c); });
    most_bytes_ += column.all_bytes().size() * (needs_escapes_ || kind_ == Kind::binary ? kLongestEscape : 1);
  }
  // A map's keys may need quoting as text, whatever their type.
  const std::vector<Column>& parts = kind_ == Kind::map ? column.elements().children : column.children;
  children_.reserve(parts.size());
  std::size_t absent = 0;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::size_t left_out = kind_ == Kind::structure ? count_rows(parts[i], State::absent) : 0;
    if (kind_ == Kind::structure && left_out == column.size) continue;
    JsonEncoder& child = children_.emplace_back(parts[i], omit_nulls);
    if (kind_ == Kind::structure) {
      append(child.key_, json_string(column.type->fields[i].name) + ":");
      child.inlined_ = column.type->fields[i].inlined;
    }
    const bool is_json_key = kind_ == Kind::map && i == 0 && child.kind_ == Kind::json;
    most_bytes_ += (child.most_bytes_ * (is_json_key ? 2 : 1)) + (child.key_.size() * (column.size - left_out));
    most_bytes_ -= left_out * kPunctuation;
    absent += left_out;
  }
  constexpr std::size_t kFewFields = 8;
  if (children_.size() > kFewFields && absent * 4 > children_.size() * column.size) find_present_fields();
}

void JsonEncoder::find_present_fields() {
  const std::size_t rows = column_->size;
  present_ = Vec<std::uint64_t>(((children_.size() / kBlockBytes) + 1) * rows, 0);
  for (std::size_t field = 0; field < children_.size(); ++field) {
    std::uint64_t* words = present_.data() + (field / kBlockBytes * rows);
    const State* states = children_[field].states_;
    for (std::size_t at = 0; at < rows; at += kBlockBytes) {
      std::uint64_t found = bits_inside(at, rows);
      if (states != nullptr)
        found &= ~match_block(reinterpret_cast<const char*>(states + at), static_cast<char>(State::absent));
      while (found != 0) words[at + take_lowest_bit(found)] |= std::uint64_t{1} << (field % kBlockBytes);
    }
    // Only its rows that are not absent get written.
    if (count_rows(*children_[field].column_, State::null) == 0) children_[field].states_ = nullptr;
  }
}

[[gnu::always_inline]] inline char* JsonEncoder::write_present(char* out, std::size_t row) const {
  switch (kind_) {
    case Kind::integer:
      return write_integer(out, number_at(row));
    case Kind::decimal:
      return write_decimal(out, column_->digits(row), column_->type->scale, Zeros::trim);
    case Kind::string: {
      const std::string_view text(values_ + offsets_[row], values_ + offsets_[row + 1]);
      if (needs_escapes_) return write_escaped(out, text);
      *out = '"';
      out = copy_padded(out + 1, text.data(), text.size());
      *out = '"';
      return out + 1;
    }
    case Kind::date:
      *out = '"';
      out = write_date(out + 1, number_at(row));
      *out = '"';
      return out + 1;
    case Kind::structure:
      return write_struct(out, row);
    case Kind::array:
      return write_array(out, row);
    default:
      return write_other(out, row);
  }
}

char* JsonEncoder::write(char* out, std::size_t row) const {
  if (states_ != nullptr && states_[row] != State::present) return std::copy_n("null", 4, out);
  return write_present(out, row);
}

// With its key and a comma.
[[gnu::always_inline]] inline char* JsonEncoder::write_member(char* out, std::size_t row) const {
  const State state = states_ == nullptr ? State::present : states_[row];
  if (state != State::present || inlined_) [[unlikely]] {
    if (state == State::present) return write_inlined(out, row);
    const bool writes_null = state == State::null && !omit_nulls_ && !inlined_;
    return writes_null ? std::copy_n("null,", 5, copy_padded(out, key_.data(), key_.size())) : out;
  }
  out = write_present(copy_padded(out, key_.data(), key_.size()), row);
  *out = ',';
  return out + 1;
}

// The processor follows a few dozen columns by itself, and no more.
[[gnu::always_inline]] inline void JsonEncoder::prefetch_after(std::size_t row) const {
  constexpr std::size_t kLineBytes = 64;
  constexpr std::size_t kLineRows = kLineBytes / sizeof(Offset);
  if (offsets_ == nullptr || values_ == nullptr) return;
  __builtin_prefetch(offsets_ + row + kLineRows);
  __builtin_prefetch(values_ + offsets_[row + 1] + kLineBytes);
}

char* JsonEncoder::write_struct(char* out, std::size_t row) const {
  if (!present_.empty()) return write_sparse_struct(out, row);
  *out++ = '{';
  const char* const first = out;
  for (const JsonEncoder& field : children_) out = field.write_member(out, row);
  return close_with(out, first, '}');
}

char* JsonEncoder::write_sparse_struct(char* out, std::size_t row) const {
  *out++ = '{';
  const char* const first = out;
  for (std::size_t base = 0; base < children_.size(); base += kBlockBytes) {
    for (std::uint64_t fields = present_[(base / kBlockBytes * column_->size) + row]; fields != 0;) {
      const JsonEncoder& field = children_[base + take_lowest_bit(fields)];
      out = field.write_member(out, row);
      field.prefetch_after(row);
    }
  }
  return close_with(out, first, '}');
}

// Writes the object and then takes its braces off.
char* JsonEncoder::write_inlined(char* out, std::size_t row) const {
  const auto inner = static_cast<std::size_t>(write(out, row) - out) - 2;
  if (inner == 0) return out;
  std::memmove(out, out + 1, inner);
  out[inner] = ',';
  return out + inner + 1;
}

char* JsonEncoder::write_array(char* out, std::size_t row) const {
  *out++ = '[';
  const char* const first = out;
  const JsonEncoder& elements = children_.front();
  for (std::size_t i = column_->begin_of(row), end = column_->end_of(row); i < end; ++i) {
    out = elements.write(out, i);
    *out++ = ',';
  }
  return close_with(out, first, ']');
}

char* JsonEncoder::write_map(char* out, std::size_t row) const {
  *out++ = '{';
  const char* const first = out;
  const JsonEncoder& keys = children_[0];
  const JsonEncoder& values = children_[1];
  for (std::size_t i = column_->begin_of(row); i < column_->end_of(row); ++i) {
    if (omit_nulls_ && values.column_->is_missing(i)) continue;
    out = keys.kind_ == Kind::string ? keys.write(out, i) : write_escaped_copy(out, value_text(*keys.column_, i));
    *out++ = ':';
    out = values.write(out, i);
    *out++ = ',';
  }
  return close_with(out, first, '}');
}

char* JsonEncoder::write_other(char* out, std::size_t row) const {
  if (kind_ == Kind::map) return write_map(out, row);
  if (kind_ == Kind::json && omit_nulls_) return write_without_nulls(out, column_->text(row));
  if (kind_ == Kind::json) return copy_padded(out, column_->text(row).data(), column_->text(row).size());
  if (kind_ == Kind::binary) return write_escaped_copy(out, encode_base64(column_->text(row)));
  const bool bare = kind_ == Kind::boolean || (kind_ == Kind::real && std::isfinite(column_->at<double>(row)));
  if (bare) return write_scalar(out, *column_, row, Zeros::trim);
  *out = '"';
  out = write_scalar(out + 1, *column_, row, Zeros::trim);
  *out = '"';
  return out + 1;
}

Column encode_json(const Column& column, bool omit_nulls) {
  if (column.type->kind == Kind::json) return column;
  const JsonEncoder encoder(column, omit_nulls);
  Bytes text(encoder.most_bytes());
  Vec<Offset> offsets(column.size + 1, 0);
  char* out = text.data();
  for (std::size_t row = 0; row < column.size; ++row) {
    if (!column.is_missing(row)) out = encoder.write(out, row);
    offsets[row + 1] = out - text.data();
  }
  Bytes exact;  // the estimate is generous, and the column may be kept for long
  exact.append({text.data(), out});
  return {.type = plain_type(Kind::json),
          .size = column.size,
          .states = column.states,
          .values = std::move(exact),
          .offsets = std::move(offsets)};
}

std::string json_string(std::string_view text) {
  std::string quoted((text.size() * kLongestEscape) + 2 + kPadding, '\0');
  quoted.resize(static_cast<std::size_t>(write_escaped_copy(quoted.data(), std::string(text)) - quoted.data()));
  return quoted;
}

void indent_json(Bytes& out, std::string_view compact, std::size_t level) {
  const auto new_line = [&] {
    out.push_back('\n');
    out.resize(out.size() + (level * 2), ' ');
  };
  for (std::size_t at = 0; at < compact.size(); ++at) {
    const char c = compact[at];
    if (c == '}' || c == ']') {
      --level;
      new_line();
    }
    out.push_back(c);
    if (c == '"') {
      const std::size_t start = ++at;
      while (compact[at] != '"') at += compact[at] == '\\' ? 2 : 1;
      append(out, compact.substr(start, at + 1 - start));
    } else if (c == ':') {
      out.push_back(' ');
    } else if (c == ',') {
      new_line();
    } else if ((c == '{' || c == '[') && (compact[at + 1] == '}' || compact[at + 1] == ']')) {
      out.push_back(compact[++at]);
    } else if (c == '{' || c == '[') {
      ++level;
      new_line();
    }
  }
}

}  // namespace treefold
