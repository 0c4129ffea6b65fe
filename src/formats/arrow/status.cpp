#include "formats/arrow/status.h"

#include <arrow/status.h>

#include "base/errors.h"

namespace treefold {

void check(const arrow::Status& status) {
  if (status.ok()) return;
  if (status.IsOutOfMemory()) throw resource_error("out-of-memory", "the machine has no more memory to give");
  throw ArrowFailure(status.message());
}

}  // namespace treefold
