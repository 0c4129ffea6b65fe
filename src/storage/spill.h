// The disk space of what does not fit in memory.
#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string_view>

#include "storage/descriptor.h"
#include "storage/file_system.h"

namespace treefold {

// It has no name, so it goes when the process does, however that ends.
Descriptor temporary_file(const std::filesystem::path& folder);

// Bytes that were spilled. Their space is used again when this goes.
class SpilledBytes : public Interface {
 public:
  virtual void read(std::size_t offset, std::span<char> out) const = 0;
};

// For any number of threads. It must outlive its extents.
class Spill : public Interface {
 public:
  virtual std::shared_ptr<const SpilledBytes> write(std::string_view bytes) = 0;
};

// Its one file exists only while it holds bytes.
std::shared_ptr<Spill> spill_in(std::filesystem::path folder);

}  // namespace treefold
