#include "engine/spill/table.h"

#include "engine/morsels.h"
#include "physical/scans.h"
#include "plan/stage.h"
#include "values/block.h"

namespace treefold {
namespace {

Table::Part slice_of(const Table::Part& part, std::size_t index, std::size_t count) {
  const std::size_t rows = part.end - part.begin;
  Table::Part slice = part;
  slice.begin = part.begin + (rows * index / count);
  slice.end = part.begin + (rows * (index + 1) / count);
  slice.estimated_bytes = std::max<std::size_t>(part.estimated_bytes / rows, 1) * (slice.end - slice.begin);
  return slice;
}

}  // namespace

std::size_t estimate_bytes(const Batch& batch) {
  constexpr std::size_t kIndexBytesPerRow = 24;
  return byte_size(batch) + (batch.size() * kIndexBytesPerRow);
}

void Table::add(Part part) {
  if (part.begin == part.end) return;
  rows_ += part.end - part.begin;
  estimated_bytes_ += part.estimated_bytes;
  parts_.push_back(std::move(part));
}

void Table::append(const Table& more) {
  for (const Part& part : more.parts_) add(part);
}

Batch Table::load(const Part& part) const {
  Batch whole;
  if (part.batch) {
    whole = *part.batch;
  } else {
    Bytes bytes(part.bytes);
    part.extent->read(part.offset, bytes);
    std::string_view block = view(bytes);
    whole = read_block(block, type_);
  }
  return slice(whole, part.begin, part.end);
}

Batch Table::load(std::size_t threads) const {
  std::vector<Batch> batches(parts_.size());
  parallel_for(threads, parts_.size(), [&](std::size_t i) { batches[i] = load(parts_[i]); });
  return concatenate(std::move(batches), type_, threads);
}

Batch Table::first_row() const {
  Part first = parts_.front();
  first.end = first.begin + 1;
  return load(first);
}

std::vector<Table> Table::cut(std::size_t count) const {
  const std::size_t share = std::max<std::size_t>(estimated_bytes_ / count, 1);
  std::vector<Table> tables;
  std::size_t before = 0;
  std::size_t current = 0;
  for (const Part& part : parts_) {
    const std::size_t slices = std::min((part.estimated_bytes + share - 1) / share, part.end - part.begin);
    for (std::size_t i = 0; i < slices; ++i) {
      Part slice = slice_of(part, i, slices);
      const std::size_t index = (before + (slice.estimated_bytes / 2)) / share;
      if (tables.empty() || index != current || (count > 1 && tables.front().rows_ + 1 == rows_)) {
        tables.emplace_back(type_);
      }
      current = index;
      before += slice.estimated_bytes;
      tables.back().add(std::move(slice));
    }
  }
  return tables;
}

Table table_of(Batch rows, const TypePtr& type) {
  Table table(type);
  const std::size_t size = rows.size();
  table.add({.batch = std::make_shared<const Batch>(std::move(rows)), .end = size});
  return table;
}

Morsels morsels_of(const Table& table, const Workspace& workspace) {
  const bool is_in_memory = table.parts().size() == 1 && table.parts().front().batch;
  if (is_in_memory && table.rows() == table.parts().front().batch->size()) {
    return morsels_of(std::make_shared<SliceScan>(table.load()));
  }
  return morsels_of([runs = table.cut_to(workspace.run_budget()), next = std::size_t{0}]() mutable {
    return next == runs.size() ? std::nullopt : std::optional(std::exchange(runs[next++], Table()).load());
  });
}

}  // namespace treefold
