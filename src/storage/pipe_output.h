// Writing to standard output, a pipe or a device.
#pragma once

#include "storage/file_system.h"

namespace treefold {

// Waiting for a reader, or for room, ends when the run is cancelled. `context` may be null.
std::unique_ptr<PendingFile> create_pipe_output(const std::string& path, const Context* context);

}  // namespace treefold
