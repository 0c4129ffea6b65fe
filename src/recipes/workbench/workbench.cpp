#include "treefold/workbench.h"

#include "base/confinement.h"
#include "engine/setup.h"
#include "expr/aggregate.h"
#include "expr/function.h"
#include "formats/format_choice.h"
#include "recipes/workbench/draft.h"
#include "recipes/workbench/findings.h"
#include "recipes/workbench/stamp.h"
#include "recipes/workbench/trial_writing.h"
#include "values/json/encoder.h"

namespace treefold {

Workbench::Workbench(const Settings& settings) : state_(std::make_unique<State>(make_context(settings))) {}

Workbench::~Workbench() = default;

Outline Workbench::outline(const Mapping& mapping) {
  const MemoryScope scope(state_->context->memory);
  Draft draft = state_->draft(mapping);
  return outline_of(draft, *state_->context);
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): it is one of the workbench's questions
std::string Workbench::stamp(const Mapping& mapping) {
  try {
    return stamp_of(parse_mapping(mapping), mapping.folder);
  } catch (const Error&) {
    return "";  // such a mapping reads nothing
  }
}

Preview Workbench::preview(const Mapping& mapping, const std::string& dataset, std::size_t records) {
  constexpr std::size_t kMostBytes = std::size_t{2} << 20;
  constexpr std::size_t kGrowth = 32;
  const MemoryScope scope(state_->context->memory);
  Draft draft = state_->draft_to_sample(mapping);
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
  if (!rows.is_all && rows.batch.size() < records) preview.rows_tried = rows.tried;
  for (std::size_t row = 0; row < json.size && json.begin_of(row) < kMostBytes; ++row) {
    preview.records.emplace_back(json.is_missing(row) ? "null" : json.text(row));
  }
  preview.is_all = rows.is_all && preview.records.size() == rows.batch.size();
  add_new(rows.warnings, try_writing(wanted.name, rows.batch, draft.syntax(), draft.catalog(), *state_->context));
  preview.diagnostics = under_policy(std::move(rows.warnings), draft.syntax().policy, *state_->context);
  preview.is_all_checked = rows.is_all;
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
