// The datasets that wait for later pipelines, and the start of the stages that take them whole.
#pragma once

#include <map>

#include "engine/spill/table.h"
#include "plan/plan.h"

namespace treefold {

class Tables {
 public:
  explicit Tables(Workspace& workspace) : workspace_(&workspace) {}

  // A table is kept until it has been taken once for each call of this.
  void expect_reader(const std::string& dataset) { ++entries_[dataset].readers; }
  [[nodiscard]] bool has_reader(const std::string& dataset) const { return entries_.contains(dataset); }
  void keep(const std::string& dataset, Table table) { entries_.at(dataset).table = std::move(table); }
  Table take(const std::string& dataset);

  // Whether its inputs, but for one that streams, are too large to be in memory at once.
  [[nodiscard]] bool is_heavy(const Stage& stage) const;
  // For a streaming stage that is not heavy.
  std::unique_ptr<Transform> start_transform(const Stage& stage);
  // For any other stage.
  std::unique_ptr<Scan> start_scan(const Stage& stage, Summary& summary);

 private:
  struct Entry {
    Table table;
    std::size_t readers = 0;
  };

  std::vector<Batch> load_inputs(const Stage& stage);

  Workspace* workspace_;
  std::map<std::string, Entry> entries_;
};

// Those that it takes as tables.
std::span<const std::string> whole_inputs(const Stage& stage);

}  // namespace treefold
