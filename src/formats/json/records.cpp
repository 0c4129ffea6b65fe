#include "formats/json/records.h"

#include "base/byte_masks.h"
#include "base/strings.h"

namespace treefold {
namespace {

using Visit = std::function<void(JsonCursor&, std::uint64_t position)>;

constexpr std::string_view kLinesHint =
    "NDJSON has one record on each line; for other JSON, set the option `format` to json";

void visit_documents(JsonCursor& cursor, const Chunk& chunk, bool in_array, const Visit& visit) {
  while (!cursor.at_end() || (in_array && chunk.is_last)) {
    if (!in_array && cursor.accept('[')) {
      in_array = !cursor.accept(']');
      continue;
    }
    visit(cursor, chunk.offset + cursor.offset());
    in_array = in_array && cursor.more(']');
  }
}

// A record that lacks its end takes in the next line, and so fails there or not at all. Its own line shows the fault.
void check_line(std::string_view text, std::size_t begin, std::size_t end) {
  try {
    JsonCursor alone(text.substr(begin, end - begin));
    alone.skip();
    alone.expect_end();
  } catch (BadJson& bad) {
    if (bad.hint.empty() && (begin + bad.offset == end || trim(text.substr(begin + bad.offset, 1)) == "{")) {
      bad.hint = kLinesHint;
    }
    bad.offset += begin;
    throw;
  }
}

std::size_t visit_lines(JsonCursor& cursor, const Chunk& chunk, const Visit& visit) {
  const std::string_view text = view(chunk.text);
  std::size_t empty_lines = 0;
  std::uint64_t line = chunk.line;
  for (std::size_t begin = 0; begin < text.size(); ++line) {
    const std::size_t end = std::min(text.find('\n', begin), text.size());
    if (cursor.offset() >= end) {
      ++empty_lines;
    } else {
      try {
        visit(cursor, line);
      } catch (const BadValue&) {
        if (cursor.offset() >= end) check_line(text, begin, end);
        throw;
      }
      if (cursor.previous_offset() > end || cursor.offset() < end) check_line(text, begin, end);
    }
    begin = end + 1;
  }
  return empty_lines;
}

Error placed_error(const BadValue& bad, std::string code, std::size_t offset, const Chunk& chunk,
                   const JsonChunkPlace& place) {
  const std::string_view before = view(chunk.text).substr(0, offset);
  const bool in_lines = place.framing == Framing::lines;
  DataPlace found =
      place.reader->locate(place.file, in_lines ? chunk.line + count_byte(before, '\n') : chunk.offset + offset);
  if (in_lines) found.column = count_characters(before.substr(before.rfind('\n') + 1)) + 1;
  found.path = bad.path;
  const bool is_no_json = code == "bad-json" && chunk.offset + offset == 0 && bad.hint.empty();
  return data_error(std::move(code), bad.message)
      .with_place(std::move(found))
      .with_hint(is_no_json ? "if the input is not JSON, name its format with the option `format`" : bad.hint);
}

}  // namespace

std::size_t each_record(Chunk& chunk, const JsonChunkPlace& place, const Visit& visit) {
  std::optional<JsonCursor> cursor;
  try {
    cursor.emplace(chunk.text);
    if (place.framing == Framing::lines) return visit_lines(*cursor, chunk, visit);
    visit_documents(*cursor, chunk, place.in_array, visit);
    return 0;
  } catch (const BadJson& bad) {
    throw placed_error(bad, "bad-json", bad.offset, chunk, place);
  } catch (const BadValue& bad) {
    throw placed_error(bad, "bad-value", cursor->previous_offset(), chunk, place);
  }
}

}  // namespace treefold
