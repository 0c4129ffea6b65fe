// treefold completions SHELL
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "command.h"
#include "console.h"
#include "settings.h"
#include "treefold/report.h"

namespace treefold::cli {
namespace {

std::vector<Flag> flags_to_complete(const Command& command) {
  std::vector<Flag> flags;
  for (const FlagGroup& group : command.groups) flags.insert(flags.end(), group.flags.begin(), group.flags.end());
  flags.insert(flags.end(), common_flags().flags.begin(), common_flags().flags.end());
  return flags;
}

std::vector<std::string> spellings_of(const Flag& flag) {
  std::vector<std::string> spellings{"--" + flag.name};
  if (!flag.alias.empty()) spellings.push_back(flag.alias);
  return spellings;
}

std::string with_backslashes(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char letter : text) {
    if (special.find(letter) != std::string_view::npos) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

// All three shells read this as one word.
std::string shell_word(std::string_view text) { return fmt::format("\"{}\"", with_backslashes(text, "\\\"$")); }

std::string bash_completions() {
  std::vector<std::string> names;
  std::string cases;
  for (const Command& command : all_commands()) {
    names.push_back(command.name);
    std::string words;
    for (const Flag& flag : flags_to_complete(command)) words += fmt::format(" {}", fmt::join(spellings_of(flag), " "));
    cases += fmt::format("      {}) words='{}' ;;\n", command.name, words.substr(1));
  }
  return fmt::format(R"(_treefold() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} words=
  if ((COMP_CWORD == 1)); then
    words='{} --help --version'
  elif [[ $word == -* ]]; then
    case ${{COMP_WORDS[1]}} in
{}    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -o default -F _treefold treefold
)",
                     fmt::join(names, " "), cases);
}

std::string zsh_completions() {
  std::string commands;
  std::string cases;
  for (const Command& command : all_commands()) {
    commands += fmt::format("    {}\n", shell_word(command.name + ":" + command.summary));
    cases += fmt::format("  {}) _arguments \\\n", command.name);
    for (const Flag& flag : flags_to_complete(command)) {
      const std::string value = flag.value.empty() ? "" : fmt::format(":{}:_files", with_backslashes(flag.value, ":"));
      for (const std::string& spelling : spellings_of(flag)) {
        const std::string rule =
            fmt::format("{}{}[{}]{}", flag.repeats ? "*" : "", spelling, with_backslashes(flag.help, "[]"), value);
        cases += fmt::format("    {} \\\n", shell_word(rule));
      }
    }
    cases += "    '*:file:_files' ;;\n";
  }
  return fmt::format(R"(#compdef treefold
if ((CURRENT == 2)); then
  local -a known=(
{}  )
  _describe command known
  return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)",
                     commands, cases);
}

std::string fish_completions() {
  std::string text;
  for (const Command& command : all_commands()) {
    text += fmt::format("complete -c treefold -n __fish_use_subcommand -f -a {} -d {}\n", command.name,
                        shell_word(command.summary));
    for (const Flag& flag : flags_to_complete(command)) {
      text += fmt::format("complete -c treefold -n '__fish_seen_subcommand_from {}'", command.name);
      for (const std::string& spelling : spellings_of(flag)) {
        text += spelling.starts_with("--") ? " -l " + spelling.substr(2) : " -s " + spelling.substr(1);
      }
      text += fmt::format("{} -d {}\n", flag.value.empty() ? "" : " -r", shell_word(flag.help));
    }
  }
  return text;
}

int print_completions(const Arguments& arguments, Console& console) {
  const std::map<std::string, std::string (*)()> scripts{
      {"bash", bash_completions}, {"zsh", zsh_completions}, {"fish", fish_completions}};
  const std::string& shell = arguments.operands.front();
  if (!scripts.contains(shell)) {
    throw usage_error(fmt::format("there are completions for bash, zsh and fish, but not for '{}'", shell));
  }
  console.print(scripts.at(shell)());
  return 0;
}

}  // namespace

Command completions_command() {
  return {.name = "completions",
          .operands = "SHELL",
          .summary = "print the script that completes commands and flags in bash, zsh or fish",
          .examples = {"bash > ~/.local/share/bash-completion/completions/treefold",
                       "fish > ~/.config/fish/completions/treefold.fish"},
          .run = print_completions};
}

}  // namespace treefold::cli
