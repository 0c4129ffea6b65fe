// treefold check MAPPING
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "console.h"
#include "jobs.h"
#include "settings.h"
#include "treefold/report.h"

namespace treefold::cli {
namespace {

int check_for_editor(const Arguments& arguments, Console& console) {
  try {
    console.print(to_json(explain(load_mapping(arguments), settings_of(arguments, console))));
    return 0;
  } catch (const Error& error) {
    console.print(to_json(error));
    return static_cast<int>(error.fault());
  }
}

int check(const Arguments& arguments, Console& console) {
  if (arguments.has("json")) return check_for_editor(arguments, console);
  const Explanation explanation = explain(load_mapping(arguments), settings_of(arguments, console));
  console.show(explanation.warnings);
  console.tell(fmt::format("{}: no errors\n", arguments.operands.front()));
  if (!explanation.sampled.empty()) {
    console.tell(fmt::format("the types of {} come from a sample of the first records; a run checks them all\n",
                             fmt::join(explanation.sampled, ", ")));
  }
  return 0;
}

}  // namespace

Command check_command() {
  return {.name = "check",
          .operands = "MAPPING",
          .summary = "report all of a mapping's errors, and write nothing",
          .examples = {"orders.yaml", "orders.yaml --json"},
          .groups = {mapping_flags(), {"Flags", {{"json", "", "print the diagnostics as JSON, for editors"}}}},
          .run = check};
}

}  // namespace treefold::cli
