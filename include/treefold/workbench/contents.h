// What a file holds, before it is a source.
#pragma once

#include "treefold/job.h"

namespace treefold {

// Options of a source or a target, by their names in a mapping.
using EndpointOptions = std::map<std::string, std::string>;

// One way to read a file as a dataset.
struct FilePart {
  std::string label;        // the sheet, the table, or the path to split by; empty for the file as it is
  std::string name;         // for the dataset; empty where the file's name suits it
  EndpointOptions options;  // with `database`, the source has no `path`
  std::uint64_t records = 0;
  bool is_all = true;               // false where counting stopped early, so that there may be more
  std::vector<std::string> fields;  // the first few
  std::string problem;              // why it could not be counted
};

struct FileContents {
  enum class Parts : std::uint8_t { none, sheets, tables, elements, arrays };

  Parts kind = Parts::none;  // `none` where there is nothing to choose
  std::vector<FilePart> parts;
};

}  // namespace treefold
