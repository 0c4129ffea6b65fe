// What the stages of a run need of each dataset.
#pragma once

#include <map>
#include <set>

#include "plan/plan.h"

namespace treefold {

struct DatasetNeeds {
  void add(const Stage& stage) {
    std::vector<Usage*> inputs;
    inputs.reserve(stage.inputs.size());
    for (const std::string& input : stage.inputs) inputs.push_back(&usages[input]);
    stage.op->mark_usage(inputs);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      for (ValuePath& path : stage.op->numbered_paths(i)) numbered[stage.inputs[i]].insert(std::move(path));
    }
  }

  std::map<std::string, Usage> usages;
  std::map<std::string, std::set<ValuePath>> numbered;
};

}  // namespace treefold
