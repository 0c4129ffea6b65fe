// The changes that the workbench makes to a mapping, and what it knows of the names in one.
#pragma once

#include "treefold/job.h"

namespace treefold {

struct LinkProposal {
  std::vector<std::pair<std::string, std::string>> keys;  // the child's column and the parent's; none if unsure
  std::string reason;
};

// A new text for one scalar of a mapping.
struct ScalarEdit {
  // The last two are the sides of a `link` that was written as one name.
  enum class Part : std::uint8_t { value, key, own_side, parent_side };

  std::vector<std::string> path;  // keys and indexes, as they are before any edit
  Part part = Part::value;
  std::string text;
};

struct Renaming {
  std::vector<ScalarEdit> edits;
  std::vector<std::string> unchecked;  // steps with errors, in which a reference may have been missed
};

struct Edit {};
struct Edited {};
struct Wiring {};

}  // namespace treefold
