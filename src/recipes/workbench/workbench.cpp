#include "treefold/workbench.h"

#include "base/confinement.h"
#include "engine/setup.h"
#include "expr/aggregate.h"
#include "expr/function.h"
#include "formats/format_choice.h"
#include "recipes/workbench/draft.h"
#include "values/json/encoder.h"

namespace treefold {

Workbench::Workbench(const Settings& settings) : state_(std::make_unique<State>(make_context(settings))) {}

Workbench::~Workbench() = default;

Outline Workbench::outline(const Mapping& mapping) {
  const MemoryScope scope(state_->context->memory);
  Draft draft = state_->draft(mapping);
  return outline_of(draft, *state_->context);
}

Preview Workbench::preview(const Mapping& mapping, const std::string& dataset, std::size_t records) {
  constexpr std::size_t kMostBytes = std::size_t{2} << 20;
  constexpr std::size_t kGrowth = 32;
  const MemoryScope scope(state_->context->memory);
  state_->samples.begin_question();
  Draft draft = state_->draft(mapping);
  const Dataset wanted = draft.catalog().dataset({.value = dataset});
  // A filter may let few of the first rows through.
  std::size_t count = records + 1;
  SampledRows rows = draft.rows(wanted, count);
  while (!rows.is_all && rows.batch.size() < records / 2 && count < Sampler::kTableRows) {
    count = std::min(count * kGrowth, Sampler::kTableRows);
    rows = draft.rows(wanted, count);
  }
  const Column json = encode_json(slice(rows.batch.records, 0, std::min(records, rows.batch.size())));
  Preview preview{.is_exact = rows.is_exact};
  for (std::size_t row = 0; row < json.size && json.begin_of(row) < kMostBytes; ++row) {
    preview.records.emplace_back(json.is_missing(row) ? "null" : json.text(row));
  }
  preview.is_all = rows.is_all && preview.records.size() == rows.batch.size();
  return preview;
}

std::vector<FunctionHelp> function_help() {
  std::vector<FunctionHelp> all{
      {"POSITION", "POSITION(array)", "The index of the element that this node stands on."},
      {"ROW_ID", "ROW_ID(source)", "The number of the row in its whole dataset."},
      {"CAST", "CAST(value AS type)", "The value as another type."},
      {"TRY_CAST", "TRY_CAST(value AS type)", "The value as another type, or null if it cannot be."},
  };
  const auto add = [&](const auto& function) {
    if (!function.signature.starts_with(std::string(function.name) + "(")) return;  // an operator
    all.push_back({std::string(function.name), std::string(function.signature), std::string(function.summary)});
  };
  std::ranges::for_each(all_functions(), add);
  std::ranges::for_each(all_aggregates(), add);
  return all;
}

bool is_data_file(const std::string& path) { return format_of_path(path) != nullptr; }

void confine_to(const std::filesystem::path& folder) { set_confinement(folder); }

void check_within_reach(const std::string& path) { check_confinement(path); }

}  // namespace treefold
