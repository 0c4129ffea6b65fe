// A worker's tasks, and the steps that run within one partition.
#include "engine/partitions/worker.h"

#include "engine/executor.h"
#include "engine/partitions/statistics.h"
#include "values/block.h"

namespace treefold::partitions {
namespace {

// The first input is drawn on after all the others.
StageInputs inputs_of(const Stage& stage, const std::vector<Batches>& rows, Worker::State& worker) {
  StageInputs inputs{.tables = std::vector<Table>(rows.size()), .is_partition = true};
  for (std::size_t turn = 1; turn <= rows.size(); ++turn) {
    const std::size_t i = turn % rows.size();
    const TypePtr& type = worker.job().types.at(stage.inputs[i]);
    inputs.tables[i] = i < first_whole_input(stage) ? Table(type) : table_from(rows[i], type, *worker.workspace);
  }
  if (stage.streaming() != nullptr) inputs.first = morsels_in(rows.front());
  return inputs;
}

}  // namespace

DividedJob& Worker::State::job() {
  if (bound) return *bound;
  auto job = std::make_unique<DividedJob>(job_spec, settings);
  job->bind();
  job->context->forget_warnings();  // the driver has them
  if (job->fingerprint() != job_spec.fingerprint) {
    throw resource_error("input-changed", "an executor does not find the input that the driver found")
        .with_hint("all machines need the same files at the same paths, and nothing may write to them during the run");
  }
  const MemoryScope scope(job->context->memory);
  workspace = std::make_unique<Workspace>(*job->context, settings.spill_bytes, 1);
  bound = std::move(job);
  return *bound;
}

Batches lazily(std::function<NextBatch()> start) {
  return {
      std::make_shared<Batches::Stream>([start = std::move(start), next = NextBatch(), has_ended = false]() mutable {
        if (!next && !has_ended) next = start();
        std::optional<Batch> batch = has_ended ? std::nullopt : next();
        if (!batch) next = nullptr;  // and with it the tables that it held
        has_ended = !batch;
        return batch;
      })};
}

Batches unpacked(Blocks blocks, std::function<TypePtr()> type) {
  return lazily([blocks = std::move(blocks), type = std::move(type)]() -> NextBatch {
    return [blocks, type = type(), unread = std::string_view()]() mutable -> std::optional<Batch> {
      while (unread.empty()) {
        const std::optional<std::string_view> more = blocks();
        if (!more) return std::nullopt;
        unread = *more;
      }
      return read_block(unread, type);
    };
  });
}

Table table_from(const Batches& rows, const TypePtr& type, Workspace& workspace) {
  TableKeeper keeper(type, workspace);
  while (const std::optional<Batch> batch = next_of(rows)) keeper.take(*batch);
  return keeper.finish();
}

Worker::Worker(std::string_view job_spec, Settings settings)
    : state_(std::make_unique<State>(from_wire<JobSpec>(job_spec), std::move(settings))) {
  state_->settings.threads = 1;  // the framework fills the cores with tasks
}

Worker::~Worker() = default;

void Worker::begin(std::size_t partition) {
  state_->report = {.partition = partition};
  if (state_->bound) state_->context().forget_warnings();
}

bool Worker::has_failed() const { return state_->report.error || state_->report.has_wrong_guess; }

bool Worker::may_do_better() const {
  const auto& error = state_->report.error;
  return error && error->first == Fault::resource;
}

std::string Worker::report() {
  Report& report = state_->report;
  if (state_->bound) std::ranges::move(state_->context().take_tallies(), std::back_inserter(report.warnings));
  return to_wire(std::move(report));
}

Batches Worker::unpack(const std::string& dataset, Blocks blocks) {
  return unpacked(std::move(blocks), [&worker = *state_, dataset] { return worker.job().types.at(dataset); });
}

Batches Worker::collect_statistics(const std::string& dataset, const Batches& rows) {
  return lazily([&worker = *state_, dataset, rows]() -> NextBatch {
    DividedJob& job = worker.job();
    std::map<std::size_t, KeySampler> samplers;
    for (std::size_t i = 0; i < job.stages.size(); ++i) {
      if (job.kind_of(i) != Outline::Kind::shuffle || job.stages[i].inputs.front() != dataset) continue;
      if (job.has_keys(i)) samplers.emplace(i, job.shuffle_of(i));
    }
    PartitionStatistics& statistics = worker.report.all_statistics[dataset];
    statistics.values.resize(job.numbered[dataset].size());
    return [&statistics, rows, samplers, numbering = Numbering(job.numbered[dataset])]() mutable {
      std::optional<Batch> batch = next_of(rows);
      if (!batch || batch->size() == 0) return batch;
      statistics.rows += batch->size();
      statistics.bytes += byte_size(*batch);
      std::ranges::transform(numbering.count(batch->records), statistics.values, statistics.values.begin(),
                             std::plus<>());
      for (auto& [stage, sampler] : samplers) sampler.add(*batch, statistics.keys[stage]);
      return batch;
    };
  });
}

Batches Worker::number(const std::string& dataset, const Batches& rows, const std::string& totals) {
  return lazily([&worker = *state_, dataset, rows, totals]() -> NextBatch {
    return [rows, numbering = Numbering(worker.job().numbered[dataset]),
            earlier = from_wire<Totals>(totals).values_before.at(worker.report.partition)]() mutable {
      std::optional<Batch> batch = next_of(rows);
      if (!batch) return batch;
      numbering.number(batch->records, earlier);
      std::ranges::transform(numbering.count(batch->records), earlier, earlier.begin(), std::plus<>());
      return batch;
    };
  });
}

Batches Worker::run(std::size_t stage, const std::vector<Batches>& inputs, const std::string& totals, bool repeats) {
  return lazily([&worker = *state_, index = stage, inputs, totals, repeats] {
    DividedJob& job = worker.job();
    const Stage& own = job.stages.at(index);
    StageInputs rows = inputs_of(own, inputs, worker);
    if (job.kind_of(index) == Outline::Kind::counting) {
      rows.rows_before = from_wire<Totals>(totals).rows_before.at(worker.report.partition);
    }
    const bool is_quiet =
        repeats && worker.report.partition != 0 && !is_over_budget(own, rows.tables, *worker.workspace);
    std::ranges::move(job.context->take_tallies(), std::back_inserter(worker.report.warnings));
    Summary counted_by_routing;
    Morsels morsels = start_stage(own, std::move(rows), *worker.workspace, counted_by_routing);
    if (is_quiet) job.context->forget_warnings();
    return pull(std::move(morsels), *job.context);
  });
}

}  // namespace treefold::partitions
