// Running one program to its end.
#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace treefold::cli {

struct Process {
  std::vector<std::string> words;                // the first is looked up in PATH
  std::map<std::string, std::string> variables;  // in place of this program's
  std::filesystem::path folder;
  std::filesystem::path error_file;  // takes standard error; the other streams are /dev/null
  std::chrono::seconds timeout{};
};

// The exit code as a shell gives it. Empty if it ran out of time or the user interrupted it. Whatever it has started
// ends with it.
std::optional<int> run_process(const Process& process);

}  // namespace treefold::cli
