// treefold flatten IN... -o OUT
#include "data_flags.h"
#include "jobs.h"

namespace treefold::cli {
namespace {

FlagGroup flatten_flags() {
  return {"Flattening",
          {
              {"fields", "PATH,...", "only these, and the arrays on them; NAME=PATH renames", true},
              {"siblings", "MODE", "for arrays side by side: cross (the default), zip or stack"},
              {"no-keep-empty", "", "give no row for an empty array"},
              {"separator", "TEXT", "between the parts of a column's name; default: __"},
          }};
}

int flatten(const Arguments& arguments, Console& console) {
  const auto make = [&] {
    return flatten_mapping(input_of(arguments), step_options(flatten_flags(), arguments), output_of(arguments));
  };
  return run_recipe(make, arguments, console);
}

}  // namespace

Command flatten_command() {
  return {.name = "flatten",
          .operands = "IN...",
          .summary = "make one table of documents",
          .examples = {"customers.ndjson -o items.csv",
                       "customers.ndjson --fields id,price=orders.items.price -o prices.csv",
                       "readings.json --siblings zip --to csv"},
          .groups = {recipe_flags(), flatten_flags(), source_flags(), target_flags()},
          .run = flatten};
}

}  // namespace treefold::cli
