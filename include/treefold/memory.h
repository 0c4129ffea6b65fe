// Sources and results in memory, through Arrow's C stream interface. Every function here throws `Error`.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "treefold/job.h"

struct ArrowArrayStream;  // https://arrow.apache.org/docs/format/CStreamInterface.html

namespace treefold {

// Arrow record batches. They never change, and copies share them.
class MemoryTable {
 public:
  struct Batches;
  explicit MemoryTable(std::shared_ptr<const Batches> batches) : batches_(std::move(batches)) {}

  // Reads `stream` to its end, checks it, and releases it. The table holds on to the buffers, and copies none.
  static MemoryTable from_arrow(ArrowArrayStream* stream);
  // Fills `stream`, which its reader must release. It may outlive the table.
  void to_arrow(ArrowArrayStream* stream) const;

  [[nodiscard]] std::uint64_t size() const;
  [[nodiscard]] const Batches& batches() const { return *batches_; }

 private:
  std::shared_ptr<const Batches> batches_;
};

// For `Settings::memory_sources`. A source that `Mapping::sources` points here needs no entry in the mapping's text.
struct MemorySources {
  // Gives the table's path, memory://NAME.
  std::string add(const std::string& name, MemoryTable table);

  std::map<std::string, MemoryTable> by_path;
};

struct Keeping {
  // A step with several outputs stands for all of them. The default is the datasets of the targets that are written,
  // or every step if there are none.
  std::optional<std::vector<std::string>> datasets;
  bool writes_targets = true;
};

struct KeptRun {
  Summary summary;
  std::vector<std::pair<std::string, MemoryTable>> datasets;
};

// As `run`, and gives datasets back. They count against the memory limit for as long as they live.
KeptRun run_and_keep(const Mapping& mapping, const Keeping& keeping = {}, const Settings& settings = {});

// Hands one dataset to `receive` in order, a batch at a time, and writes no target. The first table is empty, and
// gives the schema. The run waits for `receive`, and ends with what it throws.
Summary run_as_stream(const Mapping& mapping, const std::string& dataset,
                      const std::function<void(MemoryTable)>& receive, const Settings& settings = {});

}  // namespace treefold
