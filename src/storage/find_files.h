// From the paths that a user writes to the files that they stand for.
#pragma once

#include <string>
#include <vector>

#include "base/span.h"

namespace treefold {

struct FoundFiles {
  std::vector<std::string> paths;  // sorted by name; at least one
  bool in_folder = false;          // they are all that a folder holds, so that some may be no data
};

// A file, a pipe, a glob, or a folder with all below it but what is hidden. A file whose name looks like a glob is
// that file. Throws a resource error if there is none.
FoundFiles find_files(const Text& path);

}  // namespace treefold
