// The groups of the designer's calls that go to the workbench. Each gives nothing for a name that is not its own.
#pragma once

#include <nlohmann/json.hpp>

#include "treefold/workbench.h"

namespace treefold::server {

using Json = nlohmann::json;
// The mapping that a call was sent with.
using SentMapping = std::function<Mapping()>;

std::optional<Json> edit_call(Workbench& bench, std::string_view name, const Json& args, const SentMapping& mapping);
std::optional<Json> schema_call(Workbench& bench, std::string_view name, const Json& args, const SentMapping& mapping);

}  // namespace treefold::server
