// Reads gzip with ISA-L, which inflates about three times as fast as zlib.
#pragma once

#include <functional>

#include "storage/file_system.h"
#include "treefold/diagnostic.h"

namespace treefold {

// The members of a file follow each other, and each one's checksum is verified. `damaged` makes the error of a reason.
std::unique_ptr<InputStream> inflating(std::unique_ptr<InputStream> input,
                                       std::function<Error(std::string_view reason)> damaged);

}  // namespace treefold
