// S3 and Azure, by their addresses. Settings and credentials come from the environment, once for each bucket.
#pragma once

#include "storage/file_system.h"

namespace treefold {

// Null if `path` is not an address of an object store.
FileSystem* object_store_of(const std::string& path);

}  // namespace treefold
