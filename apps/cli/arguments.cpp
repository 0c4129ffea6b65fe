// The only file that includes CLI11, which is slow to compile.
#include "arguments.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include <algorithm>
#include "help.h"
#include "settings.h"
#include "treefold/report.h"

namespace treefold::cli {
namespace {

void declare(CLI::App& app, const FlagGroup& group) {
  for (const Flag& flag : group.flags) {
    const std::string names = fmt::format("--{}{}{}", flag.name, flag.alias.empty() ? "" : ",", flag.alias);
    if (flag.value.empty()) {
      app.add_flag(names)->disable_flag_override();
    } else {
      app.add_option(names)->type_name(flag.value)->take_all();
    }
  }
}

void collect(const CLI::App& app, const FlagGroup& group, Arguments& arguments) {
  for (const Flag& flag : group.flags) {
    for (const std::string& value : app.get_option("--" + flag.name)->results()) {
      if (arguments.has(flag.name) && !flag.repeats && !flag.value.empty()) {
        throw usage_error(fmt::format("--{} is given twice", flag.name));
      }
      arguments.flags[flag.name].push_back(value);
    }
  }
}

Error unknown_flag(const CLI::App& app, const std::string& word) {
  std::vector<std::string> known;
  for (const CLI::Option* option : app.get_options()) {
    for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
  }
  const std::string name = word.substr(0, word.find('='));
  return usage_error(fmt::format("{} has no flag '{}'", app.get_name(), name), name, known);
}

// CLI11 leaves what it does not know in order. Before a `--`, what starts with a dash is a wrong flag.
std::vector<std::string> operands_of(const CLI::App& app) {
  std::vector<std::string> operands;
  bool flags_ended = false;
  for (const std::string& word : app.remaining()) {
    if (!flags_ended && word == "--") {
      flags_ended = true;
    } else if (!flags_ended && word.size() > 1 && word.front() == '-') {
      throw unknown_flag(app, word);
    } else {
      operands.push_back(word);
    }
  }
  return operands;
}

Arguments arguments_of(const Command& command, const CLI::App& program) {
  const CLI::App& app = *program.get_subcommand(command.name);
  Arguments arguments{.operands = operands_of(app)};
  // CLI11 hands the words after a `--` back to the program.
  for (const std::string& word : program.remaining()) {
    if (word != "--") arguments.operands.push_back(word);
  }
  collect(program, common_flags(), arguments);
  collect(app, common_flags(), arguments);
  for (const FlagGroup& group : command.groups) collect(app, group, arguments);
  if (arguments.operands.empty() && !command.operands.starts_with('[')) {
    throw usage_error(fmt::format("{} needs {}", command.name, command.operands));
  }
  if (arguments.operands.size() > 1 && !command.operands.ends_with("...")) {
    throw usage_error(
        fmt::format("{} takes one {}, but '{}' follows it", command.name, command.operands, arguments.operands[1]));
  }
  return arguments;
}

Error unknown_command(std::span<const Command> commands, const std::string& word) {
  std::vector<std::string> known;
  for (const Command& command : commands) known.push_back(command.name);
  const bool is_mapping = word.ends_with(".yaml") || word.ends_with(".yml");
  return usage_error(fmt::format("there is no command '{}'", word), word, known)
      .with_hint(is_mapping ? "to run a mapping: treefold run " + word : "treefold --help lists the commands");
}

// CLI11 words the usual one as "--output: 1 required PATH missing".
Error parse_error(const std::string& message) {
  return usage_error(message.ends_with(" missing") ? message.substr(0, message.find(':')) + " needs a value" : message);
}

Invocation interpret(std::span<const Command> commands, const CLI::App& program, std::span<const char* const> words) {
  const auto chosen = std::ranges::find_if(commands, [&](const Command& c) { return program.got_subcommand(c.name); });
  const std::vector<std::string> strays = program.remaining();
  const bool says_help = !strays.empty() && strays.front() == "help";
  if (program.count("--version") != 0) return {.reply = "treefold " TREEFOLD_VERSION "\n"};
  if (chosen == commands.end()) {
    const std::vector<std::string> operands = operands_of(program);
    if (operands.size() > (says_help ? 1 : 0)) throw unknown_command(commands, operands[says_help ? 1 : 0]);
    return {.reply = program_help(commands)};
  }
  if (says_help || program.count("--help") + program.get_subcommand(chosen->name)->count("--help") != 0) {
    return {.reply = command_help(*chosen)};
  }
  if (!strays.empty() && std::ranges::find(words, strays.front()) < std::ranges::find(words, chosen->name)) {
    throw strays.front().starts_with('-') ? unknown_flag(program, strays.front())
                                          : unknown_command(commands, strays.front());
  }
  return {.command = &*chosen, .arguments = arguments_of(*chosen, program)};
}

}  // namespace

Invocation parse_arguments(std::span<const Command> commands, int argc, const char* const* argv) {
  CLI::App program("", "treefold");
  program.set_help_flag();
  program.allow_extras()->require_subcommand(0, 1)->add_flag("--version");
  declare(program, common_flags());
  for (const Command& command : commands) {
    CLI::App& app = *program.add_subcommand(command.name);
    declare(app, common_flags());
    for (const FlagGroup& group : command.groups) declare(app, group);
  }
  const auto with_hint = [&](const Error& error) {
    if (!error.diagnostics().front().hint.empty()) return error;
    const std::vector<CLI::App*> chosen = program.get_subcommands();
    return error.with_hint(fmt::format("see treefold {}--help", chosen.empty() ? "" : chosen[0]->get_name() + " "));
  };
  try {
    program.parse(argc, argv);
    return interpret(commands, program, {argv, static_cast<std::size_t>(argc)});
  } catch (const CLI::ParseError& error) {
    throw with_hint(parse_error(error.what()));
  } catch (const Error& error) {
    throw with_hint(error);
  }
}

}  // namespace treefold::cli
