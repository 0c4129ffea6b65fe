#include "engine/spill/shuffle.h"

#include <ranges>

#include "base/strings.h"
#include "engine/morsels.h"
#include "engine/numbering.h"
#include "engine/spill/pieces.h"
#include "engine/spill/ranges.h"
#include "engine/spill/table_writer.h"

namespace treefold {
namespace {

using Result = ShuffleOperator::Result;

// Gives the operator's result for one range after the other, and divides a range only when it is due.
class RangeRunner {
 public:
  RangeRunner(const ShuffleOperator& op, std::string step, Table input, Workspace& workspace, bool is_numbered = false)
      : op_(&op), step_(std::move(step)), workspace_(&workspace) {
    if (input.rows() == 0) return;
    if (op.keys(input.first_row()).empty()) {
      waiting_.push_back({std::move(input), true});
    } else {
      divide(std::move(input), !is_numbered && op.result() != Result::all_rows_by_key);
    }
  }

  Morsels operator()() {
    while (!waiting_.empty() && is_over_budget(waiting_.back())) {
      Range range = take();
      if (range.has_one_key && op_->result() == Result::combined_row_of_key) return combine_in_turn(range.rows);
      if (range.has_one_key && op_->result() == Result::sorted_rows_of_key) return sort_one_key(std::move(range.rows));
      if (range.has_one_key && op_->result() == Result::each_row_of_key) return page_through(std::move(range.rows));
      if (range.has_one_key) {
        divide_one_key(range.rows);
      } else {
        divide(std::move(range.rows), false);
      }
    }
    if (waiting_.empty()) return nullptr;
    Table rows = take().rows;
    while (!waiting_.empty() && (rows.estimated_bytes() + waiting_.back().rows.estimated_bytes()) * op_->growth() <=
                                    workspace_->piece_budget()) {
      rows.append(take().rows);
    }
    return start(std::exchange(rows, Table()).load(workspace_->context().threads));
  }

 private:
  struct Range {
    Table rows;
    bool has_one_key = false;
    bool is_final = false;
  };

  [[nodiscard]] bool is_over_budget(const Range& range) const {
    return !range.is_final && range.rows.rows() > 1 &&
           range.rows.estimated_bytes() * op_->growth() > workspace_->piece_budget();
  }

  [[nodiscard]] Morsels start(Batch rows) const {
    Start start{workspace_->context()};
    start.inputs.push_back(std::move(rows));
    return morsels_of(op_->start(std::move(start)));
  }

  [[nodiscard]] Morsels combine_in_turn(const Table& table) const {
    std::vector<Batch> so_far;
    for (const Table& run : table.cut_to(workspace_->run_budget())) {
      workspace_->context().check_cancel();
      so_far.push_back(run.load());
      const Morsels combined = start(concatenate(std::exchange(so_far, {}), table.type()));
      if (estimate_bytes(so_far.emplace_back(combined(1)().batch)) > workspace_->hard_budget()) throw key_error(table);
    }
    return start(std::move(so_far.front()));
  }

  [[nodiscard]] Morsels sort_one_key(Table table) const {
    const Column first = table.first_row().ordinals;
    NextBatch sorted =
        pull(chain(RangeRunner(*op_->order_within_key(), step_, std::move(table), *workspace_)), workspace_->context());
    return morsels_of([first, sorted = std::move(sorted), finish = op_->start_one_key({}, workspace_->context())] {
      std::optional<Batch> rows = sorted();
      if (rows) rows = finish(*rows);
      if (rows) rows->ordinals.numbers = repeat(first, rows->size()).numbers;
      return rows;
    });
  }

  [[nodiscard]] Morsels page_through(Table table) const {
    if (const ShuffleOperator* order = op_->order_within_key()) {
      const TypePtr type = table.type();
      table = collect(chain(RangeRunner(*order, step_, std::exchange(table, Table()), *workspace_)), type, *workspace_);
    }
    const auto runs = std::make_shared<const std::vector<Table>>(table.cut_to(workspace_->run_budget()));
    Pages pages{{0}, [runs](std::size_t page) { return (*runs)[page].load(); }};
    for (const Table& run : *runs) pages.starts.push_back(pages.starts.back() + static_cast<Offset>(run.rows()));
    return morsels_of(
        [runs, finish = op_->start_one_key(pages, workspace_->context()), next = std::size_t{0}]() mutable {
          return next == runs->size() ? std::nullopt : std::optional(finish((*runs)[next++].load()));
        });
  }

  Range take() {
    Range range = std::move(waiting_.back());
    waiting_.pop_back();
    return range;
  }

  [[nodiscard]] std::vector<std::string> sample(const Table& table, std::size_t ranges) const {
    constexpr std::size_t kKeysForRange = 64;
    const std::vector<Table> runs = table.cut_to(workspace_->run_budget());
    const std::size_t taken = std::min(runs.size(), 2 * ranges);
    std::vector<std::string> keys;
    for (std::size_t i = 0; i < taken; ++i) {
      const Batch run = runs[i * runs.size() / taken].load();
      std::ranges::move(sample_keys(*op_, run, kKeysForRange * ranges / taken), std::back_inserter(keys));
    }
    return keys;
  }

  void divide(Table table, bool numbers_rows) {
    const std::size_t count = workspace_->pieces_for(table.estimated_bytes() * op_->growth());
    const KeyRanges ranges(sample(table, count), count);
    const auto partitioner = [&](Batch& batch, std::uint64_t rows_before) {
      if (numbers_rows) batch.ordinals.numbers = numbers_from(static_cast<std::int64_t>(rows_before) + 1, batch.size());
      return ranges.assign(*op_, batch);
    };
    std::vector<Table> tables = scatter(std::move(table), ranges.partitions(), partitioner, *workspace_);
    for (std::size_t partition = tables.size(); partition-- > 0;) {
      if (tables[partition].rows() > 0)
        waiting_.push_back({std::move(tables[partition]), KeyRanges::has_one_key(partition)});
    }
  }

  void divide_one_key(const Table& table) {
    if (op_->result() == Result::one_from_all_rows_of_key) {
      if (table.estimated_bytes() > workspace_->hard_budget()) throw key_error(table);
      waiting_.push_back({table, true, true});
      return;
    }
    std::vector<Table> runs = table.cut_to(workspace_->run_budget());
    if (op_->result() == Result::first_row_of_key) runs.resize(1);
    for (Table& run : runs | std::views::reverse) waiting_.push_back({std::move(run), true, true});
  }

  [[nodiscard]] Error key_error(const Table& table) const {
    const Batch first = table.first_row();
    std::vector<Column> key;
    for (SortKey& part : op_->keys(first)) key.push_back(std::move(part.column));
    const std::string what = fmt::format("for {}, the rows of {}", step_,
                                         key.empty() ? "its one group" : "the group with the key " + show_key(key));
    return workspace_
        ->over_budget_error(what, table.estimated_bytes(),
                            "group by more keys first, and those groups in a second step")
        .with_place(workspace_->context().place_of(ordinal_at(first.ordinals, 0)));
  }

  const ShuffleOperator* op_;
  std::string step_;
  Workspace* workspace_;
  std::vector<Range> waiting_;  // the next one last
};

}  // namespace

Morsels run_in_ranges(const Stage& stage, Table input, Workspace& workspace, bool is_numbered) {
  const ShuffleOperator& op = *stage.shuffle();
  const bool has_keys = !op.keys(input.first_row()).empty();
  Morsels results = chain(RangeRunner(op, stage.output, std::exchange(input, Table()), workspace, is_numbered));
  if (op.result() == Result::all_rows_by_key || !has_keys) return results;
  return chain(RangeRunner(*first_row_order(), stage.output, collect(results, stage.type, workspace), workspace));
}

}  // namespace treefold
