// The functions that read a document by a path.
#pragma once

#include "expr/call_site.h"

namespace treefold {

ExprPtr bind_json_value(CallSite& call);
ExprPtr bind_json_query(CallSite& call);

}  // namespace treefold
