#include "formats/postgres/copy_text.h"

#include "base/errors.h"
#include "base/strings.h"
#include "values/print.h"
#include "values/type_text.h"

namespace treefold::postgres {
namespace {

constexpr std::string_view kNull = "\\N";
constexpr std::string_view kHexLead = "\\\\x";
constexpr std::string_view kEscaped = "\\\t\n\r\b\f\v";
constexpr std::string_view kEscapeLetters = "\\tnrbfv";

void append_unescaped(Bytes& out, std::string_view text) {
  for (std::size_t slash = 0; (slash = text.find('\\')) != std::string_view::npos && slash + 1 < text.size();
       text.remove_prefix(slash + 2)) {
    append(out, text.substr(0, slash));
    const std::size_t letter = kEscapeLetters.find(text[slash + 1]);
    out.push_back(letter == std::string_view::npos ? text[slash + 1] : kEscaped[letter]);
  }
  append(out, text);
}

void append_from_hex(Bytes& out, std::string_view hex) {
  const auto value = [](char digit) { return is_digit(digit) ? digit - '0' : digit - 'a' + 10; };
  for (std::size_t at = kHexLead.size(); at + 1 < hex.size(); at += 2) {
    out.push_back(static_cast<char>((value(hex[at]) * 16) + value(hex[at + 1])));
  }
}

void append_hex(Bytes& out, std::string_view bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  append(out, kHexLead);
  for (const unsigned char byte : bytes) {
    out.push_back(kDigits[byte / 16]);
    out.push_back(kDigits[byte % 16]);
  }
}

// An array's element has its quotes and backslashes escaped for the array, and then again for COPY.
void append_text(Bytes& out, std::string_view text, bool is_element) {
  constexpr std::size_t kMostBytesAByte = 4;
  char* at = out.room(text.size() * kMostBytesAByte);
  for (const char c : text) {
    if (is_element && (c == '"' || c == '\\')) at = std::fill_n(at, 2, '\\');
    if (c == '\\' || c == '\t' || c == '\n' || c == '\r') {
      *at++ = '\\';
      *at++ = kEscapeLetters[kEscaped.find(c)];
    } else if (c == '\0') {
      throw BadValue(fmt::format("{} has a zero character, which PostgreSQL's text cannot hold", excerpt(text)),
                     "remove it with REPLACE, or cast the text to binary");
    } else {
      *at++ = c;
    }
  }
  out.end_at(at);
}

void append_value(Bytes& out, const Column& column, std::size_t row, bool is_element) {
  if (column.is_missing(row)) {
    append(out, is_element ? "NULL" : kNull);
  } else if (column.type->kind == Kind::array) {
    out.push_back('{');
    for (std::size_t element = column.begin_of(row); element < column.end_of(row); ++element) {
      if (element != column.begin_of(row)) out.push_back(',');
      append_value(out, column.elements(), element, true);
    }
    out.push_back('}');
  } else if (column.type->kind == Kind::binary) {
    append_hex(out, column.text(row));
  } else if (column.type->layout() == Layout::bytes) {
    if (is_element) out.push_back('"');
    append_text(out, column.text(row), is_element);
    if (is_element) out.push_back('"');
  } else {
    out.end_at(write_scalar(out.room(kLongestScalar), column, row, Zeros::keep));
  }
}

}  // namespace

void split_line(std::string_view line, std::span<const StoredCell::Form> forms, Cells& cells) {
  line.remove_suffix(1);
  for (const StoredCell::Form form : forms) {
    const std::string_view text = line.substr(0, line.find('\t'));
    line.remove_prefix(std::min(line.size(), text.size() + 1));
    if (text == kNull) {
      cells.add(StoredCell::Form::null);
      continue;
    }
    (form == StoredCell::Form::blob ? append_from_hex : append_unescaped)(cells.open_cell(), text);
    cells.end_cell(form);
  }
}

Bytes copy_lines(const Column& records) {
  Bytes lines;
  for (std::size_t row = 0; row < records.size; ++row) {
    for (std::size_t i = 0; i < records.children.size(); ++i) {
      try {
        append_value(lines, records.children[i], row, false);
      } catch (BadValue& bad) {
        bad.row = row;
        bad.inside(spell_name(records.type->fields[i].name));
        throw;
      }
      lines.push_back(i + 1 == records.children.size() ? '\n' : '\t');
    }
  }
  return lines;
}

}  // namespace treefold::postgres
