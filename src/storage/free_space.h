// Shares out the bytes of a file that grows only when none of them are free.
#pragma once

#include <cstddef>
#include <map>
#include <vector>

namespace treefold {

class FreeSpace {
 public:
  struct Stretch {
    std::size_t start = 0;
    std::size_t size = 0;

    bool operator==(const Stretch&) const = default;
  };

  // Stretches of so many bytes in all, as near to the start as can be.
  std::vector<Stretch> take(std::size_t size);
  void give_back(Stretch stretch);
  [[nodiscard]] bool is_all_free() const { return end_ == 0; }

 private:
  std::map<std::size_t, std::size_t> gaps_;  // sizes by start; none touches another, or the end
  std::size_t end_ = 0;
};

}  // namespace treefold
