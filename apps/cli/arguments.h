// From the words of a command line to a command and its arguments.
#pragma once

#include <span>

#include "command.h"

namespace treefold::cli {

struct Invocation {
  const Command* command = nullptr;  // null where help or the version was asked for
  Arguments arguments;
  std::string reply;  // that help or version
};

// Throws an error of usage.
Invocation parse_arguments(std::span<const Command> commands, int argc, const char* const* argv);

}  // namespace treefold::cli
