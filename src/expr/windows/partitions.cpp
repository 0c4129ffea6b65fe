// A window over rows in memory: they are grouped by hash, and runs of whole partitions are sorted on all threads.
#include "base/parallel.h"
#include "expr/windows/window.h"
#include "ops/group.h"
#include "ops/sort.h"
#include "values/gather.h"

namespace treefold {
namespace {

// The numbers of the partitions that start a task, and then the number of all.
std::vector<std::size_t> task_starts(std::span<const Offset> offsets) {
  constexpr Offset kTaskRows = 16384;
  std::vector<std::size_t> starts{0};
  for (std::size_t end = 1; end < offsets.size(); ++end) {
    if (offsets[end] - offsets[starts.back()] >= kTaskRows || end + 1 == offsets.size()) starts.push_back(end);
  }
  return starts;
}

// `inputs` hold the rows of `partitions` alone. Gives those rows in their order.
Rows sorted_within(const WindowSpec& spec, std::span<const Column> inputs, std::span<const Offset> partitions,
                   std::size_t threads) {
  const auto size = static_cast<std::size_t>(partitions.back());
  if (spec.order.empty()) return row_range(0, size);
  std::vector<SortKey> keys;
  keys.reserve(spec.order.size());
  for (const auto& [input, descending, nulls_first] : spec.order)
    keys.push_back({inputs[input], descending, nulls_first});
  return sort_rows(keys, size, partitions.size() > 2 ? segment_numbers(partitions) : Rows(), threads);
}

// Marks the inputs that are needed once the rows are in their partitions.
std::vector<bool> needed_within(const WindowSpec& spec, std::size_t inputs) {
  std::vector<bool> is_needed(inputs);
  for (const WindowSpec::Order& key : spec.order) is_needed[key.input] = true;
  for (const WindowCall& call : spec.calls) {
    for (const std::size_t input : call.args) is_needed[input] = true;
    if (call.filter) is_needed[*call.filter] = true;
  }
  return is_needed;
}

// Of `rows`, which are whole partitions. Sorts them too.
std::vector<Column> compute_task(const WindowSpec& spec, std::span<const Column> inputs, std::span<Row> rows,
                                 std::span<const Offset> partitions, std::size_t threads) {
  // The first gather misses the cache for each row, and the later ones do not.
  std::vector<Column> own;
  own.reserve(inputs.size());
  for (const Column& input : inputs) own.push_back(gather(input, rows));
  Rows order = sorted_within(spec, own, partitions, threads);
  const SortedRows sorted{partitions, [&](std::size_t input, RowRange range) {
                            return gather(own[input], RowSpan(order).subspan(range.begin, range.end - range.begin));
                          }};
  try {
    std::vector<Column> values = WindowCursor(spec, sorted).next(sorted.size());
    for (Row& row : order) row = rows[row];
    std::ranges::copy(order, rows.begin());
    return values;
  } catch (WindowFault& fault) {
    fault.bad.row = rows[order[fault.bad.row]];
    throw;
  }
}

}  // namespace

WindowValues compute_window(const WindowSpec& spec, std::vector<Column> inputs, std::size_t size, RowSpan within,
                            std::size_t threads) {
  WindowValues values;
  if (size == 0) {
    for (const WindowCall& call : spec.calls) values.sorted.push_back(missing_column(call.type, 0));
    return values;
  }
  std::vector<Column> keys;
  keys.reserve(spec.partition.size());
  for (const std::size_t input : spec.partition) keys.push_back(inputs[input]);
  Grouping grouping = group_rows(keys, size, within, threads);
  keys.clear();
  const std::vector<bool> is_needed = needed_within(spec, inputs.size());
  for (std::size_t input = 0; input < inputs.size(); ++input) {
    if (!is_needed[input]) inputs[input] = {.size = size};
  }
  Segments segments = segment_rows(grouping.group_of, grouping.first_rows.size(), threads);
  values.places = std::move(grouping.group_of);

  const std::vector<std::size_t> starts = task_starts(segments.offsets);
  const std::size_t tasks = starts.size() - 1;
  std::vector<std::vector<Column>> parts(spec.calls.size(), std::vector<Column>(tasks));
  parallel_for(threads, tasks, [&](std::size_t task) {
    const Offset first = segments.offsets[starts[task]];
    Vec<Offset> partitions;
    for (std::size_t i = starts[task]; i <= starts[task + 1]; ++i) partitions.push_back(segments.offsets[i] - first);
    const std::span<Row> rows(&segments.rows[first], partitions.back());
    std::vector<Column> computed = compute_task(spec, inputs, rows, partitions, tasks == 1 ? threads : 1);
    for (std::size_t call = 0; call < parts.size(); ++call) parts[call][task] = std::move(computed[call]);
    constexpr std::size_t kAhead = 32;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (i + kAhead < rows.size()) __builtin_prefetch(&values.places[rows[i + kAhead]], 1);
      values.places[rows[i]] = static_cast<Row>(first + i);
    }
  });
  inputs.clear();
  for (std::vector<Column>& call : parts) values.sorted.push_back(concatenate(std::move(call), threads));
  return values;
}

}  // namespace treefold
