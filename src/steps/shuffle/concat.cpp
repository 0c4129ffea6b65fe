#include "steps/shuffle/concat.h"

#include "plan/division.h"

namespace treefold {

Stage make_concat_stage(std::string output, TypePtr type, std::vector<std::string> inputs) {
  return {std::move(output), std::move(type), std::move(inputs), std::make_shared<ConcatOperator>()};
}

}  // namespace treefold
