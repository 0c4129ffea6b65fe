// Parquet's encoding of levels and of indices into a dictionary: runs of one number, and between them groups of
// eight numbers that are packed into `width` bits each.
#pragma once

#include <cstdint>

#include "base/vec.h"

namespace treefold {

// The numbers lie in padded memory, and `width` is at least 1.
void append_runs(std::span<const std::uint8_t> numbers, unsigned width, Bytes& out);
void append_runs(std::span<const std::uint16_t> numbers, unsigned width, Bytes& out);

}  // namespace treefold
