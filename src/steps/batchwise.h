// A stage that makes each batch of its output from one batch of its input, and remembers nothing.
#pragma once

#include "plan/plan.h"

namespace treefold {

struct Batchwise {
  std::string description;                             // for `explain`
  std::function<Batch(const Batch&, Context&)> apply;  // called from many threads at once
  bool needs_numbers = false;                          // the records come with Column::numbers
};

// All of `input` is read, so it is best the output of a ColumnsStage.
Stage make_batchwise_stage(std::string output, TypePtr type, std::string input, Batchwise work);

}  // namespace treefold
