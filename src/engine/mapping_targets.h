// Binds the targets that a mapping names, for a run and for the workbench.
#pragma once

#include "engine/bound_job.h"

namespace treefold {

// Adds one, or one for each table. Throws if the job already has a target for the file.
void add_targets(const EndpointSyntax& syntax, Catalog& catalog, Context& context, BoundJob& job);

void warn_of_targets_that_are_read(const EndpointSyntax& source, BoundJob& job);

}  // namespace treefold
