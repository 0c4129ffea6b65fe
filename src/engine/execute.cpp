#include "engine/execute.h"

#include <ranges>

#include "base/assert.h"
#include "engine/morsels.h"
#include "engine/numbering.h"
#include "engine/sinks.h"
#include "engine/spill/table_writer.h"
#include "engine/tables.h"
#include "formats/state.h"

namespace treefold {
namespace {

class Execution {
 public:
  Execution(BoundJob& job, Sources& sources, const Settings& settings, Context& context)
      : job_(&job),
        sources_(&sources),
        settings_(&settings),
        context_(&context),
        writes_stream_(job.writes_stream()),
        plan_(job.plan_for(job.written(), context)),
        pipelines_(schedule(plan_.stages, job.written())),
        numbered_(numbered_paths(plan_.stages)),
        workspace_(context, settings.spill_bytes, job.targets.size()) {
    for (const Dataset& dataset : job.datasets) types_[dataset.name] = dataset.type;
    for (const Stage& stage : plan_.stages) {
      types_[stage.output] = stage.type;
      for (const std::string& input : std::span(stage.inputs).subspan(first_whole_input(stage)))
        tables_.expect_reader(input);
    }
    for (const Pipeline& pipeline : pipelines_) {
      if (pipeline.rereads) tables_.expect_reader(pipeline.start);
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
    const auto open_targets = [&](bool of_rejects) {
      for (const BoundTarget& bound : job_->targets) {
        if (bound.rejects.has_value() == of_rejects) bound.target->open(commit);
      }
    };
    open_targets(false);
    commit.check();
    for (const Dataset& dataset : job_->datasets) {
      if (plan_.scans.contains(dataset.name)) sources_->use(dataset.name).open_rejects(commit);
    }
    open_targets(true);
    for (const Pipeline& pipeline : pipelines_) run_in_parts(pipeline);
    for (const Dataset& dataset : job_->datasets) {
      if (!plan_.scans.contains(dataset.name)) continue;
      Source& source = sources_->use(dataset.name);
      source.finish();
      summary_.read.push_back(source.summary(source.counts()));
    }
    return std::move(summary_);
  }

 private:
  // One dataset on a pipeline's way.
  struct Station {
    std::string dataset;
    std::vector<std::size_t> readers;
    std::unique_ptr<Transform> transform;  // null for the first
    MorselRun::Lane lane = 0;
    std::unique_ptr<Numbering> numbering;
    MorselRun::Lane numbering_lane = 0;
    std::map<std::size_t, std::unique_ptr<TargetSink>> targets;
    std::unique_ptr<TableSink> table;
  };

  static bool reads_source(const Pipeline& pipeline) { return pipeline.start_stage == nullptr && !pipeline.rereads; }

  void report_progress(std::uint64_t bytes) {
    if (!settings_->on_progress) return;
    const std::scoped_lock lock(progress_mutex_);
    progress_.bytes_read += bytes;
    settings_->on_progress(progress_);
  }

  bool takes_packed_structs(const Pipeline& pipeline) {
    return pipeline.stages.empty() && !tables_.has_reader(pipeline.start) &&
           std::ranges::all_of(job_->targets, [&](const BoundTarget& bound) {
             return bound.taken() != pipeline.start || bound.target->takes_packed_structs();
           });
  }

  Morsels start(const Pipeline& pipeline) {
    if (reads_source(pipeline)) {
      ScanRequest request = plan_.scans.at(pipeline.start);
      request.takes_packed_structs = takes_packed_structs(pipeline);
      return morsels_of(sources_->use(pipeline.start).scan(std::move(request)));
    }
    if (pipeline.rereads) return morsels_of(tables_.take(pipeline.start), workspace_);
    return start_stage(*pipeline.start_stage, tables_.take(*pipeline.start_stage, 0), workspace_, summary_);
  }

  std::vector<Station> start_stations(const Pipeline& pipeline, MorselRun& run) {
    std::vector<Station> stations(1);
    stations.front().dataset = pipeline.start;
    for (const Stage* stage : pipeline.stages) {
      const std::size_t input =
          std::ranges::find(stations, stage->inputs.front(), &Station::dataset) - stations.begin();
      stations[input].readers.push_back(stations.size());
      stations.push_back(
          {stage->output, {}, start_transform(*stage, tables_.take(*stage, 1), workspace_), run.add_lane()});
    }
    for (Station& station : stations | std::views::drop(pipeline.rereads ? 1 : 0)) {
      station.numbering = std::make_unique<Numbering>(numbered_[station.dataset]);
      station.numbering_lane = run.add_lane();
      for (std::size_t i = 0; i < job_->targets.size(); ++i) {
        const BoundTarget& bound = job_->targets[i];
        if (bound.taken() != station.dataset) continue;
        station.targets[i] =
            std::make_unique<TargetSink>(*bound.target, bound.rejects ? std::nullopt : settings_->limit, run);
      }
      if (tables_.has_reader(station.dataset)) {
        station.table = std::make_unique<TableSink>(types_.at(station.dataset), workspace_, run);
      }
    }
    return stations;
  }

  // Takes a batch of a station's dataset to its sinks and through all stations after it. A lane makes a morsel wait
  // only for earlier ones, so the earliest always gets on.
  void push(Batch batch, MorselRun::Part part, const Station& station, const std::vector<Station>& stations,
            MorselRun& run) const {
    const auto turn_in = [&](MorselRun::Lane lane) { return Turn{&run, lane, part}; };
    if (kChecksInvariants) batch.records.verify();
    if (station.numbering) station.numbering->number_in_turn(batch.records, turn_in(station.numbering_lane));
    // All transforms take their turns before any sink encodes, so that later morsels need not wait for that.
    std::vector<Chunk> results;
    results.reserve(station.readers.size());
    for (const std::size_t reader : station.readers) {
      results.push_back(stations[reader].transform->apply(batch, turn_in(stations[reader].lane)));
    }
    // What goes to a stream cannot be taken back.
    if (writes_stream_) context_->check_warnings();
    for (const auto& sink : station.targets | std::views::values) sink->take(batch, part);
    if (station.table) station.table->take(batch, part);
    batch = {};
    for (std::size_t i = 0; i < results.size(); ++i)
      push(std::move(results[i]), part, stations[station.readers[i]], stations, run);
  }

  void push(Chunk chunk, MorselRun::Part part, const Station& station, const std::vector<Station>& stations,
            MorselRun& run) const {
    each_chunk(std::move(chunk), [&](Batch batch, bool is_last) {
      push(std::move(batch), {part.morsel, part.is_last && is_last}, station, stations, run);
    });
  }

  [[nodiscard]] bool is_full(const Station& station) const {
    return !station.table && std::ranges::all_of(station.targets, [&](const auto& sink) {
      return job_->targets[sink.first].rejects || sink.second->is_full();
    });
  }

  // A stage whose other inputs are too large cannot take batches as they come, so its first input is kept too.
  void run_in_parts(Pipeline pipeline) {
    const std::vector<Pipeline> later =
        postpone(pipeline, [&](const Stage& stage) { return tables_.is_over_budget(stage, workspace_); });
    for (const Pipeline& part : later) tables_.expect_reader(part.start_stage->inputs.front());
    if (pipeline.rereads && pipeline.stages.empty()) {
      tables_.take(pipeline.start);
    } else {
      run(pipeline);
    }
    for (const Pipeline& part : later) run_in_parts(part);
  }

  void run(const Pipeline& pipeline) {
    if (settings_->on_note)
      settings_->on_note((reads_source(pipeline) ? "reading " : "going through ") + pipeline.start);
    MorselRun run(context_->threads);
    Morsels morsels = start(pipeline);
    std::vector<Station> stations = start_stations(pipeline, run);
    bool was_cut_short = false;
    drain(
        morsels, run, *context_,
        [&](Batch batch, MorselRun::Part part) { push(std::move(batch), part, stations.front(), stations, run); },
        [&] {
          return was_cut_short =
                     settings_->limit && std::ranges::all_of(stations, std::bind_front(&Execution::is_full, this));
        });

    morsels = nullptr;
    for (Station& station : stations) {
      if (std::optional<Chunk> held = station.transform ? station.transform->flush() : std::nullopt) {
        assert(station.readers.empty() && station.targets.empty());
        push(std::move(*held), {run.morsels()}, station, stations, run);
      }
      if (station.transform && !was_cut_short) station.transform->report(summary_);
      station.transform.reset();
      finish_sinks(station);
    }
  }

  void finish_sinks(const Station& station) {
    for (const auto& [index, sink] : station.targets) {
      Target& target = *job_->targets[index].target;
      target.finish();
      summary_.written[index] = {job_->targets[index].dataset, sink->records(), target.files()};
    }
    if (station.table) tables_.keep(station.dataset, station.table->finish());
  }

  BoundJob* job_;
  Sources* sources_;
  const Settings* settings_;
  Context* context_;
  bool writes_stream_;
  PhysicalPlan plan_;
  std::vector<Pipeline> pipelines_;
  NumberedPaths numbered_;
  Workspace workspace_;
  Tables tables_;
  std::map<std::string, TypePtr> types_;

  std::mutex progress_mutex_;
  Progress progress_;
  Summary summary_;
};

}  // namespace

Summary execute(BoundJob&& job, Sources& sources, const Settings& settings, Context& context, const RunState* state) {
  for (const auto& [step, sequence] : context.sequences) sequence->rows = 0;
  Commit commit(context, job.targets.size());
  // The targets write to the commit's files, and so must end before it does.
  BoundJob owned = std::move(job);
  owned.warnings = context.policy.sift(std::move(owned.warnings));
  Summary summary = Execution(owned, sources, settings, context).run(commit);
  // Files are published in this order, and after the databases. So a run that is killed has never noted too much.
  if (state != nullptr) owned.texts.push_back({state->path(), state->text(summary.read)});
  for (const auto& [path, text] : owned.texts) {
    OutputStream& file = commit.create(file_system_of(path), path);
    file.write(text);
    file.close();
  }
  context.check_cancel();
  commit.prepare();
  for (std::size_t i = 0; i < owned.targets.size(); ++i) {
    summary.written[i].records -= owned.targets[i].target->dropped_records();
    summary.written[i].changes = owned.targets[i].target->changes();
  }
  owned.part_rejects(summary);
  // Places in the data are found by reading the sources, which a target may replace.
  summary.warnings = context.sift_warnings(std::move(owned.warnings));
  context.check_cancel();
  commit.publish();
  return summary;
}

void rehearse(BoundJob job, Sources& sources, Context& context) {
  Commit commit;
  const Settings settings;
  Execution(job, sources, settings, context).run(commit);
}

}  // namespace treefold
