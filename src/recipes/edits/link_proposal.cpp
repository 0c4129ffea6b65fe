#include "recipes/links.h"
#include "recipes/workbench/draft.h"
#include "values/type_text.h"

namespace treefold {

LinkProposal Workbench::propose_link(const Mapping& mapping, const std::string& parent, const std::string& child) {
  const MemoryScope scope(state_->context->memory);
  Draft draft = state_->draft(mapping);
  const auto records_of = [&](const std::string& name) {
    return draft.rows(draft.catalog().dataset({.value = name}), Sampler::kTableRows).batch.records;
  };
  const std::vector<Column> records{records_of(parent), records_of(child)};
  std::vector<TableSample> samples = sample_records(records);
  std::vector<LinkedSample> tables{{parent, std::move(samples.front())}, {child, std::move(samples.back())}};
  try {
    link_tables(tables, {});
  } catch (const Error& error) {
    return {.reason = error.what()};
  }
  LinkProposal proposal{.reason = tables.back().link.reason};
  for (const auto& [own, parents] : tables.back().link.keys) {
    proposal.keys.emplace_back(spell_name(tables.back().columns[own].field.name),
                               spell_name(tables.front().columns[parents].field.name));
  }
  return proposal;
}

}  // namespace treefold
