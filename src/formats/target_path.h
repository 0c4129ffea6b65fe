// The names of a target's files.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

namespace treefold {

class TargetPath {
 public:
  // Fills in ${date}, ${time}, and ${$} for a plain `$`. If the target `is_split` and `path` lacks ${part}, it goes
  // before the extensions.
  TargetPath(std::string_view path, std::chrono::system_clock::time_point run_start, bool is_split);

  // With ${part} left in it if the target is split.
  [[nodiscard]] std::string pattern() const;
  [[nodiscard]] std::string of_part(std::uint64_t part, int least_digits = 1) const;

 private:
  std::vector<std::string> pieces_{""};  // the part's number stands between them
};

}  // namespace treefold
