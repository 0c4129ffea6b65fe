// A target may name a source, so a conversion is a mapping without steps.
#include <fmt/format.h>

#include <algorithm>

#include "base/database_address.h"
#include "recipes/mapping_text.h"

namespace treefold {

Mapping convert_mapping(const Input& input, const Output& output) {
  Output named = output;
  if (is_database_address(output.path) && std::ranges::count(output.options, "table", &Option::key) == 0) {
    named.options.push_back({"table", stem_of(input)});
  }
  return {.text = fmt::format("treefold: 1\nsources:\n{}targets:\n{}", source_text("Input", input),
                              target_text("Input", named))};
}

}  // namespace treefold
