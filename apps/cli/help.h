// Help pages, made from the table of commands. They open with examples.
#pragma once

#include <span>
#include <string>

#include "command.h"

namespace treefold::cli {

std::string program_help(std::span<const Command> commands);
std::string command_help(const Command& command);

}  // namespace treefold::cli
