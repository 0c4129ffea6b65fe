// A case's expected/ folder, against what its run did.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "treefold/compare.h"

namespace treefold::cli {

struct Outcome {
  int exit_code = 0;
  std::filesystem::path error_file;
  std::filesystem::path out;
};

// Each may have several lines.
std::vector<std::string> differences(const std::filesystem::path& expected, const Outcome& outcome, Likeness likeness);

// Makes the folder expect this outcome. It keeps those of its messages that still occur.
void rewrite(const std::filesystem::path& expected, const Outcome& outcome);

}  // namespace treefold::cli
