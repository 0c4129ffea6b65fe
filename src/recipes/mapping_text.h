// The parts of a mapping's text that all recipes share.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "treefold/recipes.h"

namespace treefold {

// A line `key: value` for each, `depth` levels in.
std::string options_text(const std::vector<Option>& options, std::size_t depth);

// An entry of `sources` or of `targets`, in the short form where there are no options.
std::string source_text(std::string_view name, const Input& input);
std::string target_text(std::string_view dataset, const Output& output);

}  // namespace treefold
