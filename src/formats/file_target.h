// A target that is a file, a series of files, or a stream.
#pragma once

#include "formats/target.h"

namespace treefold {

std::unique_ptr<Target> make_file_target(TargetSpec spec, TypePtr records, Context& context);

}  // namespace treefold
