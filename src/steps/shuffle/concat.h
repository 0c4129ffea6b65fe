// The stage that gives several datasets of one type, one after the other.
#pragma once

#include "plan/plan.h"

namespace treefold {

Stage make_concat_stage(std::string output, TypePtr type, std::vector<std::string> inputs);

}  // namespace treefold
