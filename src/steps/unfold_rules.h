// The options that `flatten` and `extract` share.
#pragma once

#include "base/yaml.h"
#include "ops/unfold.h"

namespace treefold {

inline UnfoldRules unfold_rules(const Yaml& options) {
  static const std::vector<std::string> kSiblings{"cross", "zip", "stack"};
  UnfoldRules rules{.keep_empty = options.flag("keep_empty", true)};
  if (const Yaml* siblings = options.find("siblings")) {
    rules.siblings = static_cast<Siblings>(siblings->as_choice(kSiblings));
  }
  return rules;
}

}  // namespace treefold
