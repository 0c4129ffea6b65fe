// Text in other character sets.
#pragma once

#include <memory>
#include <string>

#include "base/span.h"
#include "base/strings.h"
#include "storage/file_system.h"

namespace treefold {

bool is_utf8(const Text& encoding);
// Throws a mapping error for a name that iconv does not know.
void check_encoding(const Text& encoding);

// `input` as UTF-8. Bytes that `encoding` lacks are a data error that names their line in the file `name`.
std::unique_ptr<InputStream> decoding(std::unique_ptr<InputStream> input, const Text& encoding, std::string name);
// Takes UTF-8. A character that would not read back the same is a data error in the file `name`. A byte order mark
// at the start is written once if the encoding has one. `output` must outlive the stream, and is closed with it.
std::unique_ptr<OutputStream> encoding_as(OutputStream& output, const Text& encoding, std::string name);

}  // namespace treefold
