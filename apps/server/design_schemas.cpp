// The designer's calls about what files hold and what schemas allow; designer/src/api/schemas.ts has the other side.
#include "design_calls.h"

namespace treefold::server {

std::optional<Json> schema_call(Workbench&, std::string_view, const Json&, const SentMapping&) { return std::nullopt; }

}  // namespace treefold::server
