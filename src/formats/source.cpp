#include "formats/source.h"

#include <numeric>

#include "base/database_address.h"
#include "base/errors.h"
#include "base/memory_address.h"
#include "base/strings.h"
#include "formats/contract.h"
#include "formats/database/tables.h"
#include "formats/format_choice.h"
#include "formats/memory/memory.h"
#include "formats/source_state.h"
#include "storage/encoding.h"
#include "values/inference.h"

namespace treefold {
namespace {

void refuse_to_replace(const SourceFiles& files, const Text& rejects) {
  for (const std::string& path : files.paths) {
    std::error_code missing;
    if (!std::filesystem::equivalent(path, rejects.value, missing)) continue;
    throw mapping_error("bad-option", rejects.span,
                        fmt::format("the rejects would replace {}, which is an input", path))
        .with_hint("give `rejects` a file that the source's path does not match");
  }
}

SourceFiles find_inputs(const SourceSpec& spec, const Context& context) {
  if (std::ranges::any_of(spec.paths, is_database_address, &Text::value)) return find_database_source(spec);
  if (std::ranges::any_of(spec.paths, is_memory_address, &Text::value)) return find_memory_source(spec, context);
  check_option_names(spec.options, Direction::source, "the source " + spec.name);
  return find_source_files(spec);
}

}  // namespace

void SourceCounts::add(const SourceCounts& other) {
  records += other.records;
  rejected += other.rejected;
  title_rows += other.title_rows;
  empty_rows += other.empty_rows;
  footer_rows += other.footer_rows;
  skipped_files += other.skipped_files;
}

Source::State::State(SourceSpec given, Context& run)
    : spec(std::move(given)),
      context(run),
      files(find_inputs(spec, context)),
      found_paths(files.paths),
      typing(spec.options, spec.folder, files.format),
      rules(spec.options, spec.name) {}

void Source::State::open_files() {
  const Format* format = files.format;
  if (format != nullptr && !format->make_reader) {
    throw mapping_error("unknown-format", spec.span, fmt::format("the format {} is only written", format->name))
        .with_hint("on the command line, --to is the output's format");
  }
  open = std::make_shared<OpenFiles>(spec, context);
  Reading& reading = open->reading;
  reading.stated_kinds = [typing = typing](const FieldPath& path) { return typing.kind_at(path); };
  reading.stated_content = [typing = typing](const FieldPath& path) { return typing.content_at(path); };
  reading.contract = typing.contract();
  const auto passes =
      !typing.infers() && format && !format->locates_by_reading ? InputFile::Passes::one : InputFile::Passes::many;
  *locations = {open};
  files.paths.clear();
  for (std::size_t file = 0; file < found_paths.size(); ++file) {
    locations->places.push_back(files.paths.size());
    if (bad_files && bad_files->contains(file)) continue;
    const std::string& path = files.paths.emplace_back(found_paths[file]);
    reading.ordinals.push_back(found_ordinals[file]);
    reading.files.push_back(format == nullptr ? InputFile(path)
                                              : InputFile(file_system_of(path), path,
                                                          choose_compression(reading.options, path), passes, context));
  }
  if (format != nullptr && reading.options.flag("partitions", true))
    partitions = PartitionColumns(files.paths, spec.folder, reading.dates);
  open->reader = format == nullptr     ? files.read_tables(reading)
                 : files.paths.empty() ? make_empty_reader()
                                       : format->make_reader(reading);
}

bool Source::State::set_aside_bad_files(BadFiles found) {
  bad_files = std::move(found);
  if (bad_files->empty()) return false;
  if (rules.is_exceeded_by(bad_files->size())) throw rules.too_many(bad_files->rbegin()->second);
  context.forget_warnings();
  open_files();
  inference = {};
  cells = nullptr;
  type = nullptr;
  return true;
}

Source::Source(SourceSpec spec, Context& context) {
  spec.options.form = spec.options.form == Yaml::Form::nothing ? Yaml::Form::map : spec.options.form;
  state_ = std::make_unique<State>(std::move(spec), context);
  State& state = *state_;
  if (const Yaml* option = state.spec.options.find("encoding")) check_encoding(option->as_text());
  if (const Yaml* option = state.spec.options.find("file_column")) state.file_column = option->as_text();
  if (state.rules.path) refuse_to_replace(state.files, *state.rules.path);
  for (const std::string& path : state.found_paths) {
    if (state.rules.takes_files && file_system_of(path).kind_of(path) == FileKind::stream) {
      throw mapping_error("bad-option", state.spec.options.find("bad_files")->span(),
                          "`bad_files` needs files, and not a pipe");
    }
    state.found_ordinals.push_back(
        context.add_file([at = state.locations, file = state.found_ordinals.size()](std::uint64_t position) {
          return at->open->reader->locate(at->places[file], position);
        }));
  }
  state.open_files();
}

Source::~Source() = default;

bool Source::has_contract() const { return state_->typing.contract() != nullptr; }

void Source::refuse_as_rejects(const Text& path) const { refuse_to_replace(state_->files, path); }

std::size_t Source::bad_files() const { return state_->bad_files ? state_->bad_files->size() : 0; }

const std::vector<std::string>& Source::changed_files() const { return state_->files.changed; }

std::optional<std::string> Source::file_without(const std::string& column) const {
  const std::vector<std::string>& paths = state_->files.paths;
  for (std::size_t file = 0; paths.size() > 1 && state_->read_type->find_field(column) && file < paths.size(); ++file) {
    if (!state_->open->reader->has_column(file, column).value_or(true)) return paths[file];
  }
  return std::nullopt;
}

std::vector<Diagnostic> Source::warnings() const {
  std::vector<Diagnostic> warnings = state_->files.warnings;
  std::ranges::copy(state_->open->reading.warnings, std::back_inserter(warnings));
  std::ranges::copy(state_->open->reading.dates.warnings(), std::back_inserter(warnings));
  if (const auto& contract = state_->typing.contract(); contract && contract->warning)
    warnings.push_back(*contract->warning);
  if (!state_->type) return warnings;
  for (const auto& [path, diagnostic, holds_for_numbers] : state_->inference.warnings) {
    const Type* inferred = type_at(*state_->inference.type, path);
    const Type* given = type_at(*state_->type, path);
    const bool is_inferred = given != nullptr && (given == inferred || given->number.get() == inferred);
    if (path.empty() || is_inferred || (holds_for_numbers && given != nullptr && given->is_number())) {
      warnings.push_back(diagnostic);
    }
  }
  if (state_->files.paths.empty()) return warnings;
  warnings.insert(warnings.end(), state_->missing_fields.begin(), state_->missing_fields.end());
  return warnings;
}

std::optional<std::string> Source::rejects_file() const {
  const std::optional<Text>& path = state_->open->reading.rejects.path();
  return path ? std::optional(path->value) : std::nullopt;
}

void Source::open_rejects(Commit& commit, const std::optional<std::string>& in_its_place, bool lists_bad_files) {
  type();
  const std::optional<std::string> path = rejects_file();
  if (!path) return;
  RejectsOutput output = open_rejects_file(commit, in_its_place.value_or(*path), state_->context);
  for (auto [file, why] : lists_bad_files ? state_->bad_files.value_or(BadFiles()) : BadFiles()) {
    why.code = "bad-file";
    output(reject_line(why));
  }
  state_->open->reading.rejects.open(std::move(output));
}

void Source::finish() {
  state_->open->reading.rejects.finish();
  if (state_->was_read_to_end) check_total(counts());
}

void Source::check_total(const SourceCounts& total) const {
  const Reading& reading = state_->open->reading;
  reading.rejects.check_total(total.rejected + bad_files());
  const Yaml* split = reading.options.find("split");
  if (split == nullptr || total.records != 0 || total.skipped_files != 0 || reading.files.empty()) return;
  reading.context.warn(warning("no-match", split->span(),
                               fmt::format("the split path {} matches nothing", excerpt(split->as_text().value)),
                               "`treefold schema FILE` shows the structure; letter case counts"));
}

std::vector<std::uint64_t> Source::file_bytes() const {
  std::vector<std::uint64_t> bytes;
  for (const InputFile& file : state_->open->reading.files) bytes.push_back(file.stored_bytes());
  return bytes;
}

SourceCounts Source::counts() const {
  const Reading& reading = state_->open->reading;
  const std::uint64_t rejected = reading.rejects.count();
  return {state_->records + rejected + reading.skipped_records,
          rejected,
          reading.title_rows,
          reading.empty_rows,
          reading.footer_rows,
          state_->skipped_files};
}

Summary::Read Source::summary(const SourceCounts& counts) const {
  std::vector<std::string> rejected_files;
  for (const auto& [file, why] : state_->bad_files.value_or(BadFiles()))
    rejected_files.push_back(state_->found_paths[file]);
  return {.source = state_->open->reading.source,
          .records = counts.records,
          .title_rows = counts.title_rows,
          .empty_rows = counts.empty_rows,
          .files = files(),
          .rejected = counts.rejected,
          .rejects_file = rejects_file().value_or(""),
          .footer_rows = counts.footer_rows,
          .own_files = state_->files.own_files,
          .skipped_files = counts.skipped_files,
          .known_files = state_->files.known_files,
          .rejected_files = std::move(rejected_files)};
}

std::vector<std::string> Source::files() const { return state_->files.paths; }

std::uint64_t Source::total_bytes() const {
  const std::vector<std::uint64_t> bytes = file_bytes();
  return std::reduce(bytes.begin(), bytes.end());
}

}  // namespace treefold
