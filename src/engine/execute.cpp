#include "engine/execute.h"

#include <ranges>

#include "engine/numbering.h"
#include "engine/sinks.h"

namespace treefold {
namespace {

// Chooses how much input a morsel gets. What a morsel makes of its input should stay near the size of the cache,
// and a parent row may bring thousands of children.
class MorselSize {
 public:
  explicit MorselSize(std::size_t fixed) : is_fixed_(fixed != 0), bytes_(is_fixed_ ? fixed : kFirst) {}

  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  void learn(std::size_t given, std::size_t allocated) {
    if (is_fixed_) return;
    const std::size_t fitting = given * kAllocated / std::max<std::size_t>(allocated, 1);
    bytes_ = std::clamp<std::size_t>(fitting, 1, std::min(given * 4, kMost));
  }

 private:
  static constexpr std::size_t kFirst = 1 << 10;
  static constexpr std::size_t kMost = 1 << 19;
  static constexpr std::size_t kAllocated = 8 << 20;

  bool is_fixed_;
  std::atomic<std::size_t> bytes_;
};

class Execution {
 public:
  Execution(BoundJob& job, Sources& sources, const Settings& settings, Context& context)
      : job_(&job), sources_(&sources), settings_(&settings), context_(&context), pipelines_(schedule(job)) {
    for (const Dataset& dataset : job.datasets) types_[dataset.name] = dataset.type;
    for (const Stage& stage : job.plan) types_[stage.output] = stage.type;
    for (const BoundTarget& target : job.targets) usages_[target.dataset].use_whole();
    for (const Pipeline& pipeline : pipelines_) {
      for (const std::string& table : pipeline.tables_needed) ++readers_left_[table];
      if (pipeline.start_stage != nullptr) mark_usage(*pipeline.start_stage);
      for (const Stage* stage : pipeline.stages) mark_usage(*stage);
      if (reads_source(pipeline)) progress_.bytes_total += sources.use(pipeline.start).total_bytes();
    }
    summary_.written.resize(job.targets.size());
    context.on_bytes_read = [this](std::uint64_t bytes) { report_progress(bytes); };
  }
  Execution(const Execution&) = delete;
  Execution& operator=(const Execution&) = delete;
  ~Execution() {
    context_->on_bytes_read = [](std::uint64_t) {};
  }

  Summary run(Commit& commit) {
    for (const BoundTarget& target : job_->targets) target.target->open(commit);
    for (const Pipeline& pipeline : pipelines_) run(pipeline);
    for (const Dataset& dataset : job_->datasets) {
      if (!sources_->has(dataset.name) || !usages_.contains(dataset.name)) continue;
      const Source& source = sources_->use(dataset.name);
      const SourceCounts counts = source.counts();
      summary_.read.push_back({dataset.name, counts.records, counts.title_rows, counts.empty_rows, source.files()});
    }
    return std::move(summary_);
  }

 private:
  // One dataset on a pipeline's way.
  struct Station {
    std::string dataset;
    std::size_t input = 0;
    std::unique_ptr<Transform> transform;  // null for the first
    MorselRun::Lane lane = 0;
    std::unique_ptr<Numbering> numbering;
    MorselRun::Lane numbering_lane = 0;
    std::map<std::size_t, std::unique_ptr<TargetSink>> targets;
    std::unique_ptr<TableSink> table;
  };

  static bool reads_source(const Pipeline& pipeline) { return pipeline.start_stage == nullptr && !pipeline.rereads; }

  void mark_usage(const Stage& stage) {
    std::vector<Usage*> inputs;
    inputs.reserve(stage.inputs.size());
    for (const std::string& input : stage.inputs) inputs.push_back(&usages_[input]);
    stage.op->mark_usage(inputs);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      for (ValuePath& path : stage.op->numbered_paths(i)) numbered_[stage.inputs[i]].insert(std::move(path));
    }
  }

  void report_progress(std::uint64_t bytes) {
    if (!settings_->on_progress) return;
    const std::scoped_lock lock(progress_mutex_);
    progress_.bytes_read += bytes;
    settings_->on_progress(progress_);
  }

  [[nodiscard]] std::vector<Batch> tables_for(const Stage& stage) const {
    std::vector<Batch> tables(stage.streaming() == nullptr ? 0 : 1);
    for (const std::string& input : stage.inputs | std::views::drop(tables.size())) tables.push_back(tables_.at(input));
    return tables;
  }

  std::unique_ptr<Scan> start_scan(const Pipeline& pipeline) {
    if (reads_source(pipeline)) return sources_->use(pipeline.start).scan(usages_[pipeline.start]);
    if (pipeline.rereads) return std::make_unique<SliceScan>(tables_.at(pipeline.start));
    const Stage& stage = *pipeline.start_stage;
    return dynamic_cast<const TableOperator&>(*stage.op).start(tables_for(stage), *context_);
  }

  std::vector<Station> start_stations(const Pipeline& pipeline, MorselRun& run) {
    std::vector<Station> stations(1);
    stations.front().dataset = pipeline.start;
    for (const Stage* stage : pipeline.stages) {
      const std::size_t input =
          std::ranges::find(stations, stage->inputs.front(), &Station::dataset) - stations.begin();
      stations.push_back(
          {stage->output, input, stage->streaming()->start(tables_for(*stage), *context_), run.add_lane()});
    }
    for (Station& station : stations | std::views::drop(pipeline.rereads ? 1 : 0)) {
      station.numbering = std::make_unique<Numbering>(numbered_[station.dataset]);
      station.numbering_lane = run.add_lane();
      for (std::size_t i = 0; i < job_->targets.size(); ++i) {
        if (job_->targets[i].dataset != station.dataset) continue;
        station.targets[i] = std::make_unique<TargetSink>(*job_->targets[i].target, settings_->limit, run);
      }
      if (readers_left_.contains(station.dataset))
        station.table = std::make_unique<TableSink>(types_.at(station.dataset), run);
    }
    return stations;
  }

  // All transforms come first: a sink may wait for earlier morsels, which may wait for this one's turn.
  static void push(Batch batch, std::size_t morsel, const std::vector<Station>& stations, MorselRun& run) {
    std::vector<Batch> batches;
    batches.reserve(stations.size());
    batches.push_back(std::move(batch));
    const auto turn_in = [&](MorselRun::Lane lane) -> Turn {
      return [&run, lane, morsel](const std::function<void()>& step) { run.in_turn(lane, morsel, step); };
    };
    for (const Station& station : stations) {
      if (station.transform) batches.push_back(station.transform->apply(batches[station.input], turn_in(station.lane)));
      if (station.numbering) station.numbering->number_in_turn(batches.back().records, turn_in(station.numbering_lane));
    }
    for (std::size_t i = 0; i < stations.size(); ++i) {
      for (const auto& sink : stations[i].targets | std::views::values) sink->take(batches[i], morsel);
      if (stations[i].table) stations[i].table->take(batches[i], morsel);
      batches[i] = {};
    }
  }

  static bool is_full(const Station& station) {
    return !station.table && std::ranges::all_of(station.targets | std::views::values, &TargetSink::is_full);
  }

  void run(const Pipeline& pipeline) {
    if (settings_->on_note)
      settings_->on_note((reads_source(pipeline) ? "reading " : "going through ") + pipeline.start);
    MorselRun run(context_->threads);
    const std::unique_ptr<Scan> scan = start_scan(pipeline);
    std::vector<Station> stations = start_stations(pipeline, run);
    for (const std::string& table : pipeline.tables_needed) {
      if (--readers_left_[table] == 0) tables_.erase(table);
    }

    MorselSize size(context_->batch_bytes);
    bool was_cut_short = false;
    run.run([&]() -> MorselRun::Work {
      context_->check_cancel();
      was_cut_short = settings_->limit && std::ranges::all_of(stations, is_full);
      const std::size_t bytes = size.bytes();
      Scan::Morsel read = was_cut_short ? nullptr : scan->next(bytes);
      if (!read) return nullptr;
      return [&, bytes, read = std::move(read)](std::size_t morsel) {
        const std::size_t before = bytes_allocated_by_thread();
        push(read(), morsel, stations, run);
        size.learn(bytes, bytes_allocated_by_thread() - before);
      };
    });

    const auto* table_scan = dynamic_cast<const TableScan*>(scan.get());
    if (table_scan != nullptr && !was_cut_short) table_scan->report(summary_);
    for (Station& station : stations) {
      if (station.transform && !was_cut_short) station.transform->report(summary_);
      station.transform.reset();
      finish_sinks(station);
    }
  }

  void finish_sinks(const Station& station) {
    for (const auto& [index, sink] : station.targets) {
      Target& target = *job_->targets[index].target;
      target.finish();
      summary_.written[index] = {station.dataset, sink->records(), target.files()};
    }
    if (station.table) tables_[station.dataset] = station.table->finish(context_->threads);
  }

  BoundJob* job_;
  Sources* sources_;
  const Settings* settings_;
  Context* context_;
  std::vector<Pipeline> pipelines_;
  std::map<std::string, TypePtr> types_;
  std::map<std::string, Usage> usages_;
  std::map<std::string, std::set<ValuePath>> numbered_;
  std::map<std::string, std::size_t> readers_left_;
  std::map<std::string, Batch> tables_;
  std::mutex progress_mutex_;
  Progress progress_;
  Summary summary_;
};

}  // namespace

std::vector<Pipeline> schedule(const BoundJob& job) {
  std::vector<std::string> wanted;
  wanted.reserve(job.targets.size());
  for (const BoundTarget& target : job.targets) wanted.push_back(target.dataset);
  return schedule(job.plan, wanted);
}

Summary execute(BoundJob&& job, Sources& sources, const Settings& settings, Context& context) {
  Commit commit;
  // The targets write to the commit's files, and so must end before it does.
  BoundJob owned = std::move(job);
  Summary summary = Execution(owned, sources, settings, context).run(commit);
  // Places in the data are found by reading the sources, which a target may replace.
  summary.warnings = std::move(owned.warnings);
  std::ranges::move(context.take_warnings(), std::back_inserter(summary.warnings));
  context.check_cancel();
  commit.publish();
  return summary;
}

}  // namespace treefold
