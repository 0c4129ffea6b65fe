// Tables and queries as sources, and tables as targets.
#pragma once

#include "formats/source_files.h"
#include "formats/target.h"

namespace treefold {

// What messages call the table or the query stands in the place of a path.
SourceFiles find_database_source(const SourceSpec& spec);
std::unique_ptr<Target> make_database_target(TargetSpec spec, const TypePtr& records, Context& context);

}  // namespace treefold
