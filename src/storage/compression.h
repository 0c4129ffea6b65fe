// Compression around a whole file.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "storage/file_system.h"

namespace treefold {

enum class Compression : std::uint8_t { none, gzip, zstd, bzip2 };

// As the option `compression` spells them, in the order of the enum.
std::span<const std::string> compression_names();

// What a path's extensions say, whatever their letter case: `a.CSV.gz` is ".csv" in gzip.
struct Extensions {
  std::string format;
  Compression compression = Compression::none;
};
Extensions extensions_of(const std::string& path);

// Bytes that do not decompress are a data error in the file `name`.
std::unique_ptr<InputStream> decompressing(std::unique_ptr<InputStream> input, Compression compression,
                                           std::string name);
// `compression` is not `none`. `output` must outlive the stream, and is closed with it.
std::unique_ptr<OutputStream> compressing(OutputStream& output, Compression compression);

}  // namespace treefold
