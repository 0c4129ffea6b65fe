// A process may bind itself to one folder, so that no mapping can reach past it.
#pragma once

#include <filesystem>
#include <string>

#include "base/span.h"

namespace treefold {

// Before any other thread reads or writes.
void set_confinement(const std::filesystem::path& folder);

// Throws a mapping error if there is such a folder and `path`, with its links followed, lies outside it. So do all
// servers and object stores.
void check_confinement(const std::string& path, const Span& span = {});

}  // namespace treefold
