// The records in a chunk of JSON or NDJSON.
#pragma once

#include <functional>

#include "formats/json/json.h"
#include "formats/text/text_input.h"
#include "values/json/cursor.h"

namespace treefold {

// What a chunk's text does not say about itself.
struct JsonChunkPlace {
  Framing framing;
  bool in_array;  // it starts at an element of a top-level array
  const Reader* reader;
  std::size_t file;
};

// Calls `visit` with the cursor on each record, which `visit` must consume, and with its position: its line in
// NDJSON, and else its offset. Bad JSON, and a BadValue from `visit`, become a data error. Gives the number of
// empty lines in NDJSON.
std::size_t each_record(Chunk& chunk, const JsonChunkPlace& place,
                        const std::function<void(JsonCursor&, std::uint64_t position)>& visit);

}  // namespace treefold
