#include "engine/tables.h"

#include <set>

#include "engine/morsels.h"
#include "engine/spill/pieces.h"
#include "engine/spill/shuffle.h"

namespace treefold {

std::span<const std::string> whole_inputs(const Stage& stage) {
  return std::span(stage.inputs).subspan(stage.streaming() == nullptr ? 0 : 1);
}

Table Tables::take(const std::string& dataset) {
  Entry& entry = entries_.at(dataset);
  return --entry.readers > 0 ? entry.table : std::move(entries_.extract(dataset).mapped().table);
}

bool Tables::is_heavy(const Stage& stage) const {
  const std::span<const std::string> inputs = whole_inputs(stage);
  std::size_t weight = 0;
  for (const std::string& input : std::set(inputs.begin(), inputs.end())) weight += entries_.at(input).table.weight();
  return weight > workspace_->piece_weight();
}

std::vector<Batch> Tables::load_inputs(const Stage& stage) {
  std::vector<Batch> inputs(stage.inputs.size() - whole_inputs(stage).size());
  std::map<std::string, Batch> loaded;
  for (const std::string& name : whole_inputs(stage)) {
    const Table table = take(name);
    if (table.weight() > workspace_->most_weight()) {
      throw workspace_->too_heavy(fmt::format("for {}, all rows of {}", stage.output, name), table.weight(),
                                  "use fewer of their columns");
    }
    if (!loaded.contains(name)) loaded[name] = table.load(workspace_->context().threads);
    inputs.push_back(loaded[name]);
  }
  return inputs;
}

std::unique_ptr<Transform> Tables::start_transform(const Stage& stage) {
  return stage.streaming()->start(load_inputs(stage), workspace_->context());
}

std::unique_ptr<Scan> Tables::start_scan(const Stage& stage, Summary& summary) {
  if (const auto* op = dynamic_cast<const TableOperator*>(stage.op.get())) {
    if (dynamic_cast<const ShuffleOperator*>(op) != nullptr && is_heavy(stage)) {
      return run_in_ranges(stage, take(stage.inputs.front()), *workspace_);
    }
    return op->start(load_inputs(stage), workspace_->context());
  }
  std::vector<Table> inputs;
  inputs.reserve(stage.inputs.size());
  for (const std::string& input : stage.inputs) inputs.push_back(take(input));
  if (stage.streaming() != nullptr) return run_in_pieces(stage, std::move(inputs), *workspace_, summary);
  return chain([this, inputs = std::move(inputs), next = std::size_t{0}]() mutable -> std::shared_ptr<Scan> {
    return next == inputs.size() ? nullptr : scan_of(std::exchange(inputs[next++], Table()), *workspace_);
  });
}

}  // namespace treefold
