// A target may name a source, so a conversion is a mapping without steps.
#include <fmt/format.h>

#include "recipes/mapping_text.h"

namespace treefold {

Mapping convert_mapping(const Input& input, const Output& output) {
  return {.text = fmt::format("treefold: 1\nsources:\n{}targets:\n{}", source_text("Input", input),
                              target_text("Input", output))};
}

}  // namespace treefold
