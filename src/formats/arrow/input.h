// A file of a source, for Arrow's readers.
#pragma once

#include <memory>

#include "storage/file_system.h"

namespace arrow {
class MemoryPool;
namespace io {
class RandomAccessFile;
}
}  // namespace arrow

namespace treefold {

// The input's errors pass through Arrow as exceptions, so Arrow must not read it on threads of its own.
std::shared_ptr<arrow::io::RandomAccessFile> arrow_input(std::shared_ptr<const RandomInput> input);

// For what Arrow's readers unpack. Past the memory limit it throws, as the input does.
arrow::MemoryPool* reading_pool();
// Throws unless a library that reads a file may hold so much at once.
void check_unpacked_bytes(std::uint64_t bytes);

}  // namespace treefold
