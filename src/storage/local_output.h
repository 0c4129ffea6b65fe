// Writing to this machine's files.
#pragma once

#include "storage/file_system.h"

namespace treefold {

// Written beside `path` under a hidden name, and renamed when it is published.
std::unique_ptr<PendingFile> create_replacement(const std::string& path);
// For standard output, a pipe or a device.
std::unique_ptr<PendingFile> create_direct(const std::string& path);

}  // namespace treefold
