// The names of a target's files.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace treefold {

class TargetPath {
 public:
  // Fills in ${date} and ${time}. If the target `is_split` and `path` lacks ${part}, it goes before the extensions.
  TargetPath(std::string path, std::chrono::system_clock::time_point run_start, bool is_split);

  // With ${part} left in it if the target is split.
  [[nodiscard]] const std::string& pattern() const { return pattern_; }
  [[nodiscard]] std::string of_part(std::uint64_t part) const;

 private:
  std::string pattern_;
};

}  // namespace treefold
