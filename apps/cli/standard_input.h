// For a command that runs two jobs over the same standard input.
#pragma once

#include <sys/types.h>

#include "treefold/job.h"

namespace treefold::cli {

// What is read from standard input while it lives can be read again afterwards. A pipe is copied to a temporary file,
// which takes its place.
class RereadableInput {
 public:
  explicit RereadableInput(const Settings& settings);
  RereadableInput(const RereadableInput&) = delete;
  RereadableInput& operator=(const RereadableInput&) = delete;
  ~RereadableInput();

 private:
  off_t start_;
};

}  // namespace treefold::cli
