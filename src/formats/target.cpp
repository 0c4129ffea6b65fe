#include "formats/target.h"

#include "formats/file_target.h"

namespace treefold {

std::unique_ptr<Target> make_target(TargetSpec spec, TypePtr records, Context& context) {
  return make_file_target(std::move(spec), std::move(records), context);
}

}  // namespace treefold
