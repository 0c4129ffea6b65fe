// One `hierarchy` step. A missing max_depth is measured by a first run of the same step, with one level.
#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "base/strings.h"
#include "recipes/mapping_text.h"
#include "storage/staging.h"

namespace treefold {
namespace {

Mapping mapping_of(const Input& input, const std::vector<Option>& step, std::string_view more_steps,
                   const std::string& target) {
  return {.text = fmt::format("treefold: 1\nsources:\n{}steps:\n  Hierarchy:\n    hierarchy: Input\n{}{}targets:\n{}",
                              source_text("Input", input), options_text(step, 2), more_steps, target)};
}

std::uint64_t measure_depth(Input input, std::vector<Option> step, Settings settings) {
  Staging scratch(settings.temp_dir.empty() ? std::filesystem::temp_directory_path() : settings.temp_dir,
                  "a temporary file");
  for (Option& option : input.options) {
    if (option.key == "rejects") option.value = scratch.new_path() + ".ndjson";
  }
  step.push_back({"max_depth", "0"});
  settings.limit.reset();
  const Output depth{scratch.new_path(), {{"format", "csv"}, {"header", "false"}}};
  run(mapping_of(input, step, "  Depth: {from: Hierarchy, fields: [depth: MAX(LEAF_LEVEL)]}\n",
                 target_text("Depth", depth)),
      settings);
  std::uint64_t deepest = 0;  // which stands for no rows
  std::ifstream(depth.path) >> deepest;
  return deepest;
}

}  // namespace

bool hierarchy_lacks_depth(const std::vector<Option>& step) {
  const auto is_horizontal = [](const Option& option) {
    const auto* value = std::get_if<std::string>(&option.value);
    return option.key == "mode" && value != nullptr && equal_ignoring_case(*value, "horizontal");
  };
  return std::ranges::any_of(step, is_horizontal) && std::ranges::count(step, "max_depth", &Option::key) == 0;
}

Mapping hierarchy_mapping(const Input& input, std::vector<Option> step, const Output& output,
                          const Settings& settings) {
  if (hierarchy_lacks_depth(step)) step.push_back({"max_depth", std::to_string(measure_depth(input, step, settings))});
  return mapping_of(input, step, "", target_text("Hierarchy", output));
}

}  // namespace treefold
