// Avro's values that have no parts, with their logical types.
#pragma once

#include "formats/avro/binary.h"
#include "formats/avro/schema.h"
#include "values/builder.h"

namespace treefold {

// All throw BadValue for a value that breaks its type.

// `text` lies in padded memory.
void check_avro_text(std::string_view text);
// Add the value that a node's stored integer or bytes stand for, to a builder of the node's type.
void push_avro_moment(const AvroNode& node, std::int64_t stored, ColumnBuilder& builder);
void push_avro_bytes(const AvroNode& node, std::string_view stored, ColumnBuilder& builder);

// A decimal's digits in as few bytes as hold them, after their length.
void write_avro_decimal(Bytes& out, Int128 digits);

}  // namespace treefold
