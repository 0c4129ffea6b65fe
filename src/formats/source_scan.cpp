// Reads a source's files in turn, and adds to their records what the folders and names say.
#include "base/errors.h"
#include "formats/conform.h"
#include "formats/json_cells.h"
#include "formats/source_state.h"
#include "formats/typed/conversion.h"
#include "values/builder.h"
#include "values/gather.h"
#include "values/inference.h"

namespace treefold {
namespace {

// `values` with the one value of `filler` in place of those that are absent.
Column fill_absent(const Column& values, const Column& filler) {
  Rows rows = row_range(0, values.size);
  for (Row& row : rows) row = values.state(row) == State::absent ? static_cast<Row>(values.size) : row;
  return gather(concatenate({values, filler}), rows);
}

}  // namespace

// One file after the other.
class Source::State::AllFiles final : public Scan {
 public:
  AllFiles(State& source, const Usage& usage, std::vector<FileShare> shares)
      : source_(source), usage_(usage), shares_(std::move(shares)) {}

  Morsel next(std::size_t bytes) override {
    source_.open->reading.context.check_cancel();
    Rejects& rejects = source_.open->reading.rejects;
    const std::size_t number = rejects.begin_morsel();
    for (; share_ < shares_.size(); ++share_, scan_.reset()) {
      const std::size_t file = shares_[share_].file;
      Morsel morsel = verified(source_, file, [&] {
        const auto open = [this, file] { return source_.open->reader->scan(file, source_.read_type, usage_); };
        if (!scan_) {
          file_values_ = std::make_shared<const std::vector<FileValue>>(source_.file_values(file));
          if (is_ruled_out()) return Morsel();
          scan_ = scan_share(shares_[share_], open, source_.open->reading);
        }
        return scan_->next(bytes);
      });
      if (!morsel) continue;
      return [&source = source_, &usage = usage_, &rejects, number, file, values = file_values_,
              morsel = std::move(morsel)] {
        Batch batch = verified(source, file, morsel);
        rejects.end_morsel(number);
        source.records += batch.size();
        source.complete(batch, *values, usage);
        return batch;
      };
    }
    rejects.end_morsel(number);
    source_.was_read_to_end = source_.scans_all;
    return nullptr;
  }

 private:
  // By the folders that the present file is in, or by its name.
  bool is_ruled_out() {
    const auto value_of = [&](std::size_t field) -> std::optional<Column> {
      const auto found = std::ranges::find(*file_values_, field, &FileValue::field);
      return found == file_values_->end() || found->fills_absent ? std::nullopt : std::optional(found->value);
    };
    if (may_hold(source_.open->reading.filter, value_of)) return false;
    source_.skipped_files += shares_[share_].index == 0 ? 1 : 0;
    return true;
  }

  // Once the whole input has been looked at, only a change to it can prove the type wrong.
  template <class Step>
  static std::invoke_result_t<Step> verified(const State& source, std::size_t file, const Step& step) {
    try {
      return step();
    } catch (const WrongGuess&) {
      if (!source.is_final()) throw;
      throw resource_error("input-changed",
                           fmt::format("{} changed while it was read", source.open->reading.files[file].name()));
    }
  }

  State& source_;
  const Usage& usage_;
  std::vector<FileShare> shares_;
  std::size_t share_ = 0;
  std::unique_ptr<Scan> scan_;
  std::shared_ptr<const std::vector<FileValue>> file_values_;
};

std::vector<Source::State::FileValue> Source::State::file_values(std::size_t file) const {
  std::vector<FileValue> values;
  const std::size_t fields = type->fields.size() - (file_column ? 1 : 0);
  if (file_column)
    values.push_back(
        {fields, single_value(plain_type(Kind::string), files.paths[file].substr(files.shared_folder.size()))});
  for (std::size_t key = 0; key < partitions.type()->fields.size(); ++key) {
    const std::string& name = partitions.type()->fields[key].name;
    const std::size_t field = type->find_field(name).value_or(fields);
    if (field >= fields || !partitions.has_value(file, key)) continue;
    const std::optional<bool> is_in_file = read_type->find_field(name) ? open->reader->has_column(file, name) : false;
    if (is_in_file.value_or(false)) continue;
    values.push_back({field, partitions.value(file, key, type->fields[field].type, open->reading), !is_in_file});
  }
  return values;
}

void Source::State::complete(Batch& batch, std::span<const FileValue> values, const Usage& usage) const {
  Column& records = batch.records;
  try {
    if (cells) records = parse_cells(std::move(records), type);
  } catch (const BadValue& bad) {
    throw data_error("bad-value", fmt::format("in {}, {}", bad.path, bad.message), open->reading.span)
        .with_place(context.place_of(ordinal_at(batch.ordinals, bad.row)))
        .with_hint(bad.hint);
  }
  if (!reads_whole_type) {
    records = as_dataset(std::move(records), type);
    drop_unused(records, usage);
  }
  for (const auto& [field, value, fills_absent] : values) {
    Column& column = records.children[field];
    if (column.is_read()) column = fills_absent ? fill_absent(column, value) : repeat(value, records.size);
  }
}

std::unique_ptr<Scan> Source::scan(ScanRequest request) {
  std::vector<FileShare> shares(state_->files.paths.size());
  for (std::size_t file = 0; file < shares.size(); ++file) shares[file].file = file;
  const std::optional<std::uint64_t> limit = request.limit;
  std::unique_ptr<Scan> all = scan(std::move(request), std::move(shares));
  state_->open->reading.is_shared = false;
  if (state_->may_skip()) state_->open->reading.limit = limit;
  state_->scans_all = true;
  return all;
}

std::unique_ptr<Scan> Source::scan(ScanRequest request, std::vector<FileShare> shares) {
  type();
  state_->scans_all = false;
  state_->records = 0;
  state_->was_read_to_end = false;
  state_->skipped_files = 0;
  Reading& reading = state_->open->reading;
  reading.rejects.begin_scan();
  reading.title_rows = 0;
  reading.empty_rows = 0;
  reading.footer_rows = 0;
  reading.skipped_records = 0;
  reading.filter = state_->may_skip() ? std::move(request.filter) : Predicate();
  reading.limit.reset();
  reading.takes_packed_structs =
      request.takes_packed_structs && state_->reads_whole_type && state_->partitions.type()->fields.empty();
  reading.is_shared = true;
  // Which records are rejected must not depend on the fields that are used.
  const bool checks_all = reading.rejects.are_allowed() &&
                          (reading.options.find("schema") != nullptr || reading.options.find("types") != nullptr);
  state_->columns = std::move(request.columns);
  return std::make_unique<State::AllFiles>(*state_, checks_all || state_->cells ? Usage::everything() : state_->columns,
                                           std::move(shares));
}

Batch Source::conform(const Batch& batch) const {
  try {
    check_convertible(*batch.records.type, *state_->read_type);
  } catch (const BadValue& bad) {
    throw data_error("bad-value", bad.message, state_->open->reading.span).with_hint(bad.hint);
  }
  Batch conformed = treefold::conform(batch, state_->read_type, state_->open->reading);
  state_->complete(conformed, {}, Usage::everything());
  return conformed;
}

}  // namespace treefold
