#include <ranges>

#include "base/database_address.h"
#include "base/strings.h"
#include "engine/late_types.h"
#include "engine/partitions/divided_job.h"
#include "engine/partitions/part_files.h"
#include "engine/partitions/refusals.h"
#include "engine/partitions/statistics.h"
#include "formats/memory/memory.h"
#include "values/block.h"
#include "values/inference.h"

namespace treefold::partitions {
namespace {

constexpr std::uint64_t kStoredBytesInPartition = std::uint64_t{256} << 20U;

// The workers have other working directories.
Mapping with_whole_paths(Mapping mapping) {
  const std::filesystem::path here = std::filesystem::current_path();
  mapping.folder = here / mapping.folder;
  for (std::vector<std::string>& paths : mapping.sources | std::views::values) {
    for (std::string& path : paths) path = from_folder(here, path);
  }
  for (std::string& path : mapping.targets | std::views::values) path = from_folder(plain_target_text(here), path);
  return mapping;
}

JobSpec first_job_spec(const Mapping& mapping, const Keeping& keeping, const Settings& settings) {
  JobSpec job_spec{with_whole_paths(mapping), keeping, std::chrono::system_clock::now()};
  MappingSyntax syntax = parse_mapping(job_spec.mapping);
  if (!keeping.writes_targets) syntax.targets.clear();
  refuse_undividable(syntax, settings);
  job_spec.seed = syntax.seed;
  job_spec.batch_bytes = settings.batch_bytes;
  job_spec.optimizes = settings.optimizes;
  return job_spec;
}

// What the reports of one attempt add up to.
struct Ledger {
  // One that writes part files, and its place among all that do.
  struct Owner {
    std::shared_ptr<PartFiles> files;  // null for a target that the driver writes
    std::size_t number = 0;
  };

  std::vector<Owner> written;
  std::map<std::string, Owner> rejects;  // of the sources
  std::map<std::string, std::shared_ptr<PartFiles>> rejects_files;
  std::set<std::filesystem::path> patterns;
  std::size_t owners = 0;
  std::map<std::string, SourceCounts> read;
  std::map<std::string, std::map<std::size_t, PartitionStatistics>> all_statistics;
  std::map<Report::Link, std::uint64_t> unrouted;

  // a.csv and a_${part}.csv are one name here.
  std::shared_ptr<PartFiles> claim(std::shared_ptr<PartFiles> files) {
    if (patterns.insert(std::filesystem::path(files->pattern()).lexically_normal()).second) return files;
    throw mapping_error("repeated-target", {}, fmt::format("two targets are written to {}", files->pattern()))
        .with_hint("give each target a file of its own");
  }

  Owner of_rejects(const std::string& path, Context& context) {
    std::shared_ptr<PartFiles>& files = rejects_files[std::filesystem::path(path).lexically_normal()];
    if (!files)
      files = claim(
          std::make_shared<PartFiles>(Text{plain_target_text(path)}, std::span<const std::string>(), true, context));
    return {files, owners++};
  }

  Owner of_target(const BoundTarget& target, Context& context) {
    const TargetSpec& spec = target.spec;
    if (target.rejects) return of_rejects(spec.path.value, context);
    return {claim(std::make_shared<PartFiles>(spec.path, spec.partitioning.names,
                                              spec.options.flag("create_parents", true), context))};
  }

  void add(Report report) {
    const auto add_files = [&](const Owner& owner, StagedFiles& files) {
      owner.files->add(owner.number, report.partition, std::move(files));
    };
    for (auto& [target, files] : report.written) add_files(written.at(target), files);
    for (auto& [source, files] : report.rejects) add_files(rejects.at(source), files);
    for (const auto& [source, counts] : report.read) read[source].add(counts);
    for (auto& [dataset, statistics] : report.all_statistics)
      all_statistics[dataset][report.partition] = std::move(statistics);
    for (const auto& [link, rows] : report.build) unrouted[link] += rows;
    for (const auto& [link, rows] : report.routed) unrouted[link] -= rows;
  }
};

}  // namespace

struct Driver::State {
  State(const Mapping& mapping, const Keeping& keeping, const Settings& settings)
      : job_spec(first_job_spec(mapping, keeping, settings)), job(job_spec, settings) {}

  void bind() {
    const MemoryScope scope(job.context->memory);
    commit.reset();
    job.context->may_start_again = true;
    until_types_hold(job.sources, [&] {
      job.bind();
      if (job.sources.any_is_unstable() && job.sources.infer_from_all()) job.bind();
    });
    start_attempt();
  }

  void start_attempt() {
    ledger = {};
    job_spec.target_staging.clear();

    for (const Dataset& dataset : job.bound.datasets) {
      if (job.sources.has(dataset.name)) job_spec.findings[dataset.name] = job.sources.use(dataset.name).findings();
    }
    for (const std::string& name : job.used_sources) {
      const std::optional<std::string> path = job.sources.use(name).rejects_file();
      if (!path) continue;
      ledger.rejects[name] = ledger.of_rejects(*path, *job.context);
      job_spec.rejects_staging[name] = ledger.rejects[name].files->staging();
    }
    commit = std::make_unique<Commit>(*job.context, job.bound.targets.size());
    gathered_records.clear();
    for (const BoundTarget& target : job.bound.targets) {
      const bool is_gathered = job.is_gathered(ledger.written.size());
      ledger.written.push_back(is_gathered ? Ledger::Owner() : ledger.of_target(target, *job.context));
      job_spec.target_staging.push_back(is_gathered ? "" : ledger.written.back().files->staging());
      if (is_gathered) target.target->open(*commit);
    }
    commit->check();
    job_spec.has_inferred_from_all = job.sources.has_inferred_from_all();
    job_spec.surveys = job.sources.surveys;
    job_spec.fingerprint = job.fingerprint();
  }

  JobSpec job_spec;
  DividedJob job;
  Ledger ledger;
  std::unique_ptr<Commit> commit;
  std::map<std::size_t, std::uint64_t> gathered_records;  // by target
};

Driver::Driver(const Mapping& mapping, const Keeping& keeping, const Settings& settings, std::size_t least, bool exact)
    : state_(std::make_unique<State>(mapping, keeping, settings)) {
  DividedJob& job = state_->job;
  state_->bind();
  job.context->cancel = nullptr;
  if (job.bound.targets.empty() && job.kept.empty()) throw no_targets_error();
  std::uint64_t bytes = 0;
  for (const std::string& name : job.used_sources) bytes += job.sources.use(name).total_bytes();
  const std::size_t wave = std::max<std::size_t>(least, 1);
  state_->job_spec.partitions = wave * (exact ? 1 : 1 + (bytes / kStoredBytesInPartition / wave));
}

Driver::~Driver() = default;

Outline Driver::outline() const {
  DividedJob& job = state_->job;
  Outline outline{.partitions = state_->job_spec.partitions, .kept = job.kept};
  for (const std::string& name : job.used_sources) {
    const auto is_table = [&](const EndpointSyntax& source) {
      return source.dataset.value == name && is_database_address(source.paths.front().value);
    };
    outline.sources.push_back({name, job.is_outside(name), job.sources.use(name).total_bytes(),
                               std::ranges::any_of(job.syntax.sources, is_table)});
  }
  for (std::size_t i = 0; i < job.stages.size(); ++i) {
    Outline::Stage stage{job.kind_of(i), job.stages[i].output, job.stages[i].inputs};
    if (stage.kind == Outline::Kind::shuffle && !job.has_keys(i)) stage.kind = Outline::Kind::table;
    for (const KeyedInput& keyed : job.lookups_of(i)) {
      stage.lookups.push_back({keyed.input, keyed.link_field.has_value(), keyed.needs});
    }
    outline.stages.push_back(std::move(stage));
  }
  std::ranges::copy(job.numbered | std::views::keys, std::back_inserter(outline.numbered));
  outline.written = job.bound.written();
  for (std::size_t i = 0; i < outline.written.size(); ++i) {
    if (job.is_gathered(i)) outline.gathered.push_back(i);
  }
  outline.is_repeatable = !job.is_volatile;
  return outline;
}

std::string Driver::job_spec() const { return to_wire(state_->job_spec); }

MemoryTable Driver::empty_table(const std::string& dataset) const {
  std::optional<MemoryTable> empty;
  make_keeping_target(dataset, state_->job.types.at(dataset), [&](MemoryTable table) {
    empty = std::move(table);
  })->finish();
  return *empty;
}

bool Driver::take_reports(const std::vector<std::string>& reports, const std::atomic<bool>* cancel) {
  Context& context = *state_->job.context;
  context.cancel = cancel;
  const std::unique_ptr<Context, void (*)(Context*)> until_return(&context, [](Context* of) { of->cancel = nullptr; });
  for (const std::string& bytes : reports) {
    auto report = from_wire<Report>(bytes);
    if (report.has_wrong_guess || report.error) {
      const MemoryScope scope(context.memory);
      recover_from(report.error ? std::make_exception_ptr(Error(report.error->first, report.error->second))
                                : std::make_exception_ptr(WrongGuess()),
                   state_->job.sources);
      state_->bind();
      return false;
    }
    for (auto& [diagnostic, count, ordinal] : report.warnings) context.warn(std::move(diagnostic), count, ordinal);
    state_->ledger.add(std::move(report));
  }
  return true;
}

std::string Driver::totals(const std::string& dataset) const {
  return to_wire(add_up(state_->ledger.all_statistics.at(dataset), state_->job_spec.partitions));
}

std::uint64_t Driver::bytes(const std::string& dataset) const {
  std::uint64_t bytes = 0;
  for (const PartitionStatistics& statistics : state_->ledger.all_statistics.at(dataset) | std::views::values)
    bytes += statistics.bytes;
  return bytes;
}

bool Driver::write(std::size_t target, const Blocks& blocks) {
  DividedJob& job = state_->job;
  const MemoryScope scope(job.context->memory);
  const BoundTarget& bound = job.bound.targets.at(target);
  std::uint64_t& records = state_->gathered_records[target];
  try {
    while (std::optional<std::string_view> unread = blocks()) {
      while (!unread->empty()) {
        const Batch batch = read_block(*unread, job.types.at(bound.taken()));
        bound.target->prepare(batch, std::exchange(records, records + batch.size()))();
      }
    }
  } catch (StartAgain& again) {
    job.context->needs.insert(std::move(again.need));
    state_->bind();
    return false;
  }
  bound.target->finish();
  return true;
}

Summary Driver::publish() {
  DividedJob& job = state_->job;
  Ledger& ledger = state_->ledger;
  Summary summary;
  for (const std::string& name : job.used_sources) {
    const Source& source = job.sources.use(name);
    const SourceCounts& counts = ledger.read[name];
    if (!job.is_outside(name)) source.check_total(counts);
    summary.read.push_back(source.summary(counts));
    summary.read.back().rejects_file = ledger.rejects.contains(name) ? ledger.rejects[name].files->pattern() : "";
  }
  for (const auto& [link, rows] : ledger.unrouted) {
    const KeyedInput keyed = job.lookups_of(link.first).at(link.second);
    if (keyed.link_field) summary.links.push_back({*keyed.link_field, keyed.label, rows});
  }
  const MemoryScope scope(job.context->memory);
  Commit& commit = *state_->commit;
  commit.prepare();
  for (std::size_t i = 0; i < ledger.written.size(); ++i) {
    const BoundTarget& bound = job.bound.targets[i];
    const auto& [files, owner] = ledger.written[i];
    if (!files) {
      summary.written.push_back({bound.dataset, state_->gathered_records.at(i) - bound.target->dropped_records(),
                                 bound.target->files(), bound.target->changes()});
      continue;
    }
    if (files->records(owner) == 0)
      files->add(owner, 0, write_staged(job, i, files->staging(), [] { return std::nullopt; }));
    if (bound.rejects && bound.rejects->is_exceeded_by(files->records(owner))) throw bound.rejects->too_many();
    summary.written.push_back(
        {bound.dataset, files->records(owner), bound.rejects ? std::vector{files->pattern()} : files->add_to(commit)});
  }
  job.bound.part_rejects(summary);
  for (const auto& rejects : ledger.rejects_files | std::views::values) rejects->add_to(commit);
  // Places in the data are found by reading the sources, which a part may replace.
  summary.warnings = job.context->sift_warnings(job.bound.warnings);
  commit.publish();
  summary.seconds = std::chrono::duration<double>(std::chrono::system_clock::now() - job.context->run_start).count();
  return summary;
}

}  // namespace treefold::partitions
