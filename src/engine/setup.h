// From a caller's settings to what a run shares.
#pragma once

#include "base/context.h"
#include "treefold/job.h"

namespace treefold {

// Also sets the process's memory limit.
std::unique_ptr<Context> make_context(const Settings& settings);

}  // namespace treefold
