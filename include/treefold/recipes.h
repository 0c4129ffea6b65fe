// Mappings for the one-step commands. Each is an ordinary mapping, which may be run, or saved and edited.
#pragma once

#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "treefold/job.h"

namespace treefold {

// An option of a source, a step or a target, by its name in a mapping.
struct Option {
  using List = std::vector<std::string>;
  using Pairs = std::vector<std::pair<std::string, std::string>>;

  std::string key;
  std::variant<std::string, List, Pairs> value;
};

// Paths here are relative to the working directory, and "-" is the standard stream.
struct Input {
  std::vector<std::string> paths;  // files, globs or folders that make one dataset
  std::vector<Option> options;
};

struct Output {
  std::string path = "-";
  std::vector<Option> options;
};

// The same records in another format.
Mapping convert_mapping(const Input& input, const Output& output);

}  // namespace treefold
