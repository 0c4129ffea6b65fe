// Records of a format that has types of its own, as the type that a scan was given.
#pragma once

#include "formats/format.h"

namespace treefold {

// An exact cast that reads the source's date spellings in text. A row that does not fit goes to the rejects, at the
// place of its ordinal, with all that was read of it. `used` is of the batch's own type, and only that much is cast.
Batch conform(const Batch& batch, const TypePtr& type, const Reading& reading, const Usage& used = Usage::everything());

}  // namespace treefold
