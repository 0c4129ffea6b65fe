#include "help.h"

#include <fmt/format.h>

#include "settings.h"

namespace treefold::cli {
namespace {

std::string entry(std::string_view term, std::string_view meaning) {
  return fmt::format("  {:<25}  {}\n", term, meaning);
}

std::string group_help(const FlagGroup& group) {
  std::string text = fmt::format("\n{}:\n", group.title);
  for (const Flag& flag : group.flags) {
    const std::string alias = flag.alias.empty() ? "" : flag.alias + ", ";
    text += entry(fmt::format("{}--{} {}", alias, flag.name, flag.value), flag.help);
  }
  return text;
}

}  // namespace

std::string program_help(std::span<const Command> commands) {
  std::string examples;
  std::string list;
  for (const Command& command : commands) {
    examples += fmt::format("  treefold {} {}\n", command.name, command.examples.front());
    list += entry(fmt::format("{} {}", command.name, command.operands), command.summary);
  }
  return fmt::format(
      "Examples:\n{}\nTreefold nests tables into documents, and reshapes documents.\n\nCommands:\n{}{}{}\n"
      "treefold COMMAND --help shows more examples, and the command's own flags.\n"
      "Exit codes: 0 done, 1 bad data, 2 bad mapping or usage, 3 a file or resource failure, 130 interrupted.\n",
      examples, list, group_help(common_flags()), entry("--version", "print the version"));
}

std::string command_help(const Command& command) {
  std::string text = "Examples:\n";
  for (const std::string& example : command.examples) text += fmt::format("  treefold {} {}\n", command.name, example);
  text += fmt::format("\nUsage: treefold {} {} [FLAGS]\n  {}\n", command.name, command.operands, command.summary);
  for (const FlagGroup& group : command.groups) text += group_help(group);
  return text + group_help(common_flags());
}

}  // namespace treefold::cli
