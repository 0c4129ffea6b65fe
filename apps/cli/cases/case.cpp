#include "cases/case.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>

#include <algorithm>
#include "cases/expectation.h"
#include "cases/process.h"
#include "server/scratch_folder.h"

namespace treefold::cli {
namespace {

namespace fs = std::filesystem;

bool is_runnable(const fs::path& folder) { return fs::exists(folder / "cmd") || fs::exists(folder / "mapping.yaml"); }

// The copy can be written to, even where the original cannot.
void copy_writable(const fs::path& from, const fs::path& to) {
  if (fs::is_directory(from)) {
    fs::create_directory(to);
    for (const fs::path& inner : fs::directory_iterator(from)) copy_writable(inner, to / inner.filename());
  } else {
    fs::copy_file(from, to);
    fs::permissions(to, fs::perms::owner_write, fs::perm_options::add);
  }
}

// What a run by hand has left in out/ stays behind.
void copy_inputs(const fs::path& folder, const fs::path& work) {
  fs::create_directories(work / "out");
  for (const fs::path& entry : fs::directory_iterator(folder)) {
    if (entry.filename() != "expected" && entry.filename() != "out") copy_writable(entry, work / entry.filename());
  }
}

Process process_for(const fs::path& scratch, const CaseOptions& options) {
  const fs::path program = scratch / "bin" / "treefold";
  fs::create_directory(program.parent_path());
  // This very program, even if a build replaces its file meanwhile.
  fs::create_symlink(fmt::format("/proc/{}/exe", getpid()), program);
  Process process{.words = {program, "run", "mapping.yaml"},
                  .variables = options.variables,
                  .folder = scratch / "case",
                  .error_file = scratch / "errors",
                  .timeout = options.timeout};
  if (fs::exists(process.folder / "cmd")) process.words = {"bash", "-euo", "pipefail", "cmd"};
  const char* const path = std::getenv("PATH");
  process.variables["PATH"] = fmt::format("{}:{}", program.parent_path().string(), path == nullptr ? "/bin" : path);
  return process;
}

}  // namespace

std::vector<fs::path> find_cases(const fs::path& folder) {
  if (is_runnable(folder) && fs::is_directory(folder / "expected")) return {folder};
  std::vector<fs::path> cases;
  for (fs::recursive_directory_iterator entry(folder); entry != fs::end(entry); ++entry) {
    if (!entry->is_directory() || !is_runnable(*entry)) continue;
    cases.push_back(entry->path());
    entry.disable_recursion_pending();
  }
  if (cases.empty() && is_runnable(folder)) return {folder};
  std::ranges::sort(cases);
  return cases;
}

CaseResult run_case(const fs::path& folder, const CaseOptions& options) {
  const fs::path expected = folder / "expected";
  const bool is_new = !fs::is_directory(expected);
  if (is_new && !options.update) return {Verdict::skipped, {"it has no expected/; --update writes it"}};

  const server::ScratchFolder scratch(options.temp_dir, "treefold-case-");
  copy_inputs(folder, scratch.path() / "case");
  const Process process = process_for(scratch.path(), options);
  const std::optional<int> code = run_process(process);
  if (!code) return {Verdict::failed, {fmt::format("no answer in {} s", options.timeout.count())}};

  const Outcome outcome{.exit_code = *code, .error_file = process.error_file, .out = process.folder / "out"};
  Likeness likeness = fs::exists(folder / "any-key-order") ? Likeness::values_in_any_key_order : Likeness::values;
  if (options.exact) likeness = Likeness::bytes;
  std::vector<std::string> found = differences(expected, outcome, likeness);
  if (found.empty() && !is_new) return {};
  if (options.update) rewrite(expected, outcome);
  return {options.update ? Verdict::updated : Verdict::failed, std::move(found)};
}

}  // namespace treefold::cli
