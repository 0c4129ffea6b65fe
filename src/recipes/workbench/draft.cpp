#include "recipes/workbench/draft.h"
#include "physical/lower.h"

namespace treefold {
namespace {

void add_distances(const Yaml& yaml, std::size_t origin, std::string& text) {
  text += fmt::format(" {}", yaml.span().offset - origin);
  for (const Yaml& item : yaml.items) add_distances(item, origin, text);
  for (const YamlEntry& entry : yaml.entries) add_distances(entry.value, origin, text);
}

// Also changes when the tree moves in the text, since the warnings that are kept with rows point there.
std::string placed_fingerprint(const Yaml& yaml) {
  const MappingPlace place = yaml.span().place().value_or(MappingPlace());
  std::string text = fmt::format("{}@{}:{}", fingerprint(yaml), place.line, place.column);
  add_distances(yaml, yaml.span().offset, text);
  return text;
}

}  // namespace

Draft::Draft(const Mapping& mapping, MappingSyntax syntax, DraftMemory& memory)
    : folder_(mapping.folder),
      syntax_(std::move(syntax)),
      memory_(&memory),
      catalog_(
          syntax_,
          {.type = [this](const std::string& name) { return source(name).type; },
           .read_as_written =
               [this](const std::string& name, std::vector<std::string> path) {
                 written_[name].insert(std::move(path));
                 sources_.erase(name);
               },
           .need_whole_type = [](const std::string&) {}},
          [this](const Dataset& dataset, const Catalog::Visitor& visit) {
            visit(rows(dataset, Sampler::kTableRows).batch.records);
            return true;
          },
          [this](const Dataset& dataset, const Surveyor& surveyor) {
            surveyor.visit(rows(dataset, Sampler::kTableRows).batch.records)();
            return surveyor.finish();
          }) {
  const Yaml root = parse_yaml(mapping.name, mapping.text);
  for (const char* section : {"params", "functions", "dialect"}) {
    if (const Yaml* found = root.find(section)) globals_ += placed_fingerprint(*found);
  }
  for (const auto& [name, value] : mapping.params) globals_ += fmt::format("\n{}={}", name, value);
  memory.sources.keep_only(syntax_.sources);
  memory.context->forget_warnings();
  catalog_.bind_steps();
}

const OpenSource& Draft::source(const std::string& name) {
  if (const auto known = sources_.find(name); known != sources_.end()) return known->second;
  const auto found = std::ranges::find(syntax_.sources, name, [](const auto& source) { return source.dataset.value; });
  return sources_[name] = memory_->sources.open(*found, folder_, written_[name]);
}

SampledRows Draft::rows(const Dataset& dataset, std::size_t count) {
  Sampler::Inputs inputs{[this](const std::string& name) -> const OpenSource& { return source(name); },
                         [this](const Stage& stage) { return definition(stage); }};
  // Without the passes, since a stage's rows are kept for later questions, which may want other columns of them.
  const PhysicalPlan plan = make_physical_plan(catalog_.nodes(), {dataset.name}, /*optimizes=*/false);
  return Sampler(plan.stages, std::move(inputs), memory_->samples, *memory_->context).rows(dataset.name, count);
}

// The name of a stage begins with that of its step.
std::string Draft::definition(const Stage& stage) const {
  std::string text = globals_;
  for (const auto& [name, options] : syntax_.steps) {
    if (stage.output.starts_with(name.value)) text += placed_fingerprint(options);
  }
  return text;
}

}  // namespace treefold
