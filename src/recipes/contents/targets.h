// Which of a dataset's targets an editor's question is about.
#pragma once

#include "engine/table_targets.h"
#include "mapping/mapping.h"

namespace treefold {

// The first that has a schema, or else the first. Throws its error, or that there is none.
inline const EndpointSyntax& likeliest_target(const MappingSyntax& mapping, const std::string& dataset) {
  const EndpointSyntax* found = nullptr;
  for (const EndpointSyntax& target : mapping.targets) {
    if (target.dataset.value != dataset) continue;
    if (found == nullptr || (found->options.find("schema") == nullptr && target.options.find("schema") != nullptr))
      found = &target;
  }
  if (found == nullptr) throw mapping_error("unknown-dataset", {}, fmt::format("{} has no target", dataset));
  if (found->error) throw Error(*found->error);
  return *found;
}

}  // namespace treefold
