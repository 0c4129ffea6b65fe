// One version of a mapping that is being edited, bound as far as it is asked for.
#pragma once

#include "recipes/workbench/sampler.h"
#include "steps/catalog.h"
#include "treefold/workbench.h"

namespace treefold {

// What outlasts a version.
struct DraftMemory {
  explicit DraftMemory(std::unique_ptr<Context> shared) : context(std::move(shared)), sources(*context) {}

  std::unique_ptr<Context> context;
  OpenSources sources;
  SampleCache samples;
};

class Draft {
 public:
  // `syntax` is that of `mapping`, or an edited copy of it.
  Draft(const Mapping& mapping, MappingSyntax syntax, DraftMemory& memory);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() = default;

  [[nodiscard]] const MappingSyntax& syntax() const { return syntax_; }
  Catalog& catalog() { return catalog_; }
  const OpenSource& source(const std::string& name);
  // See Sampler::rows.
  SampledRows rows(const Dataset& dataset, std::size_t count);

 private:
  [[nodiscard]] std::string definition(const Stage& stage) const;

  std::filesystem::path folder_;
  std::string globals_;  // the params and functions
  MappingSyntax syntax_;
  DraftMemory* memory_;
  std::map<std::string, OpenSource> sources_;
  std::map<std::string, WrittenPaths> written_;
  Catalog catalog_;
};

struct Workbench::State : DraftMemory {
  using DraftMemory::DraftMemory;

  Draft draft(const Mapping& mapping) { return {mapping, parse_mapping(mapping), *this}; }
  // For a question that needs rows.
  Draft draft_to_sample(const Mapping& mapping) {
    samples.begin_question(fmt::format("{} {}", sources.readings(), mapping.text));
    return draft(mapping);
  }
};

Outline outline_of(Draft& draft, Context& context);

}  // namespace treefold
