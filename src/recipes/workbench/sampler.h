// Runs a plan's own operators on the start of their first input, and on as much of the others as that needs.
#pragma once

#include "engine/executor.h"
#include "plan/stage.h"
#include "recipes/workbench/open_sources.h"

namespace treefold {

struct SampledRows {
  Batch batch;
  bool is_all = true;
  bool is_exact = true;              // they are the rows that a run would begin with
  std::size_t tried = 0;             // the rows that they came of, at the start of their stream
  std::vector<Diagnostic> warnings;  // of all stages on the way
};

// Results by the text of all that they depend on. Those that the last few questions did not use are let go.
class SampleCache {
 public:
  // Questions about the same `subject` in a row count as one.
  void begin_question(std::string subject = {});
  SampledRows get(const std::string& key, const std::function<SampledRows()>& compute);

 private:
  struct Entry {
    SampledRows rows;
    std::uint64_t last_use = 0;
  };

  std::map<std::string, Entry> entries_;
  std::uint64_t question_ = 0;
  std::string subject_;
};

class Sampler {
 public:
  // Groups, sorts and hierarchies are given at most so many rows.
  static constexpr std::size_t kTableRows = 50'000;

  struct Inputs {
    std::function<const OpenSource&(const std::string& name)> source;
    // A text that changes when the stage's meaning does, its inputs aside.
    std::function<std::string(const Stage& stage)> definition;
  };

  Sampler(std::span<const Stage> stages, Inputs inputs, SampleCache& cache, Context& context)
      : stages_(stages), inputs_(std::move(inputs)), cache_(&cache), context_(&context), workspace_(context, 0, 0) {}

  // What comes of the first `count` rows of the source or table that the dataset streams from.
  SampledRows rows(const std::string& dataset, std::size_t count);

 private:
  [[nodiscard]] const Stage* stage_of(const std::string& dataset) const;
  const std::string& signature(const std::string& dataset);
  std::size_t table_rows_of(const std::string& dataset);
  std::vector<Batch> inputs_of(const Stage& stage, std::size_t count, SampledRows& result);
  SampledRows run(const Stage& stage, std::size_t count);

  std::span<const Stage> stages_;
  Inputs inputs_;
  SampleCache* cache_;
  Context* context_;
  Workspace workspace_;
  std::map<std::string, std::string> signatures_;
};

}  // namespace treefold
