#include "storage/free_space.h"

#include <algorithm>
#include <utility>

namespace treefold {

std::vector<FreeSpace::Stretch> FreeSpace::take(std::size_t size) {
  std::vector<Stretch> taken;
  while (size > 0 && !gaps_.empty()) {
    const auto [start, room] = *gaps_.begin();
    const std::size_t used = std::min(size, room);
    gaps_.erase(gaps_.begin());
    if (used < room) gaps_.emplace(start + used, room - used);
    taken.push_back({start, used});
    size -= used;
  }
  if (size > 0) taken.push_back({std::exchange(end_, end_ + size), size});
  return taken;
}

void FreeSpace::give_back(Stretch stretch) {
  if (const auto after = gaps_.extract(stretch.start + stretch.size)) stretch.size += after.mapped();
  if (const auto next = gaps_.lower_bound(stretch.start); next != gaps_.begin()) {
    const auto [start, size] = *std::prev(next);
    if (start + size == stretch.start) {
      stretch = {start, size + stretch.size};
      gaps_.erase(start);
    }
  }
  if (stretch.start + stretch.size == end_) {
    end_ = stretch.start;
  } else {
    gaps_.emplace(stretch.start, stretch.size);
  }
}

}  // namespace treefold
