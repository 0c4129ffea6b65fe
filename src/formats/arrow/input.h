// A file of a source, for Arrow's readers.
#pragma once

#include <memory>

#include "storage/file_system.h"

namespace arrow::io {
class RandomAccessFile;
}

namespace treefold {

// The input's errors pass through Arrow as exceptions, so Arrow must not read it on threads of its own.
std::shared_ptr<arrow::io::RandomAccessFile> arrow_input(std::shared_ptr<const RandomInput> input);

}  // namespace treefold
