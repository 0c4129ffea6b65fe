// Text in other character sets.
#pragma once

#include <memory>
#include <string>

#include "base/span.h"
#include "storage/file_system.h"

namespace treefold {

// Throws a mapping error for a name that iconv does not know.
void check_encoding(const Text& encoding);

// `input` as UTF-8. Bytes that `encoding` lacks are a data error that names their line in the file `name`.
std::unique_ptr<InputStream> decoding(std::unique_ptr<InputStream> input, const Text& encoding, std::string name);

}  // namespace treefold
