// SQLite files.
#pragma once

#include "formats/database/database.h"

namespace treefold {

std::unique_ptr<Database> sqlite_database(const Text& address);

}  // namespace treefold
