#include "recipes/edits/link_proposal.h"

#include "base/memory.h"
#include "recipes/links.h"
#include "recipes/workbench/draft.h"
#include "values/type_text.h"

namespace treefold::edits {
namespace {

FoundLink find_foreign_key(const LinkSide& keyed, const LinkSide& pointing) {
  std::vector<TableSample> samples = sample_records(std::array{keyed.records, pointing.records});
  std::vector<LinkedSample> tables{{keyed.name, std::move(samples.front())},
                                   {pointing.name, std::move(samples.back())}};
  try {
    link_tables(tables, {});
  } catch (const Error& error) {
    return {.reason = error.what()};
  }
  const TableLink& link = tables.back().link;
  FoundLink found{.reason = link.reason, .is_by_name = link.is_by_name};
  for (const auto& [own, parents] : link.keys)
    found.keys.emplace_back(tables.back().columns[own].field.name, tables.front().columns[parents].field.name);
  found.is_one_row = !tables.front().columns[link.keys.front().parents].repeats;
  return found;
}

}  // namespace

FoundLink find_link_either_way(const LinkSide& parent, const LinkSide& child, bool expects_one_row) {
  FoundLink likely = find_foreign_key(parent, child);
  FoundLink other = find_foreign_key(child, parent);
  for (auto& [parents, own] : other.keys) std::swap(parents, own);
  likely.is_one_row = other.is_one_row && other.keys == likely.keys;
  if (expects_one_row) std::swap(likely, other);
  const bool is_better = !other.keys.empty() && (likely.keys.empty() || (other.is_by_name && !likely.is_by_name));
  return is_better ? other : likely;
}

}  // namespace treefold::edits

namespace treefold {

LinkProposal Workbench::propose_link(const Mapping& mapping, const std::string& parent, const std::string& child) {
  using namespace edits;
  const MemoryScope scope(state_->context->memory);
  Draft draft = state_->draft(mapping);
  const auto side_of = [&](const std::string& name) {
    return LinkSide{name, draft.rows(draft.catalog().dataset({.value = name}), Sampler::kTableRows).batch.records};
  };
  const FoundLink found = find_link_either_way(side_of(parent), side_of(child), /*expects_one_row=*/false);
  LinkProposal proposal{.reason = found.reason};
  for (const auto& [own, parents] : found.keys) proposal.keys.emplace_back(spell_name(own), spell_name(parents));
  return proposal;
}

}  // namespace treefold
