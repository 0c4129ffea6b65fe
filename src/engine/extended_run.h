// A run with targets that its mapping does not name.
#pragma once

#include "engine/bound_job.h"

namespace treefold {

// `more_targets` is called each time that the job is bound.
Summary run_extended(const Mapping& mapping, const Settings& settings, bool writes_targets,
                     const MoreTargets& more_targets);

}  // namespace treefold
