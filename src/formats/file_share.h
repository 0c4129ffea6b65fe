// Divides one file among processes, whatever its format.
//
// Cutting a file into morsels costs little beside decoding them. So each process cuts all of it to count them, cuts
// it again, and decodes only its own.
#pragma once

#include "values/batch.h"

namespace treefold {

struct Reading;

// One of `count` runs of consecutive records.
struct FileShare {
  std::size_t file = 0;
  std::size_t index = 0;
  std::size_t count = 1;
  std::size_t morsel_bytes = 0;  // the same for all shares of a file
};

// `open` starts a scan of the whole file. What cutting a morsel counts, rejects or warns of belongs to its share.
std::unique_ptr<Scan> scan_share(const FileShare& share, const std::function<std::unique_ptr<Scan>()>& open,
                                 Reading& reading);

}  // namespace treefold
