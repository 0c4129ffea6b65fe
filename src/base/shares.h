// Rows cut into equal shares, one for each thread.
#pragma once

#include <algorithm>

#include "base/parallel.h"

namespace treefold {

// How many of `threads` are worth starting for so many rows.
inline std::size_t useful_threads(std::size_t threads, std::size_t rows) {
  constexpr std::size_t kLeastShare = 32768;
  return std::max<std::size_t>(1, std::min(threads, rows / kLeastShare));
}

// Calls `work(share, begin, end)` for all shares at once.
template <class Work>
void each_share(std::size_t shares, std::size_t rows, const Work& work) {
  if (shares == 1) return work(0, 0, rows);
  parallel_for(shares, shares,
               [&](std::size_t share) { work(share, rows * share / shares, rows * (share + 1) / shares); });
}

}  // namespace treefold
