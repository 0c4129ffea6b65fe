// treefold convert IN... -o OUT
#include "data_flags.h"
#include "jobs.h"

namespace treefold::cli {
namespace {

int convert(const Arguments& arguments, Console& console) {
  const auto make = [&] { return convert_mapping(input_of(arguments), output_of(arguments)); };
  return run_recipe(make, arguments, console);
}

}  // namespace

Command convert_command() {
  return {.name = "convert",
          .operands = "IN...",
          .summary = "write the same records in another format",
          .examples = {"orders.ndjson -o orders.parquet", "orders.parquet --limit 5",
                       "'2026/*.csv' --types 'zip=string,price=decimal(10,2)' -o 2026.json --pretty",
                       "- --from ndjson --to csv < orders.ndjson"},
          .groups = {recipe_flags(), source_flags(), target_flags()},
          .run = convert};
}

}  // namespace treefold::cli
