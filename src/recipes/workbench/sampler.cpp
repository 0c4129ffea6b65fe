#include "recipes/workbench/sampler.h"

#include "base/parallel.h"
#include "engine/numbering.h"
#include "engine/spill/table.h"
#include "engine/spill/table_writer.h"
#include "ops/key_index.h"
#include "plan/stage.h"
#include "recipes/workbench/findings.h"
#include "values/block.h"

namespace treefold {
namespace {

constexpr std::size_t kAllRows = ~std::size_t{0};

// Indexing the few keys that are wanted is much quicker than indexing all that the input has.
Batch rows_looked_up(const KeyedInput& keyed, const std::vector<Batch>& inputs, Context& context) {
  const Batch& all = inputs[keyed.input];
  const RowKeys wanted = keyed.probe_keys(inputs, context)(inputs.front());
  const KeyIndex index(wanted.columns, wanted.columns.front().size);
  const RowKeys build = keyed.build_keys(context)(all);
  const std::size_t size = build.columns.front().size;
  const Rows found = index.find(build.columns, size);
  Rows kept;
  for (std::size_t i = 0; i < size; ++i) {
    if (found[i] == kNoRow || index.matches().offsets[found[i]] == index.matches().offsets[found[i] + 1]) continue;
    const Row row = build.rows[i];
    if (kept.empty() || kept.back() != row) kept.push_back(row);
  }
  return gather(all, kept);
}

}  // namespace

void SampleCache::begin_question(std::string subject) {
  constexpr std::uint64_t kKeptQuestions = 8;
  if (!subject.empty() && subject == subject_) return;
  subject_ = std::move(subject);
  ++question_;
  std::erase_if(entries_, [&](const auto& entry) { return entry.second.last_use + kKeptQuestions < question_; });
}

SampledRows SampleCache::get(const std::string& key, const std::function<SampledRows()>& compute) {
  auto found = entries_.find(key);
  if (found == entries_.end()) found = entries_.emplace(key, Entry{compute()}).first;
  found->second.last_use = question_;
  return found->second.rows;
}

SampledRows Sampler::rows(const std::string& dataset, std::size_t count) {
  context_->check_cancel();
  const Stage* stage = stage_of(dataset);
  if (stage == nullptr) {
    const OpenSource& source = inputs_.source(dataset);
    const std::size_t taken = std::min(count, source.rows.size());
    return {
        .batch = slice(source.rows, 0, taken), .is_all = source.is_all && taken == source.rows.size(), .tried = taken};
  }
  return cache_->get(fmt::format("{} {}", count, signature(dataset)), [&] { return run(*stage, count); });
}

const Stage* Sampler::stage_of(const std::string& dataset) const {
  const auto found = std::ranges::find(stages_, dataset, &Stage::output);
  return found == stages_.end() ? nullptr : &*found;
}

const std::string& Sampler::signature(const std::string& dataset) {
  if (const auto known = signatures_.find(dataset); known != signatures_.end()) return known->second;
  const Stage* stage = stage_of(dataset);
  if (stage == nullptr) return signatures_[dataset] = std::to_string(inputs_.source(dataset).version);
  std::string text = dataset + inputs_.definition(*stage);
  for (const std::string& input : stage->inputs) text += ' ' + signature(input);
  return signatures_[dataset] = fmt::format("#{}", std::hash<std::string>()(text));
}

// Large documents take too long to build by the ten thousand, so the first few show how many there is time for.
std::size_t Sampler::table_rows_of(const std::string& dataset) {
  constexpr std::size_t kTrialRows = 1'000;
  constexpr std::size_t kTableBytes = std::size_t{32} << 20;
  const Stage* stage = stage_of(dataset);
  if (stage == nullptr || stage->streaming() == nullptr) return kTableRows;
  return std::clamp(kTrialRows * kTableBytes / byte_size(rows(dataset, kTrialRows).batch), kTrialRows, kTableRows);
}

// Also says in `result` what is missing from them.
std::vector<Batch> Sampler::inputs_of(const Stage& stage, std::size_t count, SampledRows& result) {
  std::vector<Batch> batches;
  for (std::size_t i = 0; i < stage.inputs.size(); ++i) {
    const bool is_streamed = stage.streaming() != nullptr && i == 0;
    const bool needs_all = stage.streaming() != nullptr || count == kAllRows;
    const std::size_t of_table = needs_all ? kAllRows : table_rows_of(stage.inputs[i]);
    SampledRows input = rows(stage.inputs[i], is_streamed ? count : of_table);
    result.is_all &= input.is_all;
    result.is_exact &= input.is_exact && (is_streamed || input.is_all);
    if (is_streamed) result.tried = input.tried;
    add_new(result.warnings, input.warnings);
    const std::vector<ValuePath> paths = common(stage.op).numbered_paths(i);
    Numbering({paths.begin(), paths.end()}).number_in_turn(input.batch.records, Turn());
    batches.push_back(std::move(input.batch));
  }
  return batches;
}

SampledRows Sampler::run(const Stage& stage, std::size_t count) {
  SampledRows result;
  std::vector<Batch> batches = inputs_of(stage, count, result);
  if (stage.streaming() != nullptr && count != kAllRows) {
    const OwnWarnings given_again_by_the_stage(*context_);
    for (const KeyedInput& keyed : stage.streaming()->keyed_inputs())
      batches[keyed.input] = rows_looked_up(keyed, batches, *context_);
  }
  StageInputs inputs;
  for (Batch& batch : std::exchange(batches, {})) {
    const TypePtr type = batch.records.type;
    inputs.tables.push_back(table_of(std::move(batch), type));
  }
  OwnWarnings warnings(*context_);
  Summary unused;
  const Morsels morsels = start_stage(stage, std::move(inputs), workspace_, unused);
  // A streaming stage has had only as many rows as it needs.
  constexpr std::size_t kMorselBytes = std::size_t{256} << 10;
  std::size_t size = 0;
  while (const Morsel morsel = morsels(kMorselBytes)) {
    context_->check_cancel();
    if (size >= count && stage.streaming() == nullptr) {
      result.is_all = false;
      break;
    }
    each_chunk(morsel(), [&](Batch batch, bool /*is_last*/) { size += batches.emplace_back(std::move(batch)).size(); });
  }
  result.batch = concatenate(std::move(batches), stage.type, context_->threads);
  if (stage.streaming() == nullptr) result.tried = result.batch.size();
  warnings.move_to(result.warnings);
  return result;
}

}  // namespace treefold
