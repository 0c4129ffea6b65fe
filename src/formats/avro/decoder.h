// Avro's values straight into column buffers, led by the schema.
#pragma once

#include "formats/avro/binary.h"
#include "formats/avro/schema.h"
#include "values/builder.h"

namespace treefold {

// Adds the cursor's next value to a builder of its node's type, and skips the fields that the builder leaves out.
// Throws DamagedFile, or BadValue with its path.
void decode_avro(const AvroNode& value, AvroCursor& cursor, ColumnBuilder& builder);

}  // namespace treefold
