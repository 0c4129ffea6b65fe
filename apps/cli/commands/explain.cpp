// treefold explain MAPPING
#include "console.h"
#include "jobs.h"
#include "settings.h"
#include "treefold/report.h"

namespace treefold::cli {
namespace {

int explain_mapping(const Arguments& arguments, Console& console) {
  const Explanation explanation = explain(load_mapping(arguments), settings_of(arguments, console));
  console.show(explanation.warnings);
  console.print(render(explanation));
  return 0;
}

}  // namespace

Command explain_command() {
  return {.name = "explain",
          .operands = "MAPPING",
          .summary = "print each dataset's schema, the plan, and the files that a run would write",
          .examples = {"orders.yaml", "orders.yaml --source Detail=detail.parquet"},
          .groups = {mapping_flags()},
          .run = explain_mapping};
}

}  // namespace treefold::cli
