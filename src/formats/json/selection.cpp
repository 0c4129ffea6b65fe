#include "formats/json/selection.h"

#include "base/strings.h"

namespace treefold {

JsonSelection::JsonSelection(const Yaml& options, Framing file_framing)
    : framing(file_framing),
      has_split(options.find("split") != nullptr),
      split(has_split ? options.find("split")->as_text() : Text{.value = "$[*]"}) {
  for (const Yaml& path : options.list("keep")) keep.emplace_back(path.as_text());
}

JsonFrame enter_container(JsonCursor& cursor, std::size_t depth, bool needs_length) {
  cursor.check_depth(depth);
  JsonFrame frame{.closer = closer_of(cursor.peek())};
  if (needs_length && frame.closer == ']') {
    const JsonCursor::Mark start = cursor.mark();
    cursor.each_element([&] {
      cursor.skip(depth + 1);
      ++frame.length;
    });
    cursor.rewind(start);
  }
  cursor.advance();
  return frame;
}

PathMatcher::Child next_child(JsonCursor& cursor, const JsonFrame& parent, bool needs_value, std::string& key) {
  PathMatcher::Child child{.index = parent.index, .length = parent.length};
  if (parent.closer == '}') child.key = cursor.key();
  if (!needs_value) return child;
  if (child.key) child.key = key.assign(*child.key);  // the cursor's next string may overwrite it
  const JsonCursor::Mark start = cursor.mark();
  child.json = take_value_text(cursor);
  cursor.rewind(start);
  return child;
}

std::string_view take_value_text(JsonCursor& cursor) {
  const char* const begin = cursor.raw().data();
  const std::size_t offset = cursor.offset();
  cursor.skip();
  return trim({begin, cursor.offset() - offset});
}

}  // namespace treefold
