// A run with targets that its mapping does not name.
#pragma once

#include "engine/bound_job.h"

namespace treefold {

// `more_targets` is called each time that the job is bound.
Summary run_extended(const Mapping& mapping, const Settings& settings, bool writes_targets,
                     const MoreTargets& more_targets);

// For a `Keeping` that names no datasets.
std::vector<std::string> kept_by_default(const MappingSyntax& mapping, const BoundJob& job);

}  // namespace treefold
