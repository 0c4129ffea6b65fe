// Values as XML elements, the way they are read: a member `@name` is an attribute, `#text` is the element's text, and
// an array repeats its element. An array that is no member has an element around it, and its values are `item`.
#pragma once

#include "values/column.h"
#include "values/xml/markup.h"

namespace treefold {

class JsonCursor;

class XmlEncoder {
 public:
  // `level` is XmlMarkup's. A null element is marked xsi:nil, unless it is a member and `omit_nulls` is set.
  XmlEncoder(Bytes& out, std::optional<std::size_t> level, bool omit_nulls = false)
      : markup_(out, level), omits_nulls_(omit_nulls) {}

  // Throws BadValue, and is then of no more use.
  void write_element(std::string_view name, const Column& column, std::size_t row);

 private:
  void write_content(const Column& column, std::size_t row);
  void write_member(std::string_view name, const Column& column, std::size_t row);

  void write_element(std::string_view name, JsonCursor& cursor);
  void write_content(JsonCursor& cursor);
  void write_member(std::string_view name, JsonCursor& cursor);

  void write_plain_member(std::string_view name, std::string_view text);
  void write_null_member(std::string_view name);
  std::string_view text_of(const Column& column, std::size_t row);

  XmlMarkup markup_;
  bool omits_nulls_;
  std::string text_;
};

}  // namespace treefold
