// What a file format implements. A new format is a folder beside this file, and one line in format.cpp.
//
// Source and Target do all that formats share: finding files, `types`, `schema`, `file_column`, `value`, unknown
// options, compression around text, and the commit.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/errors.h"
#include "base/options.h"
#include "base/yaml.h"
#include "formats/rejects.h"
#include "formats/source_dates.h"
#include "formats/stated_types.h"
#include "storage/commit.h"
#include "storage/input_file.h"
#include "values/batch.h"
#include "values/scan_request.h"
#include "values/usage.h"

namespace treefold {

struct Contract;

// What a reader is made from. It outlives the reader and its scans.
struct Reading {
  Context& context;
  std::string source;
  Span span;
  Yaml options;  // a map, whose keys are known to apply to the format
  std::vector<InputFile> files;
  // For each file, the ordinal of its position 0. A record's ordinal is this plus its position.
  std::vector<Ordinal> ordinals;
  // Kind::array, Kind::map or Kind::structure, where `types` or the `schema` says which the value at a path of keys is.
  std::function<std::optional<Kind>(const std::vector<std::string>& path)> stated_kinds;

  std::function<XmlContent(const std::vector<std::string>& path)> stated_content = [](const auto&) {
    return XmlContent{};
  };
  std::shared_ptr<const Contract> contract;  // null without an XSD or a JSON Schema

  std::vector<Diagnostic> warnings;  // that hold for every attempt of the run
  // A scan adds what it skips.
  std::atomic<std::uint64_t> title_rows = 0;
  std::atomic<std::uint64_t> empty_rows = 0;
  std::atomic<std::uint64_t> footer_rows = 0;
  // The present scan may leave out records that cannot pass the filter, and all after the limit. A reader does so only
  // where it would not check them. If it knows how many they are, it adds them to `skipped_records`.
  Predicate filter;
  std::optional<std::uint64_t> limit;
  bool takes_packed_structs = false;  // of the present scan; a reader need not give them
  bool is_shared = false;             // other processes scan other parts, and one of them may ask for a record's place
  std::atomic<std::uint64_t> skipped_records = 0;
  mutable Rejects rejects{options, source};
  mutable SourceDates dates{options};
};

// For an option that adds a column, under a name that the records have already.
Error taken_column_error(const Reading& reading, std::string_view option);

enum class Extent : std::uint8_t { sample, whole };

// What there is to say about a field's inferred type. Stating another type settles it.
struct FieldWarning {
  std::vector<std::string> path;  // empty for a warning about no one field
  Diagnostic diagnostic;
  bool holds_for_numbers = false;  // it is about reading the values as numbers, and so a stated number does not
};

struct Inference {
  TypePtr type;              // of the records of all files: a struct
  bool is_final = true;      // it holds for the whole input
  bool is_unstable = false;  // more input could change it with every value still fitting it
  std::vector<FieldWarning> warnings;
};

// Reads all files of one source.
class Reader : public Interface {
 public:
  // The files' own type. Under a `schema`, it is called only to find the fields that the schema lacks.
  virtual Inference infer(Extent extent) = 0;
  // What `infer` has left in the reader, for one in another process to `recall` in its place. Without it, that one
  // infers by itself.
  [[nodiscard]] virtual std::optional<std::string> memo() const { return std::nullopt; }
  virtual void recall(std::string_view /*memo*/, const Inference& /*inference*/) {}

  // One file's records as `type`: the last inferred type after `types`, or the `schema`. A value that does not fit
  // it throws WrongGuess where the type is `inferred` and not final, and is otherwise a data error. Fields that
  // the file lacks are missing, and fields that `usage` leaves out have no type. `next` reports its share of the
  // file's stored bytes to Context::on_bytes_read, if that is set. A morsel may outlive its scan, but not the reader.
  virtual std::unique_ptr<Scan> scan(std::size_t file, const TypePtr& type, const Usage& usage) = 0;

  // Whether the file has the column, for a format in which a column that it lacks is read as null. Otherwise such a
  // field is absent in each record, and this gives nothing.
  [[nodiscard]] virtual std::optional<bool> has_column(std::size_t /*file*/, std::string_view /*name*/) {
    return std::nullopt;
  }

  // The line or row that a position in the file stands for. From any thread.
  [[nodiscard]] virtual DataPlace locate(std::size_t file, std::uint64_t position) const = 0;
};

// What a writer is made from. It outlives the writer.
struct Writing {
  Context& context;
  std::string dataset;
  Span span;                                 // of the path
  Yaml options;                              // a map, whose keys are known to apply to the format
  TypePtr type;                              // of the records: a struct, unless the format `takes_any_value`
  std::shared_ptr<const Contract> contract;  // that the records have been fitted to, and that the writer validates by
  bool were_checked = false;                 // all records have been through `Writer::check_records`
};

// For the record that came from the ordinal.
Error unwritable_error(const Writing& writing, const BadValue& bad, Ordinal ordinal, std::string code = "bad-value");

// How the text of a file that a writer wrote continues an older one.
struct Seam {
  static constexpr std::uint64_t kAll = ~std::uint64_t{0};

  std::uint64_t kept = kAll;  // bytes at the start of the older text
  std::string glue;
  std::uint64_t skipped = 0;  // bytes at the start of the newer text
};

// Writes one file. Its constructor checks the options against the type.
class Writer : public Interface {
 public:
  // `output` outlives the writing, and is closed by the caller.
  virtual void begin(OutputStream& output) = 0;
  // Encodes on any thread. What it gives is run one at a time, in the order of the batches, and must hold what it
  // needs of the batch. A batch is never empty, and all its columns are read.
  [[nodiscard]] virtual std::function<void()> prepare(const Batch& batch) = 0;
  // For a format that `has_sheets`, in place of `prepare`: it is told how many records the file has before these.
  [[nodiscard]] virtual std::function<void()> prepare_at(const Batch& batch, std::uint64_t /*first_record*/) {
    return prepare(batch);
  }
  virtual void finish() = 0;
  [[nodiscard]] virtual bool takes_packed_structs() const { return false; }

  // In place of `begin`, for a format that `has_sheets`: it writes one of those in the file at `path`.
  virtual void begin_sheet(Commit& /*commit*/, const std::string& /*path*/) {}
  // Holds each record alone to the contract, and throws as `prepare` would. From any thread, and without `begin`.
  virtual void check_records(const Batch& /*batch*/) {}

  // For a format that takes the option `append`. `old` is UTF-8 and not empty, and the newer text has records. Throws
  // BadValue if `old` cannot be continued.
  [[nodiscard]] virtual Seam seam(InputStream& /*old*/) const { return {}; }
};

struct Format {
  std::string name;
  std::vector<std::string> extensions;  // in lower case, with the dot
  std::string media_type = "application/octet-stream";
  // Text takes `encoding`, and `compression` goes around it. Any other format's writer reads `compression` itself.
  bool is_text = false;
  // Beside those that all formats take.
  OptionSpecs source_options;
  OptionSpecs target_options;
  std::function<std::unique_ptr<Reader>(Reading&)> make_reader;
  std::function<std::unique_ptr<Writer>(const Writing&)> make_writer;
  // Its reader's `locate` reads the file again, so that a pipe is always copied.
  bool locates_by_reading = false;
  // Its records are rows of plain cells, so that a dot in a field's name leads nowhere.
  bool is_flat = false;
  // Its writer puts the members of an inlined map where the field would stand.
  bool inlines_maps = false;
  // Its writer takes any value as a record, and not only a struct.
  bool takes_any_value = false;
  // Several targets may share a file.
  bool has_sheets = false;
};

// What several formats have for themselves.
OptionSpecs document_source_options();
OptionSpecs document_target_options();
OptionSpec append_option();

std::span<const Format> formats();

}  // namespace treefold
