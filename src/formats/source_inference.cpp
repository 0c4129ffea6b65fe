// Settles a source's type: from a sample, from all of the input, or from what another process found.
#include "base/errors.h"
#include "base/limits.h"
#include "base/strings.h"
#include "formats/bad_files.h"
#include "formats/json_cells.h"
#include "formats/source_state.h"
#include "values/inference.h"

namespace treefold {

void Source::State::infer(Extent extent) {
  open->reading.rejects.look_away();
  open->reading.filter = {};
  open->reading.limit.reset();
  if (!inference.type || !inference.is_final)
    inference = typing.infers() ? open->reader->infer(extent) : Inference{.type = typing.schema()};
  type = nullptr;
  try {
    adopt();
  } catch (const Error&) {
    if (inference.is_final) throw;
    return infer(Extent::whole);
  }
  // `types` may name a field that only the sample lacks.
  const bool lacks_cells = !cells && typing.infers() && has_cells(*read_type);
  if ((!missing_fields.empty() || lacks_cells) && !inference.is_final) return infer(Extent::whole);
  if (lacks_cells) {
    type = nullptr;
    cells = infer_cells(read_type, *open->reader, open->reading);
    adopt();
  }
  try {
    infer_date_orders(extent);
  } catch (const WrongGuess&) {
    if (inference.is_final) throw;
    infer(Extent::whole);
  }
}

// Reads the fields in which day and month could swap, in order, until a value has settled each.
void Source::State::infer_date_orders(Extent extent) {
  constexpr std::size_t kMorselBytes = std::size_t{128} << 10;
  constexpr std::size_t kSampleMorsels = 8;
  Reading& reading = open->reading;
  const std::optional<Usage> undecided = reading.dates.undecided_in(*read_type);
  reading.dates.phase = SourceDates::Phase::inferring;
  std::size_t morsels = 0;
  const auto has_seen_enough = [&] {
    return !reading.dates.undecided_in(*read_type) || (extent == Extent::sample && morsels == kSampleMorsels);
  };
  for (std::size_t file = 0; file < reading.files.size() && !has_seen_enough(); ++file) {
    const std::unique_ptr<Scan> scan = open->reader->scan(file, read_type, *undecided);
    for (Scan::Morsel morsel; !has_seen_enough() && (morsel = scan->next(kMorselBytes)); ++morsels) {
      reading.context.check_cancel();
      morsel();
    }
  }
  const bool gave_up = has_seen_enough() && reading.dates.undecided_in(*read_type);
  reading.dates.phase = gave_up ? SourceDates::Phase::guessed : SourceDates::Phase::final;
}

void Source::State::adopt() {
  const TypePtr& found = inference.type;
  if (found->fields.size() > kMaxColumns) {
    throw data_error("too-many-columns",
                     fmt::format("{} has {}, and the limit is {}", open->reading.source,
                                 counted(found->fields.size(), "column"), fmt::group_digits(kMaxColumns)),
                     open->reading.span);
  }
  read_type = typing.read_type(inference);
  if (!typing.schema()) read_type = open->reading.dates.watch(read_type, *found);
  TypePtr dataset = typing.dataset_type(cells ? with_inferred_cells(read_type, cells) : read_type, partition_fields(),
                                        missing_fields);
  if (file_column) {
    std::vector<Field> fields = dataset->fields;
    if (std::ranges::count(fields, file_column->value, &Field::name) != 0)
      throw taken_column_error(open->reading, "file_column");
    fields.push_back({file_column->value, plain_type(Kind::string)});
    dataset = with_fields(*dataset, std::move(fields));
  }
  reads_whole_type = !cells && same_type(*read_type, *dataset);
  type = std::move(dataset);
}

// Those that the records do not have already.
std::vector<Field> Source::State::partition_fields() const {
  if (partitions.type()->fields.empty() || typing.ignores_unknown_fields()) return {};
  std::vector<Field> fields = typing.stated(partitions.type())->fields;
  std::erase_if(fields, [&](const Field& field) {
    return read_type->find_field(field.name) || (file_column && file_column->value == field.name);
  });
  return fields;
}

const TypePtr& Source::type() {
  State& state = *state_;
  try {
    if (!state.type) state.infer(Extent::sample);
  } catch (const Error& error) {
    if (error.fault() != Fault::data || !state.may_have_bad_files() ||
        !state.set_aside_bad_files(find_bad_files(state.spec, state.found_paths, state.context)))
      throw;
    return type();
  }
  return state.type;
}

bool Source::is_final() const {
  return !state_->may_have_bad_files() && (!state_->typing.infers() || state_->is_final());
}

bool Source::is_unstable() const { return !is_final() && state_->inference.is_unstable; }

void Source::infer_from_all() {
  State& state = *state_;
  if (state.may_have_bad_files())
    state.set_aside_bad_files(find_bad_files(state.spec, state.found_paths, state.context));
  if (!is_final() || !state.type) state.infer(Extent::whole);
}

void Source::read_as_written(std::vector<std::string> path) {
  state_->typing.read_as_written(std::move(path));
  state_->adopt();
}

SourceFindings Source::findings() const {
  const SourceDates& dates = state_->open->reading.dates;
  return {state_->inference.type,
          state_->inference.is_final,
          state_->typing.infers() ? state_->open->reader->memo() : std::nullopt,
          dates.phase,
          dates.orders(),
          state_->bad_files,
          state_->cells};
}

void Source::recall(const SourceFindings& findings) {
  State& state = *state_;
  if (findings.bad_files) state.set_aside_bad_files(*findings.bad_files);
  if (!state.typing.infers()) {
    state.inference = {.type = state.typing.schema()};
  } else if (findings.memo) {
    state.inference = {findings.type, findings.is_type_final};
    state.open->reader->recall(*findings.memo, state.inference);
  } else {
    state.inference = state.open->reader->infer(findings.is_type_final ? Extent::whole : Extent::sample);
  }
  state.cells = findings.cells;
  state.adopt();
  state.open->reading.dates.recall(findings.date_orders);
  state.open->reading.dates.phase = findings.date_phase;
}

}  // namespace treefold
