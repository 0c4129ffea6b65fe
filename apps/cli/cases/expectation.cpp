#include "cases/expectation.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fstream>
#include <set>

#include <algorithm>
#include "treefold/report.h"

namespace treefold::cli {
namespace {

namespace fs = std::filesystem;
using Lines = std::vector<std::string>;

// Those that are not empty. A file that is not there has none.
Lines lines_of(const fs::path& file) {
  Lines lines;
  std::ifstream stream(file);
  for (std::string line; std::getline(stream, line);) {
    if (line.ends_with('\r')) line.pop_back();
    if (!line.empty()) lines.push_back(line);
  }
  return lines;
}

bool occurs(const std::string& message, const Lines& errors) {
  const auto lower = [](char c) { return std::tolower(static_cast<unsigned char>(c)); };
  return std::ranges::any_of(
      errors, [&](const std::string& line) { return !std::ranges::search(line, message, {}, lower, lower).empty(); });
}

std::set<std::string> files_in(const fs::path& folder) {
  std::set<std::string> files;
  if (!fs::is_directory(folder)) return files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) files.insert(entry.path().lexically_relative(folder));
  }
  return files;
}

std::set<std::string> expected_files(const fs::path& expected) {
  std::set<std::string> files = files_in(expected);
  files.erase("exit");
  files.erase("messages");
  return files;
}

std::string quote_errors(Lines errors) {
  constexpr std::size_t kMostLines = 20;
  if (errors.empty()) return "standard error is empty";
  if (errors.size() > kMostLines) {
    errors.erase(errors.begin(), errors.end() - kMostLines);
    errors.front() = "...";
  }
  return fmt::format("standard error:\n  {}", fmt::join(errors, "\n  "));
}

void compare_files(const fs::path& expected, const fs::path& out, Likeness likeness, Lines& found) {
  const std::set<std::string> wanted = expected_files(expected);
  const std::set<std::string> written = files_in(out);
  for (const std::string& name : wanted) {
    if (!written.contains(name)) {
      found.push_back(fmt::format("out/{} was not written", name));
    } else if (const auto difference = first_difference(expected / name, out / name, likeness)) {
      found.push_back(fmt::format("out/{}, {}", name, *difference));
    }
  }
  for (const std::string& name : written) {
    if (!wanted.contains(name)) found.push_back(fmt::format("out/{} was written, but is not in expected/", name));
  }
}

void write_lines(const fs::path& file, const Lines& lines) {
  if (lines.empty()) {
    fs::remove(file);
  } else {
    save_text(file, fmt::format("{}\n", fmt::join(lines, "\n")));
  }
}

}  // namespace

Lines differences(const fs::path& expected, const Outcome& outcome, Likeness likeness) {
  const Lines errors = lines_of(outcome.error_file);
  const Lines exit = lines_of(expected / "exit");
  const std::string code = exit.empty() ? "0" : exit.front().substr(0, exit.front().find(' '));
  if (std::to_string(outcome.exit_code) != code) {
    return {fmt::format("exit {}, not {}", outcome.exit_code, code), quote_errors(errors)};
  }
  Lines found;
  for (const std::string& message : lines_of(expected / "messages")) {
    if (!occurs(message, errors)) found.push_back("this message is missing: " + message);
  }
  if (!found.empty()) found.push_back(quote_errors(errors));
  compare_files(expected, outcome.out, likeness, found);
  return found;
}

void rewrite(const fs::path& expected, const Outcome& outcome) {
  fs::create_directories(expected);
  for (const std::string& name : expected_files(expected)) fs::remove(expected / name);
  for (const std::string& name : files_in(outcome.out)) {
    fs::create_directories((expected / name).parent_path());
    fs::copy_file(outcome.out / name, expected / name, fs::copy_options::overwrite_existing);
  }
  const Lines errors = lines_of(outcome.error_file);
  Lines messages = lines_of(expected / "messages");
  std::erase_if(messages, [&](const std::string& message) { return !occurs(message, errors); });
  if (messages.empty() && outcome.exit_code != 0) {
    std::ranges::copy_if(errors, std::back_inserter(messages),
                         [](const std::string& line) { return line.starts_with("error:"); });
  }
  write_lines(expected / "messages", messages);
  write_lines(expected / "exit", outcome.exit_code == 0 ? Lines() : Lines{std::to_string(outcome.exit_code)});
}

}  // namespace treefold::cli
