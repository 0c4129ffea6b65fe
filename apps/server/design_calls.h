// The groups of the designer's calls that go to the workbench. Each gives nothing for a name that is not its own.
#pragma once

#include <nlohmann/json.hpp>

#include "treefold/report.h"
#include "treefold/workbench.h"

namespace treefold::server {

using Json = nlohmann::json;
// The mapping that a call was sent with.
using SentMapping = std::function<Mapping()>;

inline Json diagnostics_json(const std::vector<Diagnostic>& diagnostics) {
  if (diagnostics.empty()) return Json::array();
  return Json::parse(to_json(Error(Fault::mapping, diagnostics))).at("diagnostics");
}

std::optional<Json> edit_call(Workbench& bench, std::string_view name, const Json& args, const SentMapping& mapping);
std::optional<Json> schema_call(Workbench& bench, std::string_view name, const Json& args, const SentMapping& mapping);

}  // namespace treefold::server
