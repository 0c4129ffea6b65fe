// treefold nest PARENT CHILD... -o OUT
#include "console.h"
#include "data_flags.h"
#include "jobs.h"
#include "settings.h"

namespace treefold::cli {
namespace {

Mapping linked_mapping(const Arguments& arguments, Console& console) {
  const Input all = input_of(arguments);
  std::vector<Input> tables;
  tables.reserve(all.paths.size());
  for (const std::string& path : all.paths) tables.push_back({{path}, all.options});
  const Nesting nesting =
      nest_mapping(tables, arguments.values("link"), output_of(arguments), settings_of(arguments, console));
  for (const std::string& choice : nesting.choices) console.tell("linked " + choice + "\n");
  return nesting.mapping;
}

int nest(const Arguments& arguments, Console& console) {
  return run_recipe([&] { return linked_mapping(arguments, console); }, arguments, console);
}

}  // namespace

Command nest_command() {
  const FlagGroup links{
      "Nesting", {{"link", "CHILD.COLUMN=PARENT.COLUMN", "state a key; repeat it for a key of several columns", true}}};
  return {.name = "nest",
          .operands = "TABLE...",
          .summary = "make documents of tables, finding the keys between them",
          .examples = {"customers.csv orders.csv items.csv -o customers.ndjson",
                       "customers.csv orders.csv --link orders.buyer=customers.id",
                       "customers.csv orders.csv --emit-mapping > mapping.yaml"},
          .groups = {recipe_flags(), links, source_flags(), target_flags()},
          .run = nest};
}

}  // namespace treefold::cli
