// What a run on one machine can do, and one in partitions cannot.
#pragma once

#include "mapping/mapping.h"

namespace treefold::partitions {

// Throws a mapping error with all of them, and reads no input.
void refuse_undividable(const MappingSyntax& mapping, const Settings& settings);

}  // namespace treefold::partitions
