// treefold schema FILE...
#include <fmt/format.h>

#include "console.h"
#include "data_flags.h"
#include "settings.h"
#include "treefold/describe.h"
#include "treefold/report.h"

namespace treefold::cli {
namespace {

int show_schema(const Arguments& arguments, Console& console) {
  const std::optional<std::string> output = arguments.value("output");
  for (const std::string& path : arguments.operands) {
    if (std::error_code ignored; output && std::filesystem::equivalent(path, *output, ignored)) {
      throw usage_error(fmt::format("-o would write the schema over the input {}", path));
    }
  }
  const Description description = describe(input_of(arguments), settings_of(arguments, console));
  console.show(description.warnings);
  if (!output) {
    console.print(render(description));
  } else if (*output == "-") {
    console.print(description.saved_schema);
  } else {
    save_text(*output, description.saved_schema);
    console.tell(fmt::format("{}\nwrote the schema to {}\n", render(description), *output));
  }
  return 0;
}

}  // namespace

Command schema_command() {
  const Flag output{.name = "output", .value = "FILE", .help = "save it, for a source's `schema`", .alias = "-o"};
  return {.name = "schema",
          .operands = "FILE...",
          .summary = "print the structure of data as a tree, with types, counts and examples",
          .examples = {"orders.json", "'logs/*.ndjson.gz' -o logs.schema.yaml", "export.csv --types zip=string"},
          .groups = {{"Flags", {output}}, source_flags()},
          .run = show_schema};
}

}  // namespace treefold::cli
