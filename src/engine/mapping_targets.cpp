#include "engine/mapping_targets.h"

#include "engine/outputs.h"
#include "engine/table_targets.h"
#include "engine/target_inputs.h"

namespace treefold {
namespace {

void add_target(const TableEndpoint& syntax, Catalog& catalog, Context& context, std::vector<BoundTarget>& targets) {
  const Dataset dataset = catalog.dataset(syntax.dataset);
  const Text& path = syntax.paths.front();
  BoundTarget bound{.dataset = dataset.name, .spec = {dataset.name, path, syntax.options, {}, syntax.linked}};
  bind_target(bound, dataset, targets.size(), catalog, context);
  const auto normal = [](const Target& of) { return std::filesystem::path(of.files().front()).lexically_normal(); };
  for (const BoundTarget& other : targets) {
    if (normal(*other.target) != normal(*bound.target) || path.value == "/dev/null") continue;
    if (other.target->shares_its_file() && bound.target->shares_its_file()) continue;
    throw mapping_error("repeated-target", path.span,
                        fmt::format("{} and {} are both written to {}", other.dataset, dataset.name,
                                    path.value == "-" ? "standard output" : path.value))
        .with_hint("give each target a file of its own");
  }
  targets.push_back(std::move(bound));
}

}  // namespace

void add_targets(const EndpointSyntax& syntax, Catalog& catalog, Context& context, BoundJob& job) {
  if (syntax.error) throw Error(*syntax.error);
  const std::size_t first = job.targets.size();
  for (const TableEndpoint& one : one_for_each_table(syntax, catalog)) add_target(one, catalog, context, job.targets);
  if (auto file = nest_mapping_of(syntax, std::span(job.targets).subspan(first), catalog, context)) {
    job.texts.push_back(std::move(*file));
  }
}

void warn_of_targets_that_are_read(const EndpointSyntax& source, BoundJob& job) {
  for (const BoundTarget& bound : job.targets) {
    if (bound.spec.path.value.empty() || bound.target->is_stream()) continue;
    if (auto found = warn_if_read_too(source, bound.spec.path, bound.spec.options, bound.target->files().front())) {
      job.warnings.push_back(std::move(*found));
    }
  }
}

}  // namespace treefold
