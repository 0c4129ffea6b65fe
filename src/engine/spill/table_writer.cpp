#include "engine/spill/table_writer.h"

#include "engine/morsels.h"
#include "ops/group.h"
#include "values/block.h"
#include "values/gather.h"

namespace treefold {
namespace {

Table::Part in_memory(Batch batch, std::size_t weight, std::shared_ptr<const void> held) {
  const std::size_t rows = batch.size();
  const auto both = std::make_shared<std::pair<Batch, std::shared_ptr<const void>>>(std::move(batch), std::move(held));
  return {.batch = {both, &both->first}, .end = rows, .weight = weight};
}

// Without its extent.
Table::Part append_part(const Batch& batch, Bytes& blocks) {
  const std::size_t offset = blocks.size();
  append_block(batch, blocks);
  return {.offset = offset, .bytes = blocks.size() - offset, .end = batch.size(), .weight = weight_of(batch)};
}

Table::Part on_disk(const Batch& batch, Spill& spill) {
  Bytes block;
  Table::Part part = append_part(batch, block);
  part.extent = spill.write(view(block));
  return part;
}

using PlacedParts = std::vector<std::pair<std::size_t, Table::Part>>;

// Many small blocks are written at once.
PlacedParts write_dealt(const Batch& batch, const Placement& placement, std::size_t places,
                        const Workspace& workspace) {
  PlacedParts parts;
  Bytes blocks;
  std::size_t written = 0;
  const auto flush = [&] {
    const std::shared_ptr<const SpilledBytes> extent = workspace.context().spill->write(view(blocks));
    for (; written < parts.size(); ++written) parts[written].second.extent = extent;
    blocks.clear();
  };
  deal(batch, placement, places, [&](std::size_t place, const Batch& rows) {
    parts.emplace_back(place, append_part(rows, blocks));
    if (blocks.size() > workspace.run_weight() / 4) flush();
  });
  if (!blocks.empty()) flush();
  return parts;
}

}  // namespace

Table::Part TableKeeper::prepare(const Batch& batch) {
  if (batch.size() == 0) return {};
  const std::size_t weight = weight_of(batch);
  if (std::shared_ptr<const void> held = spills_ ? nullptr : workspace_->hold(weight)) {
    return in_memory(batch, weight, std::move(held));
  }
  spills_ = true;
  return on_disk(batch, *workspace_->context().spill);
}

Table TableKeeper::finish() {
  Context& context = workspace_->context();
  Table table(table_.type());
  if (spills_) {
    for (const Table::Part& part : table_.parts()) table.add(part.batch ? on_disk(*part.batch, *context.spill) : part);
    table_ = Table();
    return table;
  }
  std::vector<Batch> batches;
  for (const Table::Part& part : table_.parts()) batches.push_back(*part.batch);
  const std::size_t weight = std::exchange(table_, Table()).weight();
  table.add(
      in_memory(concatenate(std::move(batches), table.type(), context.threads), weight, workspace_->hold(weight)));
  return table;
}

Table collect(Scan& scan, const TypePtr& type, Workspace& workspace) {
  TableKeeper writer(type, workspace);
  MorselRun run(workspace.context().threads);
  const MorselRun::Lane lane = run.add_lane();
  drain(scan, run, workspace.context(), [&](const Batch& batch, std::size_t morsel) {
    run.defer(lane, morsel, [&writer, part = writer.prepare(batch)] { writer.add(part); });
  });
  return writer.finish();
}

void deal(const Batch& batch, const Placement& placement, std::size_t places,
          const std::function<void(std::size_t place, const Batch& rows)>& take) {
  Segments segments = segment_rows(placement.places, places);
  for (Row& row : segments.rows) row = placement.rows[row];
  for (std::size_t place = 0; place < places; ++place) {
    const RowSpan rows(segments.rows.data() + segments.offsets[place],
                       segments.rows.data() + segments.offsets[place + 1]);
    if (!rows.empty()) take(place, {gather(batch.records, rows), gather(batch.ordinals, rows)});
  }
}

std::vector<Table> scatter(Table table, std::size_t places, const Placer& placer, const Workspace& workspace,
                           std::size_t spread) {
  const Context& context = workspace.context();
  std::vector<Table> tables(places, Table(table.type()));
  std::vector<Table> runs = std::exchange(table, Table()).cut_to((workspace.run_weight(places) / spread) + 1);
  std::vector<std::uint64_t> rows_before{0};
  for (const Table& run : runs) rows_before.push_back(rows_before.back() + run.rows());
  std::vector<PlacedParts> parts(runs.size());
  parallel_for(context.threads, runs.size(), [&](std::size_t i) {
    context.check_cancel();
    Batch batch = std::exchange(runs[i], Table()).load();
    const Placement placement = placer(batch, rows_before[i]);
    parts[i] = write_dealt(batch, placement, places, workspace);
  });
  for (PlacedParts& of_run : parts) {
    for (auto& [place, part] : of_run) tables[place].add(std::move(part));
  }
  return tables;
}

}  // namespace treefold
