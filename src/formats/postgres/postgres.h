// PostgreSQL, through COPY in both directions.
#pragma once

#include "formats/database/database.h"

namespace treefold {

std::unique_ptr<Database> postgres_database(const Text& address);

}  // namespace treefold
