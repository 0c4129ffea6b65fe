#include "values/xml/encoder.h"

#include "values/json/cursor.h"
#include "values/print.h"
#include "values/type_text.h"
#include "values/xml/tree.h"

namespace treefold {
namespace {

constexpr std::string_view kItem = "item";

std::string_view plain_text(JsonCursor& cursor) { return cursor.peek() == '"' ? cursor.string() : cursor.scalar(); }

}  // namespace

void XmlEncoder::write_element(std::string_view name, const Column& column, std::size_t row) {
  markup_.open(name);
  if (column.is_missing(row)) {
    markup_.mark_nil();
  } else {
    write_content(column, row);
  }
  markup_.close();
}

void XmlEncoder::write_content(const Column& column, std::size_t row) {
  const Type& type = *column.type;
  if (type.kind == Kind::json) {
    JsonCursor cursor(column.text(row));
    return write_content(cursor);
  }
  if (!type.is_nested()) return markup_.add_text(text_of(column, row));
  for (std::size_t i = 0; i < type.fields.size(); ++i) {
    const Column& member = column.children[i];
    if (!type.fields[i].inlined) {
      write_member(type.fields[i].name, member, row);
    } else if (!member.is_missing(row)) {
      write_content(member, row);
    }
  }
  if (!type.is_list()) return;
  const Column& elements = column.elements();
  for (std::size_t at = column.begin_of(row); at < column.end_of(row); ++at) {
    if (type.kind == Kind::array) {
      write_element(kItem, elements, at);
    } else {
      write_member(value_text(elements.children[0], at), elements.children[1], at);
    }
  }
}

void XmlEncoder::write_member(std::string_view name, const Column& column, std::size_t row) try {
  if (column.state(row) == State::absent) return;
  if (column.is_missing(row)) return write_null_member(name);
  if (column.type->kind == Kind::json) {
    JsonCursor cursor(column.text(row));
    return write_member(name, cursor);
  }
  if (!column.type->is_nested()) return write_plain_member(name, text_of(column, row));
  if (column.type->kind != Kind::array) return write_element(name, column, row);
  for (std::size_t at = column.begin_of(row); at < column.end_of(row); ++at) write_element(name, column.elements(), at);
} catch (BadValue& bad) {
  bad.inside(spell_name(name));
  throw;
}

void XmlEncoder::write_element(std::string_view name, JsonCursor& cursor) {
  markup_.open(name);
  write_content(cursor);
  markup_.close();
}

void XmlEncoder::write_content(JsonCursor& cursor) {
  switch (cursor.peek()) {
    case '{':
      return cursor.each_member([&](std::string_view key) { write_member(std::string(key), cursor); });
    case '[':
      return cursor.each_element([&] { write_element(kItem, cursor); });
    case 'n':
      cursor.advance();
      return markup_.mark_nil();
    default:
      return markup_.add_text(plain_text(cursor));
  }
}

void XmlEncoder::write_member(std::string_view name, JsonCursor& cursor) {
  switch (cursor.peek()) {
    case '{':
      return write_element(name, cursor);
    case '[':
      return cursor.each_element([&] { write_element(name, cursor); });
    case 'n':
      cursor.advance();
      return write_null_member(name);
    default:
      return write_plain_member(name, plain_text(cursor));
  }
}

void XmlEncoder::write_plain_member(std::string_view name, std::string_view text) {
  if (name == kXmlText) return markup_.add_text(text);
  if (name.starts_with('@') && markup_.add_attribute(name.substr(1), text)) return;
  markup_.open(name);
  markup_.add_text(text);
  markup_.close();
}

void XmlEncoder::write_null_member(std::string_view name) {
  if (omits_nulls_ || name == kXmlText || name.starts_with('@')) return;
  markup_.open(name);
  markup_.mark_nil();
  markup_.close();
}

// Valid until the next.
std::string_view XmlEncoder::text_of(const Column& column, std::size_t row) {
  if (column.type->kind == Kind::string) return column.text(row);
  if (column.type->kind == Kind::binary) return text_ = encode_base64(column.text(row));
  text_.resize(kLongestScalar);
  return {text_.data(), write_scalar(text_.data(), column, row, Zeros::keep)};
}

}  // namespace treefold
