// Each file is a part with a writer of its own. A part that lies within one batch is written whole by the thread that
// has the batch. Only the parts that span batches stay open, until a record of a later one has its turn.
#include "formats/file_target.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <mutex>
#include <ranges>

#include "base/errors.h"
#include "base/reject_rules.h"
#include "base/strings.h"
#include "formats/format_choice.h"
#include "formats/target_path.h"
#include "formats/target_records.h"
#include "formats/text/text_output.h"
#include "values/gather.h"

namespace treefold {
namespace {

std::optional<std::uint64_t> split_rows_of(const Yaml& options) {
  const Yaml* option = options.find("split_rows");
  if (option == nullptr) return std::nullopt;
  if (option->as_count() == 0) {
    throw mapping_error("bad-option", option->span(), "`split_rows` must be at least 1")
        .with_hint("for a single file, leave it out");
  }
  return option->as_count();
}

FileKind kind_of(const std::string& path) { return file_system_of(path).kind_of(path); }

class FileTarget final : public Target {
 public:
  FileTarget(const Format& format, TargetSpec spec, Writing writing)
      : format_(&format),
        spec_(std::move(spec)),
        writing_(std::move(writing)),
        split_rows_(split_rows_of(writing_.options)),
        path_(path_for(split_rows_.has_value())),
        storage_(format.is_text ? writing_.options : Yaml(), spec_.path.value),
        is_stream_(kind_of(TargetPath(spec_.path.value, writing_.context.run_start, false).pattern()) ==
                   FileKind::stream),
        appends_(writing_.options.flag("append") && !is_stream_),
        creates_parents_(writing_.options.flag("create_parents", true)),
        records_(format, spec_.partitioning, writing_) {
    check_options_agree();
    model_ = format.make_writer(writing_);
    if (!format.inlines_maps) {
      warn_of_inlined_maps(*writing_.type, format.is_flat, writing_.dataset, writing_.span, writing_.context);
    }
  }

  [[nodiscard]] bool is_stream() const override { return is_stream_; }
  [[nodiscard]] bool drops_records() const override { return is_stream_ && commit_->is_closed_pipe(path_.of_part(0)); }
  [[nodiscard]] bool counts_records() const override { return has_parts() || format_->has_sheets; }
  [[nodiscard]] bool shares_its_file() const override { return format_->has_sheets && !has_parts(); }
  [[nodiscard]] bool takes_packed_structs() const override {
    return records_.are_unchanged() && model_->takes_packed_structs();
  }
  void check(const Batch& batch) const override { model_->check_records(records_.of(batch)); }

  // Within their partition.
  std::uint64_t count(const Batch& batch, std::uint64_t earlier) override {
    if (batch.size() == 0) return 0;
    const std::uint64_t first = key_at(batch, 0) == counted_key_ ? earlier - counted_key_start_ : 0;
    const std::string_view last = key_at(batch, batch.size() - 1);
    if (last == counted_key_) return first;
    std::size_t start = batch.size() - 1;
    while (start > 0 && key_at(batch, start - 1) == last) --start;
    counted_key_ = last;
    counted_key_start_ = earlier + start;
    return first;
  }

  void open(Commit& commit) override {
    commit_ = &commit;
    const std::string pattern = path_.pattern();
    check_folder(is_partitioned() ? pattern.substr(0, pattern.find("${")) : path_.of_part(0));
    if (is_partitioned()) return;
    const std::string first = path_.of_part(0);
    if (appends_ && kind_of(first) == FileKind::regular)
      std::ignore = seam_to(file_system_of(first).open_file(first), first);
    if (!writing_.options.flag("skip_empty")) open_part({});
  }

  std::function<void()> prepare(const Batch& batch, std::uint64_t first_record) override {
    if (batch.size() == 0) return [] {};
    has_records_ = true;
    const Batch records = records_.of(batch);
    if (!has_parts()) return open_part({}).writer->prepare_at(records, first_record);

    const std::uint64_t most_rows = split_rows_.value_or(std::numeric_limits<std::uint64_t>::max());
    std::vector<std::function<void()>> steps;
    for (std::size_t begin = 0, end = 0; begin < batch.size(); begin = end) {
      const PartName name{std::string(key_at(batch, begin)), first_record / most_rows};
      const std::uint64_t room = most_rows - (first_record % most_rows);
      const std::size_t most_end = begin + std::min<std::uint64_t>(room, batch.size() - begin);
      for (end = is_partitioned() ? begin : most_end; end < most_end && key_at(batch, end) == name.first;) ++end;
      std::function<void()> write = open_part(name, ordinal_at(batch.ordinals, begin))
                                        .writer->prepare_at(slice(records, begin, end), most_rows - room);
      if (room == most_rows && (end < batch.size() || end - begin == room)) {
        writing_.context.check_cancel();
        write();
        close_part(name);
      } else {
        steps.emplace_back([this, name, write = std::move(write)] {
          if (const auto earlier = std::exchange(part_in_turn_, name); earlier && earlier != name) close_part(*earlier);
          write();
        });
      }
      first_record = end < batch.size() && key_at(batch, end) == name.first ? first_record + end - begin : 0;
    }
    return [steps = std::move(steps)] {
      for (const auto& step : steps) step();
    };
  }

  void finish() override {
    while (!open_parts_.empty()) close_part(PartName(open_parts_.begin()->first));
    if (appends_) return;
    if (is_partitioned()) {
      for (const auto& [key, parts] : part_counts_) remove_older_parts(key, parts);
      return;
    }
    const std::uint64_t parts = part_counts_[""];
    if (const std::string next = path_.of_part(parts);
        (split_rows_ || parts == 0) && kind_of(next) == FileKind::regular) {
      writing_.context.warn(warning("older-file", writing_.span,
                                    fmt::format("{} is older than this run, which writes {} of {}", next,
                                                counted(parts, "file"), writing_.dataset),
                                    "remove older files, or put ${date} and ${time} in the path"));
    }
  }

  [[nodiscard]] std::vector<std::string> files() const override {
    if (commit_ == nullptr) return {path_.pattern()};
    std::vector<std::string> paths;
    for (const auto& [key, parts] : part_counts_) {
      for (std::uint64_t part = 0; part < parts; ++part) paths.push_back(path_.of_part(part, 1, key));
    }
    return paths;
  }

 private:
  using PartName = std::pair<std::string, std::uint64_t>;  // the key of its partition, and its number there

  struct Part {
    std::unique_ptr<OutputStream> stored;  // null where the text is stored when it is joined
    OutputStream* output = nullptr;        // null for a sheet
    std::unique_ptr<Writer> writer;
  };

  [[nodiscard]] bool is_partitioned() const { return !spec_.partitioning.empty(); }
  [[nodiscard]] bool has_parts() const { return split_rows_ || is_partitioned(); }
  [[nodiscard]] std::string_view key_at(const Batch& batch, std::size_t row) const {
    return is_partitioned() ? batch.records.children.back().text(row) : std::string_view();
  }
  [[nodiscard]] TargetPath path_for(bool is_split) const {
    return {spec_.path.value, writing_.context.run_start, is_split, spec_.partitioning.names};
  }

  void check_options_agree() {
    const auto refusal = [&](std::string_view option, std::string_view complaint) {
      return mapping_error("bad-option", writing_.options.find(option)->span(),
                           fmt::format("`{}` {}", option, complaint));
    };
    if (is_stream_ && has_parts())
      throw refusal(split_rows_ ? "split_rows" : "partition_by", "writes several files, so it needs a file's path");
    if (split_rows_ && appends_) {
      throw refusal("split_rows", "cannot go with `append`, which would overfill its files")
          .with_hint("to keep each run's files apart, put ${date} and ${time} in the path");
    }
    if (format_->has_sheets && extensions_of(spec_.path.value).format == ".xlsm")
      throw mapping_error("unknown-format", writing_.span, "a workbook is written without macros")
          .with_hint("name it .xlsx");
    writing_.were_checked = RejectRules(writing_.options, writing_.dataset).takes_records;
    if (writing_.were_checked && !writing_.contract) {
      throw refusal("on_error", "of a target rejects what its `schema` refuses, and it has none")
          .with_hint("for other faults, put `on_error` on the source or on a step");
    }
  }

  void check_folder(const std::string& file) const {
    if (creates_parents_) return;
    const std::string folder = std::filesystem::path(file).parent_path();
    if (folder.empty() || kind_of(folder) != FileKind::missing) return;
    throw resource_error("file", fmt::format("cannot write {}: there is no folder {}", file, folder))
        .with_hint("make it, or leave out `create_parents: false`");
  }

  void check_partition(const std::string& path, Ordinal first) const {
    constexpr std::size_t kLongestName = 255;
    for (const std::string& name : split(path, '/')) {
      if (name.size() <= kLongestName) continue;
      throw data_error("bad-value", fmt::format("the name {} has more than {} bytes", excerpt(name), kLongestName),
                       writing_.options.find("partition_by")->span())
          .with_place(writing_.context.place_of(first))
          .with_hint("name the file by a shorter value, or by SUBSTR or MD5 of this one");
    }
    if (!writing_.context.is_one_of_many_runs || appends_ || path_.has_named_files() ||
        kind_of(path) != FileKind::regular)
      return;
    writing_.context.warn(
        warning("replaces-earlier", writing_.span,
                fmt::format("the new records of {} replace an earlier run's in their partition", writing_.dataset),
                "to keep both, put ${date} and ${time} in the file's name"),
        0, first);
  }

  // Parts count from 0, so the last goes first.
  void remove_older_parts(const std::string& key, std::uint64_t parts) const {
    // There, A_1.xml may be the file of another key.
    if (path_.has_named_files() && !split_rows_) return;
    std::vector<std::string> older;
    const auto is_older = [&](std::string path) {
      if (kind_of(path) != FileKind::regular) return false;
      older.push_back(std::move(path));
      return true;
    };
    if (split_rows_ && !path_.has_named_files()) is_older(whole_path_.of_part(0, 1, key));
    for (std::uint64_t part = split_rows_ ? parts : 0; is_older(split_path_.of_part(part, 1, key));) ++part;
    for (const std::string& path : std::views::reverse(older)) commit_->remove(path);
  }

  [[nodiscard]] Seam seam_to(const std::shared_ptr<const RandomInput>& old, const std::string& path) const {
    try {
      return storage_.find_seam(old, *model_, path);
    } catch (const BadValue& bad) {
      throw mapping_error("cannot-append", writing_.span, fmt::format("cannot append to {}: {}", path, bad.message))
          .with_hint(bad.hint);
    }
  }

  [[nodiscard]] Joiner joiner(const std::string& path) const {
    return [this, path](const auto& old, const auto& added, OutputStream& joined) {
      const Seam seam = seam_to(old, path);
      const bool adds_nothing = !has_records_ && seam.kept != 0;
      storage_.join(old, adds_nothing ? Seam{.skipped = Seam::kAll} : seam, added, joined, path);
    };
  }

  Part& open_part(const PartName& name, Ordinal first = kNoOrdinal) {
    const std::scoped_lock lock(mutex_);
    if (const auto found = open_parts_.find(name); found != open_parts_.end()) return found->second;
    const std::string path = path_.of_part(name.second, 1, name.first);
    is_partitioned() ? check_partition(path, first) : check_folder(path);
    Part part{.writer = format_->make_writer(writing_)};
    if (shares_its_file()) {
      part.writer->begin_sheet(*commit_, path);
    } else if (appends_) {
      part.output = &commit_->extend(file_system_of(path), path, joiner(path));
    } else {
      part.stored = storage_.store(commit_->create(file_system_of(path), path), path);
      part.output = part.stored.get();
    }
    if (part.output != nullptr) part.writer->begin(*part.output);
    std::uint64_t& parts = part_counts_[name.first];
    parts = std::max(parts, name.second + 1);
    return open_parts_[name] = std::move(part);
  }

  void close_part(const PartName& name) {
    std::unique_lock lock(mutex_);
    const Part part = std::move(open_parts_.extract(name).mapped());
    lock.unlock();
    part.writer->finish();
    if (part.output != nullptr) part.output->close();
  }

  const Format* format_;
  TargetSpec spec_;
  Writing writing_;
  std::optional<std::uint64_t> split_rows_;
  TargetPath path_;
  TargetPath whole_path_ = path_for(false);
  TargetPath split_path_ = path_for(true);
  TextStorage storage_;
  bool is_stream_;
  bool appends_;
  bool creates_parents_;
  TargetRecords records_;
  std::unique_ptr<Writer> model_;  // checks the options and older files, and writes nothing

  Commit* commit_ = nullptr;
  std::atomic<bool> has_records_ = false;
  std::string counted_key_;
  std::uint64_t counted_key_start_ = 0;
  std::optional<PartName> part_in_turn_;
  std::mutex mutex_;
  std::map<PartName, Part> open_parts_;
  std::map<std::string, std::uint64_t> part_counts_;  // by key
};

}  // namespace

std::unique_ptr<Target> make_file_target(TargetSpec spec, TypePtr records, Context& context) {
  const std::string owner = "the target " + spec.dataset;
  check_option_names(spec.options, Direction::target, owner);
  const Format& format = choose_format(spec.options, spec.path.value, spec.path.span, "ndjson");
  check_options(spec.options, format, Direction::target, owner);
  spec.options.form = Yaml::Form::map;
  Writing writing{context, spec.dataset, spec.path.span, spec.options, std::move(records)};
  return std::make_unique<FileTarget>(format, std::move(spec), std::move(writing));
}

}  // namespace treefold
