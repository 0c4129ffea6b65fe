// The designer's page, which is part of the program.
#pragma once

#include "http.h"

namespace treefold::server {

// Throws for a path that is none of its files.
HttpReply page_file(const std::string& path);

}  // namespace treefold::server
