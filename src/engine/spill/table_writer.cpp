#include "engine/spill/table_writer.h"

#include "engine/morsels.h"
#include "ops/group.h"
#include "values/block.h"
#include "values/gather.h"

namespace treefold {
namespace {

Table::Part in_memory(Batch batch, std::size_t estimated_bytes, std::shared_ptr<const void> held) {
  const std::size_t rows = batch.size();
  const auto both = std::make_shared<std::pair<Batch, std::shared_ptr<const void>>>(std::move(batch), std::move(held));
  return {.batch = {both, &both->first}, .end = rows, .estimated_bytes = estimated_bytes};
}

// Without its extent.
Table::Part append_part(const Batch& batch, Bytes& blocks) {
  const std::size_t offset = blocks.size();
  append_block(batch, blocks);
  return {
      .offset = offset, .bytes = blocks.size() - offset, .end = batch.size(), .estimated_bytes = estimate_bytes(batch)};
}

Table::Part on_disk(const Batch& batch, Spill& spill) {
  Bytes block;
  Table::Part part = append_part(batch, block);
  part.extent = spill.write(view(block));
  return part;
}

using AssignedParts = std::vector<std::pair<std::size_t, Table::Part>>;

// Many small blocks are written at once.
AssignedParts write_scattered(const Batch& batch, const Assignment& assignment, std::size_t partitions,
                              const Workspace& workspace) {
  AssignedParts parts;
  Bytes blocks;
  std::size_t written = 0;
  const auto flush = [&] {
    const std::shared_ptr<const SpilledBytes> extent = workspace.context().spill->write(view(blocks));
    for (; written < parts.size(); ++written) parts[written].second.extent = extent;
    blocks.clear();
  };
  scatter_batch(batch, assignment, partitions, [&](std::size_t partition, const Batch& rows) {
    parts.emplace_back(partition, append_part(rows, blocks));
    if (blocks.size() > workspace.run_budget() / 4) flush();
  });
  if (!blocks.empty()) flush();
  return parts;
}

}  // namespace

void TableKeeper::take(const Batch& batch) {
  take(batch, [&](const std::function<void()>& step) {
    const std::scoped_lock lock(mutex_);
    step();
  });
}

void TableKeeper::take(const Batch& batch, const std::function<void(std::function<void()> step)>& in_order) {
  in_order([this, rows = prepare(batch)]() mutable { add(std::move(rows)); });
  joined_.records.copy_waiting();
  joined_.ordinals.copy_waiting();
}

Table::Part TableKeeper::prepare(const Batch& batch) {
  if (batch.size() == 0) return {};
  const std::size_t estimated_bytes = estimate_bytes(batch);
  if (std::shared_ptr<const void> held = spills_ ? nullptr : workspace_->hold(estimated_bytes)) {
    return in_memory(batch, estimated_bytes, std::move(held));
  }
  spills_ = true;
  return on_disk(batch, *workspace_->context().spill);
}

bool TableKeeper::can_join(const Table::Part& part) const {
  // One thread at a time copies a field, which would hold up more threads than these.
  constexpr std::size_t kMostThreads = 4;
  // The joined buffers count for up to twice their bytes, and are copied once more if other parts follow.
  constexpr std::size_t kShareOfMemory = 16;
  return part.batch && table_.parts().empty() && workspace_->context().threads <= kMostThreads &&
         joined_.estimated_bytes + part.estimated_bytes <= memory_limit() / kShareOfMemory;
}

void TableKeeper::add(Table::Part part) {
  if (!can_join(part)) return table_.add(std::move(part));
  joined_.records.enqueue(part.batch->records);
  joined_.ordinals.enqueue(part.batch->ordinals);
  joined_.estimated_bytes += part.estimated_bytes;
  ++joined_.parts;
  part = {};
  joined_.held.reset();
  joined_.held = workspace_->hold(joined_.estimated_bytes);
  if (!joined_.held) spills_ = true;  // another thread has taken the room
}

Table TableKeeper::finish() {
  Context& context = workspace_->context();
  std::vector<Batch> batches;
  if (joined_.parts > 0) batches.push_back({std::move(joined_.records).finish(), std::move(joined_.ordinals).finish()});
  joined_.held.reset();
  Table table(table_.type());
  if (spills_) {
    // In blocks of the size that they had, since a block is read whole.
    for (std::size_t i = 0; i < joined_.parts; ++i) {
      const Batch& all = batches.front();
      table.add(
          on_disk(slice(all, all.size() * i / joined_.parts, all.size() * (i + 1) / joined_.parts), *context.spill));
    }
    for (const Table::Part& part : table_.parts()) table.add(part.batch ? on_disk(*part.batch, *context.spill) : part);
    table_ = Table();
    return table;
  }
  for (const Table::Part& part : table_.parts()) batches.push_back(*part.batch);
  const std::size_t estimated_bytes = joined_.estimated_bytes + std::exchange(table_, Table()).estimated_bytes();
  table.add(in_memory(concatenate(std::move(batches), table.type(), context.threads), estimated_bytes,
                      workspace_->hold(estimated_bytes)));
  return table;
}

void TableSink::take(const Batch& batch, MorselRun::Part part) {
  keeper_.take(batch, [&](std::function<void()> step) { run_->defer(lane_, part, std::move(step)); });
}

Table collect(const Morsels& morsels, const TypePtr& type, Workspace& workspace) {
  MorselRun run(workspace.context().threads);
  TableSink sink(type, workspace, run);
  drain(morsels, run, workspace.context(), std::bind_front(&TableSink::take, &sink));
  return sink.finish();
}

void scatter_batch(const Batch& batch, const Assignment& assignment, std::size_t partitions,
                   const std::function<void(std::size_t partition, const Batch& rows)>& take) {
  Segments segments = segment_rows(assignment.partitions, partitions);
  for (Row& row : segments.rows) row = assignment.rows[row];
  for (std::size_t partition = 0; partition < partitions; ++partition) {
    const RowSpan rows(segments.rows.data() + segments.offsets[partition],
                       segments.rows.data() + segments.offsets[partition + 1]);
    if (!rows.empty()) take(partition, gather(batch, rows));
  }
}

std::vector<Table> scatter(Table table, std::size_t partitions, const Partitioner& partitioner,
                           const Workspace& workspace, std::size_t spread) {
  const Context& context = workspace.context();
  std::vector<Table> tables(partitions, Table(table.type()));
  std::vector<Table> runs = std::exchange(table, Table()).cut_to((workspace.run_budget(partitions) / spread) + 1);
  std::vector<std::uint64_t> rows_before{0};
  for (const Table& run : runs) rows_before.push_back(rows_before.back() + run.rows());
  std::vector<AssignedParts> parts(runs.size());
  parallel_for(context.threads, runs.size(), [&](std::size_t i) {
    context.check_cancel();
    Batch batch = std::exchange(runs[i], Table()).load();
    const Assignment assignment = partitioner(batch, rows_before[i]);
    parts[i] = write_scattered(batch, assignment, partitions, workspace);
  });
  for (AssignedParts& of_run : parts) {
    for (auto& [partition, part] : of_run) tables[partition].add(std::move(part));
  }
  return tables;
}

}  // namespace treefold
