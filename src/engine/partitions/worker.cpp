// A worker's tasks, and the steps that run within one partition.
#include "engine/partitions/worker.h"

#include "engine/partitions/surveys.h"
#include "engine/spill/pieces.h"
#include "engine/spill/shuffle.h"
#include "values/block.h"

namespace treefold::partitions {
namespace {

// The tables of a stage's inputs, from the one at `first`. Those before it are empty.
std::vector<Table> tables_of(const Stage& stage, const std::vector<Batches>& inputs, std::size_t first,
                             Worker::State& worker) {
  std::vector<Table> tables(inputs.size());
  for (std::size_t turn = 1; turn <= inputs.size() - first; ++turn) {
    const std::size_t i = turn % inputs.size();
    tables[i] = table_of(inputs[i], worker.job().types.at(stage.inputs[i]), *worker.workspace);
  }
  return tables;
}

std::size_t total_weight(const std::vector<Table>& tables) {
  std::size_t weight = 0;
  for (const Table& table : tables) weight += table.weight();
  return weight;
}

std::vector<Batch> loaded(std::vector<Table> tables) {
  std::vector<Batch> batches(tables.size());
  for (std::size_t i = 0; i < tables.size(); ++i) {
    if (tables[i].type()) batches[i] = std::exchange(tables[i], Table()).load();
  }
  return batches;
}

std::unique_ptr<Scan> start_streaming(const Stage& stage, const std::vector<Batches>& inputs, Worker::State& worker,
                                      bool repeats) {
  Workspace& workspace = *worker.workspace;
  std::vector<Table> tables = tables_of(stage, inputs, 1, worker);
  if (total_weight(tables) > workspace.piece_weight()) {
    tables.front() = table_of(inputs.front(), worker.job().types.at(stage.inputs.front()), workspace);
    Summary counted_by_routing;
    return run_in_pieces(stage, std::move(tables), workspace, counted_by_routing);
  }
  Context& context = worker.context();
  std::ranges::move(context.take_tallies(), std::back_inserter(worker.report.warnings));
  std::unique_ptr<Transform> transform = stage.streaming()->start(loaded(std::move(tables)), context);
  if (repeats) context.forget_warnings();
  return transformed(scan_of(inputs.front()), std::move(transform));
}

std::unique_ptr<Scan> start_whole(const Stage& stage, const std::vector<Batches>& inputs, Worker::State& worker) {
  Workspace& workspace = *worker.workspace;
  std::vector<Table> tables = tables_of(stage, inputs, 0, worker);
  const std::size_t weight = total_weight(tables);
  if (dynamic_cast<const ShuffleOperator*>(stage.op.get()) != nullptr && weight > workspace.piece_weight()) {
    return run_in_ranges(stage, std::move(tables.front()), workspace, /*is_numbered=*/true);
  }
  if (weight > workspace.most_weight()) {
    throw workspace.too_heavy(fmt::format("for {}, all rows of {}", stage.output, stage.inputs.front()), weight,
                              "use fewer of their columns");
  }
  auto scan = dynamic_cast<const TableOperator&>(*stage.op).start(loaded(std::move(tables)), worker.context());
  const auto& usages = worker.job().needs.usages;
  if (const auto usage = usages.find(stage.output); usage != usages.end()) scan->narrow_to(usage->second);
  return scan;
}

}  // namespace

DividedJob& Worker::State::job() {
  if (bound) return *bound;
  auto job = std::make_unique<DividedJob>(briefing, settings);
  job->bind();
  job->context->forget_warnings();  // the driver has them
  if (job->fingerprint() != briefing.fingerprint) {
    throw resource_error("input-changed", "an executor does not find the input that the driver found")
        .with_hint("all machines need the same files at the same paths, and nothing may write to them during the run");
  }
  workspace = std::make_unique<Workspace>(*job->context, settings.spill_bytes);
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

std::unique_ptr<Scan> scan_of(const Batches& rows) {
  return chain([rows]() -> std::shared_ptr<Scan> {
    std::optional<Batch> batch = next_of(rows);
    return batch ? std::make_shared<SliceScan>(std::move(*batch)) : nullptr;
  });
}

Table table_of(const Batches& rows, const TypePtr& type, Workspace& workspace) {
  TableKeeper keeper(type, workspace);
  while (const std::optional<Batch> batch = next_of(rows)) keeper.add(keeper.prepare(*batch));
  return keeper.finish();
}

Worker::Worker(std::string_view briefing, Settings settings)
    : state_(std::make_unique<State>(from_wire<Briefing>(briefing), std::move(settings))) {
  state_->settings.threads = 1;  // the framework fills the cores with tasks
}

Worker::~Worker() = default;

void Worker::begin(std::size_t place) {
  state_->report = {.place = place};
  if (state_->bound) state_->context().forget_warnings();
}

bool Worker::has_failed() const { return state_->report.error || state_->report.has_wrong_guess; }

std::string Worker::report() {
  Report& report = state_->report;
  if (state_->bound) std::ranges::move(state_->context().take_tallies(), std::back_inserter(report.warnings));
  return to_wire(std::move(report));
}

Batches Worker::unpack(const std::string& dataset, Blocks blocks) {
  return unpacked(std::move(blocks), [&worker = *state_, dataset] { return worker.job().types.at(dataset); });
}

Batches Worker::survey(const std::string& dataset, const Batches& rows) {
  return lazily([&worker = *state_, dataset, rows]() -> NextBatch {
    DividedJob& job = worker.job();
    std::map<std::size_t, KeySampler> samplers;
    for (std::size_t i = 0; i < job.stages.size(); ++i) {
      if (job.kind_of(i) != Outline::Kind::shuffle || job.stages[i].inputs.front() != dataset) continue;
      if (job.has_keys(i)) samplers.emplace(i, job.shuffle_of(i));
    }
    Survey& survey = worker.report.surveys[dataset];
    survey.values.resize(job.needs.numbered[dataset].size());
    return [&survey, rows, samplers, numbering = Numbering(job.needs.numbered[dataset])]() mutable {
      std::optional<Batch> batch = next_of(rows);
      if (!batch || batch->size() == 0) return batch;
      survey.rows += batch->size();
      survey.bytes += byte_size(*batch);
      std::ranges::transform(numbering.count(batch->records), survey.values, survey.values.begin(), std::plus<>());
      for (auto& [stage, sampler] : samplers) sampler.add(*batch, survey.keys[stage]);
      return batch;
    };
  });
}

Batches Worker::number(const std::string& dataset, const Batches& rows, const std::string& totals) {
  return lazily([&worker = *state_, dataset, rows, totals]() -> NextBatch {
    return [rows, numbering = Numbering(worker.job().needs.numbered[dataset]),
            earlier = from_wire<Totals>(totals).values_before.at(worker.report.place)]() mutable {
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
    if (const auto* op = dynamic_cast<const CountingOperator*>(own.op.get())) {
      const std::uint64_t before = from_wire<Totals>(totals).rows_before.at(worker.report.place);
      return pull(transformed(scan_of(inputs.front()), op->start_after(before)), *job.context);
    }
    if (own.streaming() == nullptr) return pull(start_whole(own, inputs, worker), *job.context);
    return pull(start_streaming(own, inputs, worker, repeats && worker.report.place != 0), *job.context);
  });
}

}  // namespace treefold::partitions
