// treefold design [MAPPING]
#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <thread>

#include "console.h"
#include "server/servers.h"
#include "settings.h"

namespace treefold::cli {
namespace {

// Where there is no desktop nothing happens, and the address has been printed.
void open_in_browser(std::string address) {
  std::string program = "xdg-open";
  const std::array<char*, 3> words{program.data(), address.data(), nullptr};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
  }
  pid_t child = 0;
  if (posix_spawnp(&child, program.c_str(), &actions, nullptr, words.data(), environ) == 0) {
    std::thread([child] { waitpid(child, nullptr, 0); }).detach();
  }
  posix_spawn_file_actions_destroy(&actions);
}

int design(const Arguments& arguments, Console& console) {
  const server::DesignOptions options{.file = arguments.operands.empty() ? "mapping.yaml" : arguments.operands.front(),
                                      .port = port_of(arguments).value_or(0)};
  server::design(options, settings_of(arguments, console), [&](const std::string& address) {
    // Even when quiet: without the token there is no way in.
    fmt::print(stderr, "designing {} at {}\n", options.file.string(), address);
    console.tell("Ctrl-C stops it\n");
    if (!arguments.has("no-open")) open_in_browser(address);
  });
  return 0;
}

}  // namespace

Command design_command() {
  return {.name = "design",
          .operands = "[MAPPING]",
          .summary = "build a mapping in the browser, with a live preview",
          .examples = {"orders.yaml", "orders.yaml --port 7070 --no-open"},
          .groups = {{"Flags",
                      {{"port", "N", "on 127.0.0.1; default: any that is free"},
                       {.name = "no-open", .help = "only print the address, and start no browser"}}}},
          .run = design};
}

}  // namespace treefold::cli
