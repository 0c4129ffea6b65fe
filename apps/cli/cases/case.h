// A case is a folder that holds:
//
//   mapping.yaml, or cmd    what to run: a mapping, or a bash script in which `treefold` is this program
//   expected/exit           the exit code, if it is not 0
//   expected/messages       lines that must each occur in standard error, in any letter case
//   expected/...            the files that the run must leave in out/, and no others
//   any-key-order           if it is there, the keys of JSON objects may come in any order
#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace treefold::cli {

struct CaseOptions {
  bool exact = false;
  bool update = false;
  std::chrono::seconds timeout{};
  std::filesystem::path temp_dir;
  std::map<std::string, std::string> variables;  // for the environment of each run
};

enum class Verdict : std::uint8_t { passed, failed, updated, skipped };

struct CaseResult {
  Verdict verdict = Verdict::passed;
  std::vector<std::string> reasons;  // each may have several lines
};

// The cases in and below `folder`, by name.
std::vector<std::filesystem::path> find_cases(const std::filesystem::path& folder);

// Runs it in a temporary copy. May be called from several threads.
CaseResult run_case(const std::filesystem::path& folder, const CaseOptions& options);

}  // namespace treefold::cli
