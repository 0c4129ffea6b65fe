// A place that a dataset is written to, whatever its format.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/yaml.h"
#include "storage/commit.h"
#include "values/batch.h"

namespace treefold {

struct TargetSpec {
  std::string dataset;
  Text path;     // a file or "-", ready to open
  Yaml options;  // a map without `path`, or nothing
};

class Target {
 public:
  // Checks the options against the type of the records, and writes nothing. `context` must outlive the target.
  Target(TargetSpec spec, TypePtr records, Context& context);
  Target(const Target&) = delete;
  Target& operator=(const Target&) = delete;
  ~Target();

  // Whether what is written is seen at once and cannot be taken back, as on standard output.
  [[nodiscard]] bool is_stream() const;

  // The files appear when `commit`, which must outlive the target's writing, is published.
  void open(Commit& commit);
  // Encodes on any thread. What it gives must be run one at a time, in the order of the batches. A batch may be empty.
  [[nodiscard]] std::function<void()> prepare(const Batch& batch);
  void finish();

  // Before `open` those that would be written, and after `finish` those that were.
  [[nodiscard]] std::vector<std::string> files() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace treefold
