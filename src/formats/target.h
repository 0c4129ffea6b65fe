// A place that a dataset is written to, whatever its format.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/yaml.h"
#include "formats/partitioning.h"
#include "storage/commit.h"
#include "values/batch.h"

namespace treefold {

// Of a table of an `unnest` step, all of whose tables go to one database.
struct LinkedPlace {
  std::string parent;                 // that table's name there; empty for the first
  bool has_numbers = true;            // for keys
  bool is_tree = false;               // a row's parent may be in the table itself
  std::vector<std::string> mixtures;  // the columns that hold JSON text, since today's values have several types
};

struct TargetSpec {
  std::string dataset;
  Text path;     // a file, a database or "-", ready to open
  Yaml options;  // a map without `path`, or nothing
  Partitioning partitioning;
  std::optional<LinkedPlace> linked;
};

class Target : public Interface {
 public:
  // Whether what is written is seen at once and cannot be taken back, as on standard output.
  [[nodiscard]] virtual bool is_stream() const = 0;
  // Whether it is a pipe whose reader has gone, so that its records are dropped.
  [[nodiscard]] virtual bool drops_records() const { return false; }
  // Whether `prepare` needs its `first_record`.
  [[nodiscard]] virtual bool counts_records() const { return false; }

  // If it does: called in the order of the batches, it gives the `first_record` of one that has `earlier` before it.
  [[nodiscard]] virtual std::uint64_t count(const Batch& /*batch*/, std::uint64_t earlier) { return earlier; }
  // Throws for a record of the dataset that its `schema` refuses. From any thread, and without `open`.
  virtual void check(const Batch& /*batch*/) const {}
  // Whether its batches may have them, in place of the dataset's type.
  [[nodiscard]] virtual bool takes_packed_structs() const { return false; }
  // Whether other targets may write to the same file.
  [[nodiscard]] virtual bool shares_its_file() const { return false; }

  // The files appear when `commit` is published. It must outlive the target's writing, and the target its `publish`.
  virtual void open(Commit& commit) = 0;
  // Encodes on any thread. What it gives must be run one at a time, in the order of the batches. A batch may be
  // empty.
  [[nodiscard]] virtual std::function<void()> prepare(const Batch& batch, std::uint64_t first_record) = 0;
  virtual void finish() = 0;
  // After the commit is prepared: the records that the place took, and did not keep.
  [[nodiscard]] virtual std::uint64_t dropped_records() const { return 0; }

  // After the commit is prepared: what it has changed of a table's columns, for the summary.
  [[nodiscard]] virtual std::vector<std::string> changes() const { return {}; }

  // Before `open` those that would be written, and after `finish` those that were.
  [[nodiscard]] virtual std::vector<std::string> files() const = 0;
};

// The field that one of a target's options names. Throws a mapping error.
std::size_t target_field(const Text& name, const Type& records, const std::string& dataset);

// For a target with fixed columns. If it `nests_as_json`, only the maps among the records' own fields are affected.
void warn_of_inlined_maps(const Type& records, bool nests_as_json, const std::string& dataset, const Span& span,
                          Context& context);

// Checks the options against the type of the records, and writes nothing. `context` must outlive the target.
std::unique_ptr<Target> make_target(TargetSpec spec, TypePtr records, Context& context);

}  // namespace treefold
