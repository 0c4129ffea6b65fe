#include "engine/bound_job.h"

#include "base/strings.h"
#include "engine/look_ahead.h"
#include "engine/mapping_targets.h"
#include "formats/rejects_target.h"
#include "physical/lower.h"
#include "values/inference.h"

namespace treefold {
namespace {

void warn_of_files_that_count_twice(const Source& source, BoundJob& job) {
  if (source.changed_files().empty()) return;
  for (const BoundTarget& bound : job.targets) {
    if (!bound.appends()) continue;
    job.warnings.push_back(warning("read-again", bound.spec.path.span,
                                   fmt::format("{} has changed since an earlier run read it, and {} is appended again",
                                               source.changed_files().front(), bound.dataset),
                                   "`mode: upsert` keeps each record once"));
  }
}

// Documents show what they lack record by record, and the target looks for that itself.
void warn_of_partial_files(const Source& source, BoundJob& job) {
  for (const BoundTarget& bound : job.targets) {
    const Yaml* mode = bound.spec.options.find("mode");
    const auto dataset = std::ranges::find(job.datasets, bound.dataset, &Dataset::name);
    if (mode == nullptr || mode->text.value != "upsert" || bound.spec.linked || dataset == job.datasets.end()) continue;
    for (const Field& field : dataset->type->fields) {
      const std::optional<std::string> file = source.file_without(field.name);
      if (!file) continue;
      job.warnings.push_back(
          warning("cleared-values", mode->span(),
                  fmt::format("{} has no column {}, so the rows that it updates lose their values in it", *file,
                              excerpt(field.name)),
                  "if records replace whole rows, allow this warning; load a file of changes in a run of its own"));
      break;
    }
  }
}

// Its name may be a slip, which would leave a file to be read in its place.
Error unread_table_error(const EndpointSyntax& table, const MappingSyntax& mapping) {
  std::vector<std::string> declared;
  for (const EndpointSyntax& source : mapping.sources) {
    if (source.is_declared) declared.push_back(source.dataset.value);
  }
  const std::string& name = table.dataset.value;
  return unknown_name_error("unknown-dataset", {}, fmt::format("the mapping reads no source '{}'", name), name,
                            declared);
}

}  // namespace

Error no_targets_error() {
  return mapping_error("no-targets", {}, "the mapping has no targets, so a run would write nothing")
      .with_hint("add 'targets: {NAME: PATH}', or --target NAME=PATH");
}

bool BoundTarget::appends() const { return spec.options.flag("append") || text_of(spec.options, "mode") == "append"; }

bool BoundJob::writes_stream() const {
  return std::ranges::any_of(targets, [](const BoundTarget& bound) { return bound.target->is_stream(); });
}

std::vector<std::string> BoundJob::written() const {
  std::vector<std::string> names;
  names.reserve(targets.size());
  for (const BoundTarget& target : targets) names.push_back(target.taken());
  return names;
}

void BoundJob::add_rejects_targets(std::vector<std::string> kept, Sources& sources, Context& context) {
  if (std::ranges::none_of(nodes, [](const LogicalNode& node) { return node.rejecting != nullptr; })) return;
  std::ranges::move(written(), std::back_inserter(kept));
  for (const LogicalNode& node : treefold::plan_for(nodes, {kept.begin(), kept.end()}).nodes) {
    if (!node.rejecting || node.rejecting->last_node != node.output) continue;
    const RejectRules rules(node.rejecting->options, node.rejecting->owner);
    const Text path = rules.path.value_or(Text());
    for (const Dataset& dataset : datasets) {
      if (sources.has(dataset.name)) sources.use(dataset.name).refuse_as_rejects(path);
    }
    targets.push_back({rules.owner,
                       make_rejects_target(rules, path.value, context),
                       {.path = path},
                       node.rejecting->rejects(),
                       rules});
  }
}

void BoundJob::part_rejects(Summary& summary) const {
  for (std::size_t i = 0; i < targets.size(); ++i) {
    const Summary::Written& own = summary.written[i];
    if (targets[i].rejects) summary.rejected.push_back({own.dataset, own.records, own.files.front()});
  }
  summary.written.resize(summary.written.size() - summary.rejected.size());
}

PhysicalPlan BoundJob::plan_for(const std::vector<std::string>& wanted, const Context& context) const {
  return make_physical_plan(nodes, {wanted.begin(), wanted.end()}, context.optimizes,
                            !context.may_start_again || context.needs.contains(kNeedsWholeRecords));
}

BoundJob bind_job(const MappingSyntax& mapping, Sources& sources, Context& context, const MoreTargets& more_targets) {
  std::map<std::string, TypePtr> source_types;
  const Catalog::SourceAccess access{
      .type = [&](const std::string& name) { return source_types[name] = sources.use(name).type(); },
      .read_as_written =
          [&](const std::string& name, std::vector<std::string> path) {
            sources.use(name).read_as_written(std::move(path));
            source_types[name] = sources.use(name).type();
          },
      .need_whole_type =
          [&](const std::string& name) {
            if (!sources.use(name).is_final()) throw WrongGuess();
          }};
  const auto so_far = [&](const Catalog& catalog) {
    BoundJob job{.nodes = catalog.nodes()};
    for (const auto& [name, type] : source_types) job.datasets.push_back({name, type});
    return job;
  };
  Catalog catalog(
      mapping, access,
      [&](const Dataset& dataset, const Catalog::Visitor& visit) {
        return look_ahead(so_far(catalog), dataset, visit, sources, context);
      },
      [&](const Dataset& dataset, const Surveyor& surveyor) {
        return take_survey(so_far(catalog), dataset, surveyor, sources, context);
      });
  catalog.bind_steps();
  BoundJob job;
  ErrorList errors;
  for (const EndpointSyntax& source : mapping.sources) errors.attempt([&] { sources.check(source.dataset.value); });
  std::vector<Dataset> outputs;
  for (const YamlEntry& step : mapping.steps) {
    errors.attempt(
        [&] { std::ranges::copy(catalog.outputs(step.key.value, step.key.span), std::back_inserter(outputs)); });
  }

  for (const EndpointSyntax& target : mapping.targets) {
    errors.attempt([&] { add_targets(target, catalog, context, job); });
  }
  errors.raise();
  if (more_targets) more_targets(mapping, catalog, job);

  for (const EndpointSyntax& source : mapping.sources) {
    const auto used = source_types.find(source.dataset.value);
    if (used != source_types.end()) job.datasets.push_back({used->first, used->second});
    if (used == source_types.end() && !source.is_declared) throw unread_table_error(source, mapping);
  }
  job.datasets.insert(job.datasets.end(), outputs.begin(), outputs.end());
  job.nodes = catalog.nodes();
  job.warnings = sources.warnings();
  job.warnings.insert(job.warnings.end(), catalog.warnings().begin(), catalog.warnings().end());
  for (const EndpointSyntax& source : mapping.sources) {
    if (!source_types.contains(source.dataset.value)) continue;
    warn_of_targets_that_are_read(source, job);
    warn_of_files_that_count_twice(sources.use(source.dataset.value), job);
    warn_of_partial_files(sources.use(source.dataset.value), job);
  }
  return job;
}

}  // namespace treefold
