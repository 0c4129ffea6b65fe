#include "formats/target.h"

#include "base/database_address.h"
#include "formats/database/tables.h"
#include "formats/file_target.h"

namespace treefold {

std::unique_ptr<Target> make_target(TargetSpec spec, TypePtr records, Context& context) {
  if (is_database_address(spec.path.value)) return make_database_target(std::move(spec), records, context);
  return make_file_target(std::move(spec), std::move(records), context);
}

}  // namespace treefold
