// A batch as one run of bytes, for a spill file or a shuffle. Only the same build reads it back, with the same type.
//
// A column is a header, then its buffers, then its children. Buffers of 64-bit integers are narrowed.
#pragma once

#include "values/batch.h"

namespace treefold {

// What its buffers hold in memory.
std::size_t byte_size(const Batch& batch);

void append_block(const Batch& batch, Bytes& out);
// Reads the block at the start of `bytes`, and moves past it.
Batch read_block(std::string_view& bytes, const TypePtr& type);

}  // namespace treefold
