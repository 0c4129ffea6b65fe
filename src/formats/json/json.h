// JSON, whose records are its values or the elements of its top-level arrays, and NDJSON, with a record a line.
#pragma once

#include "formats/format.h"

namespace treefold {

enum class Framing : std::uint8_t { document, lines };

std::unique_ptr<Reader> make_json_reader(Reading& reading, Framing framing);
std::unique_ptr<Writer> make_json_writer(const Writing& writing, Framing framing);

Format json_format();
Format ndjson_format();

}  // namespace treefold
