#include "steps/kinds.h"

#include "base/strings.h"

namespace treefold {
namespace {

struct StepKind {
  std::string_view key;
  void (*bind)(const YamlEntry& step, Catalog& catalog);
};

constexpr std::array kStepKinds{
    StepKind{"from", bind_from},           StepKind{"unnest", bind_unnest},   StepKind{"flatten", bind_flatten},
    StepKind{"hierarchy", bind_hierarchy}, StepKind{"extract", bind_extract}, StepKind{"modify", bind_modify},
    StepKind{"pack", bind_pack},           StepKind{"rank", bind_rank},       StepKind{"route", bind_route},
    StepKind{"sequence", bind_sequence},   StepKind{"union", bind_union},
};

}  // namespace

void bind_step(const YamlEntry& step, Catalog& catalog) {
  std::vector<std::string> keys;
  keys.reserve(kStepKinds.size());
  for (const StepKind& kind : kStepKinds) keys.emplace_back(kind.key);
  for (const YamlEntry& option : step.value.as_map()) {
    const auto* const kind = std::ranges::find(kStepKinds, option.key.value, &StepKind::key);
    if (kind == kStepKinds.end()) continue;
    kind->bind(step, catalog);
    return;
  }
  const std::string message = fmt::format("the step {} needs a key that says what it does", step.key.value);
  for (const YamlEntry& option : step.value.entries) {
    std::vector<std::string> nearest = nearest_names(option.key.value, keys);
    if (!nearest.empty()) throw mapping_error("no-kind", option.key.span, message).with_candidates(std::move(nearest));
  }
  throw mapping_error("no-kind", step.key.span, message).with_hint("the choices are " + join(keys, ", "));
}

}  // namespace treefold
