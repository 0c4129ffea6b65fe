// treefold test DIR...
#include <fmt/format.h>
#include <unistd.h>

#include <future>
#include <thread>

#include <algorithm>
#include "cases/case.h"
#include "console.h"
#include "settings.h"
#include "signals.h"
#include "treefold/report.h"

namespace treefold::cli {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> cases_of(const Arguments& arguments) {
  std::vector<fs::path> cases;
  for (const std::string& folder : arguments.operands) {
    if (!fs::is_directory(folder)) throw usage_error(fmt::format("there is no folder {}", folder));
    const std::vector<fs::path> found = find_cases(folder);
    if (found.empty()) {
      throw usage_error(fmt::format("there is no case in {}", folder))
          .with_hint("a case is a folder with expected/, and mapping.yaml or a script named cmd");
    }
    cases.insert(cases.end(), found.begin(), found.end());
  }
  return cases;
}

CaseOptions options_of(const Arguments& arguments, const Settings& settings) {
  constexpr std::uint64_t kUsualSeconds = 60;
  constexpr std::uint64_t kMostSeconds = 1'000'000;
  if (settings.limit) throw usage_error("test takes no --limit, since it would change the results");
  CaseOptions options{
      .exact = arguments.has("exact"),
      .update = arguments.has("update"),
      .timeout = std::chrono::seconds(std::min(count_of(arguments, "timeout").value_or(kUsualSeconds), kMostSeconds)),
      .temp_dir = settings.temp_dir};
  for (const auto& [flag, variable] : kVariables) {
    if (const auto value = arguments.value(flag)) options.variables[variable] = *value;
  }
  return options;
}

std::string result_text(const fs::path& folder, const CaseResult& result) {
  static const std::map<Verdict, std::pair<std::string, std::string>> words_and_colors = {
      {Verdict::passed, {"ok", "32"}},
      {Verdict::failed, {"FAIL", "1;31"}},
      {Verdict::updated, {"updated", "1;33"}},
      {Verdict::skipped, {"skipped", "1;33"}},
  };
  const auto& [word, color] = words_and_colors.at(result.verdict);
  std::string text = fmt::format(
      "{} {}\n", takes_color(STDOUT_FILENO) ? fmt::format("\x1b[{}m{}\x1b[0m", color, word) : word, folder.string());
  for (const std::string& reason : result.reasons) {
    text += "  ";
    for (const char c : reason) text.append(1, c).append(c == '\n' ? 2 : 0, ' ');
    text += '\n';
  }
  return text;
}

int test(const Arguments& arguments, Console& console) {
  const CaseOptions options = options_of(arguments, settings_of(arguments, console));
  const std::vector<fs::path> cases = cases_of(arguments);
  std::vector<std::packaged_task<CaseResult()>> tasks;
  std::vector<std::future<CaseResult>> results;
  results.reserve(cases.size());
  for (const fs::path& folder : cases) {
    results.push_back(tasks.emplace_back([&] { return run_case(folder, options); }).get_future());
  }
  std::atomic<std::size_t> taken = 0;
  std::vector<std::jthread> workers(std::max(1U, std::thread::hardware_concurrency()));
  for (std::jthread& worker : workers) {
    worker = std::jthread([&](const std::stop_token& stop) {
      for (std::size_t i = taken++; i < tasks.size() && !stop.stop_requested(); i = taken++) tasks[i]();
    });
  }

  std::map<Verdict, std::size_t> counts;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const CaseResult result = results[i].get();
    if (interrupted()) throw Error(Fault::interrupted, {{.code = "interrupted", .message = "interrupted"}});
    ++counts[result.verdict];
    if (result.verdict != Verdict::passed || arguments.has("verbose")) console.print(result_text(cases[i], result));
  }
  std::string totals = fmt::format("{} passed, {} failed", counts[Verdict::passed], counts[Verdict::failed]);
  if (counts[Verdict::updated] != 0) totals += fmt::format(", {} updated", counts[Verdict::updated]);
  if (counts[Verdict::skipped] != 0) totals += fmt::format(", {} skipped", counts[Verdict::skipped]);
  console.print(totals + '\n');
  return counts[Verdict::failed] == 0 && counts[Verdict::skipped] < cases.size() ? 0 : 1;
}

}  // namespace

Command test_command() {
  return {.name = "test",
          .operands = "DIR...",
          .summary = "run case folders, and compare what they write to out/ with their expected/",
          .examples = {"examples", "cases/new-case --update", "cases --exact --threads 1"},
          .groups = {{"Flags",
                      {
                          {"update", "", "rewrite expected/ where it differs"},
                          {"exact", "", "compare bytes, not values"},
                          {"timeout", "SECONDS", "for each case; default: 60"},
                      }}},
          .run = test};
}

}  // namespace treefold::cli
