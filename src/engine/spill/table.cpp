#include "engine/spill/table.h"

#include "engine/morsels.h"
#include "plan/plan.h"
#include "values/block.h"

namespace treefold {
namespace {

Table::Part slice_of(const Table::Part& part, std::size_t index, std::size_t count) {
  const std::size_t rows = part.end - part.begin;
  Table::Part slice = part;
  slice.begin = part.begin + (rows * index / count);
  slice.end = part.begin + (rows * (index + 1) / count);
  slice.weight = std::max<std::size_t>(part.weight / rows, 1) * (slice.end - slice.begin);
  return slice;
}

}  // namespace

std::size_t weight_of(const Batch& batch) {
  constexpr std::size_t kIndexBytesPerRow = 24;
  return byte_size(batch) + (batch.size() * kIndexBytesPerRow);
}

void Table::add(Part part) {
  if (part.begin == part.end) return;
  rows_ += part.end - part.begin;
  weight_ += part.weight;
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
  return {slice(whole.records, part.begin, part.end), slice(whole.ordinals, part.begin, part.end)};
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
  const std::size_t share = std::max<std::size_t>(weight_ / count, 1);
  std::vector<Table> tables;
  std::size_t before = 0;
  std::size_t current = 0;
  for (const Part& part : parts_) {
    const std::size_t slices = std::min((part.weight + share - 1) / share, part.end - part.begin);
    for (std::size_t i = 0; i < slices; ++i) {
      Part slice = slice_of(part, i, slices);
      const std::size_t index = (before + (slice.weight / 2)) / share;
      if (tables.empty() || index != current || (count > 1 && tables.front().rows_ + 1 == rows_)) {
        tables.emplace_back(type_);
      }
      current = index;
      before += slice.weight;
      tables.back().add(std::move(slice));
    }
  }
  return tables;
}

Batch concatenate(std::vector<Batch> batches, const TypePtr& type, std::size_t threads) {
  if (batches.empty()) return {missing_column(type, 0), ordinal_column({})};
  std::vector<Column> records;
  std::vector<Column> ordinals;
  for (Batch& batch : batches) {
    records.push_back(std::move(batch.records));
    ordinals.push_back(std::move(batch.ordinals));
  }
  return {concatenate(std::move(records), threads), concatenate(std::move(ordinals))};
}

std::unique_ptr<Scan> scan_of(const Table& table, const Workspace& workspace) {
  const bool is_in_memory = table.parts().size() == 1 && table.parts().front().batch;
  if (is_in_memory && table.rows() == table.parts().front().batch->size()) {
    return std::make_unique<SliceScan>(table.load());
  }
  return chain([runs = table.cut_to(workspace.run_weight()), next = std::size_t{0}]() mutable -> std::shared_ptr<Scan> {
    if (next == runs.size()) return nullptr;
    return std::make_shared<SliceScan>(std::exchange(runs[next++], Table()).load());
  });
}

}  // namespace treefold
