// The ends of a task that send its rows on.
#include <deque>

#include "engine/partitions/worker.h"
#include "engine/spill/ranges.h"
#include "engine/spill/routes.h"
#include "values/block.h"

namespace treefold::partitions {
namespace {

// Gathers the blocks for each place into parcels that are large enough to be worth a row of the framework's.
class Dealer {
 public:
  Dealer(NextBatch next, std::size_t places, Placer placer)
      : next_(std::move(next)), placer_(std::move(placer)), open_(places) {}
  // All goes to one place.
  Dealer(NextBatch next, std::size_t place) : next_(std::move(next)), only_place_(place), open_(place + 1) {}

  std::optional<Parcel> next() {
    while (full_.empty() && next_) take_more();
    if (full_.empty()) return std::nullopt;
    given_ = std::move(full_.front());
    full_.pop_front();
    return Parcel{given_.first, view(given_.second)};
  }

 private:
  static constexpr std::size_t kParcelBytes = std::size_t{1} << 20U;
  static constexpr std::size_t kMostOpenBytes = 32 * kParcelBytes;
  static constexpr std::size_t kBlockBytes = std::size_t{16} << 10U;

  // Enough to give each place a block that outweighs its headers.
  Batch next_run() {
    const std::size_t wanted = placer_ ? std::min(open_.size() * kBlockBytes, kMostOpenBytes) : 1;
    std::vector<Batch> batches;
    for (std::size_t bytes = 0; next_ && bytes < wanted;) {
      std::optional<Batch> batch = next_();
      if (!batch) next_ = nullptr;
      if (!batch || batch->size() == 0) continue;
      bytes += byte_size(*batch);
      batches.push_back(std::move(*batch));
    }
    if (batches.size() <= 1) return batches.empty() ? Batch() : std::move(batches.front());
    return concatenate(std::move(batches), nullptr);
  }

  void take_more() {
    Batch batch = next_run();
    if (batch.size() > 0 && placer_) {
      const Placement placement = placer_(batch, std::exchange(rows_, rows_ + batch.size()));
      deal(batch, placement, open_.size(), [this](std::size_t place, const Batch& rows) { add(place, rows); });
    } else if (batch.size() > 0) {
      add(only_place_, batch);
    }
    if (next_ && open_bytes_ < kMostOpenBytes) return;
    for (std::size_t place = 0; place < open_.size(); ++place) close(place);
  }

  void add(std::size_t place, const Batch& rows) {
    const std::size_t before = open_[place].size();
    append_block(rows, open_[place]);
    open_bytes_ += open_[place].size() - before;
    if (open_[place].size() >= kParcelBytes) close(place);
  }

  void close(std::size_t place) {
    open_bytes_ -= open_[place].size();
    if (!open_[place].empty()) full_.emplace_back(place, std::exchange(open_[place], Bytes()));
  }

  NextBatch next_;
  Placer placer_;
  std::size_t only_place_ = 0;
  std::uint64_t rows_ = 0;
  std::vector<Bytes> open_;
  std::size_t open_bytes_ = 0;
  std::deque<std::pair<std::size_t, Bytes>> full_;
  std::pair<std::size_t, Bytes> given_;
};

template <class... Arguments>
Parcels dealt(Arguments... arguments) {
  return [dealer = std::make_shared<Dealer>(std::move(arguments)...)] { return dealer->next(); };
}

NextBatch drawn_from(const Batches& rows) {
  return [rows] { return next_of(rows); };
}

}  // namespace

Parcels Worker::pack(const Batches& rows) {
  return state_->end([&worker = *state_, rows] { return dealt(drawn_from(rows), worker.report.place); });
}

Parcels Worker::deal_by_range(std::size_t stage, const Batches& rows, const std::string& totals) {
  return state_->end([&worker = *state_, stage, rows, totals] {
    const ShuffleOperator& op = worker.job().shuffle_of(stage);
    auto known = from_wire<Totals>(totals);
    const std::size_t places = worker.briefing.partitions;
    return dealt(drawn_from(rows), places,
                 [&op, ranges = KeyRanges(known.first_keys[stage], places),
                  first = known.rows_before.at(worker.report.place) + 1](Batch& batch, std::uint64_t rows_before) {
                   if (op.result() != ShuffleOperator::Result::all_rows_by_key) {
                     batch.ordinals.numbers =
                         numbers_from(static_cast<std::int64_t>(first + rows_before), batch.size());
                   }
                   Placement placement = ranges.place(op, batch);
                   for (Row& place : placement.places) place = (place + 1) / 2;  // a bound starts the range above it
                   return placement;
                 });
  });
}

Parcels Worker::deal_evenly(const Batches& rows, const std::string& totals) {
  return state_->end([&worker = *state_, rows, totals] {
    const auto known = from_wire<Totals>(totals);
    const std::size_t places = worker.briefing.partitions;
    return dealt(drawn_from(rows), places,
                 [run = (known.rows + places - 1) / places, first = known.rows_before.at(worker.report.place)](
                     const Batch& batch, std::uint64_t rows_before) {
                   Placement placement{row_range(0, batch.size()), Rows(batch.size())};
                   for (std::size_t row = 0; row < batch.size(); ++row) {
                     placement.places[row] = static_cast<Row>((first + rows_before + row) / run);
                   }
                   return placement;
                 });
  });
}

Parcels Worker::wish(std::size_t stage, std::size_t lookup, const std::map<std::size_t, Batches>& inputs) {
  return state_->end([&worker = *state_, stage, lookup, inputs] {
    DividedJob& job = worker.job();
    const std::vector<std::string>& names = job.stages.at(stage).inputs;
    // The keys may point into both.
    const auto tables = std::make_shared<std::vector<Batch>>(names.size());
    const auto keyed = std::make_shared<const KeyedInput>(job.lookups_of(stage).at(lookup));
    for (const auto& [input, rows] : inputs) {
      if (input != 0) (*tables)[input] = table_of(rows, job.types.at(names[input]), *worker.workspace).load();
    }
    const NextBatch wishes = [tables, keyed, wanted = keyed->wanted(*tables, *job.context), place = worker.report.place,
                              first = pull(scan_of(inputs.at(0)), *job.context)]() -> std::optional<Batch> {
      const std::optional<Batch> batch = first();
      return batch ? std::optional(wishes_for(wanted(*batch), place)) : std::nullopt;
    };
    const std::size_t shares = worker.briefing.partitions;
    return dealt(wishes, shares, [shares](const Batch& batch, std::uint64_t) { return share_wishes(batch, shares); });
  });
}

Parcels Worker::offer(std::size_t stage, std::size_t lookup, const Batches& rows) {
  return state_->end([&worker = *state_, stage, lookup, rows] {
    const KeysOfBatch offered = worker.job().lookups_of(stage).at(lookup).offered(worker.context());
    const std::size_t shares = worker.briefing.partitions;
    return dealt(drawn_from(rows), shares,
                 [offered, shares, &count = worker.report.offered[{stage, lookup}]](const Batch& batch, std::uint64_t) {
                   count += batch.size();
                   return share_offered(offered(batch), shares);
                 });
  });
}

Parcels Worker::route(std::size_t stage, std::size_t lookup, Blocks wishes, const Batches& offered,
                      std::size_t places) {
  return state_->end(
      [&worker = *state_, stage, lookup, wishes = unpacked(std::move(wishes), wishes_type), offered, places] {
        const KeysOfBatch keys = worker.job().lookups_of(stage).at(lookup).offered(worker.context());
        const Table table = table_of(wishes, wishes_type(), *worker.workspace);
        const auto routes = std::make_shared<Routes>(table.rows());
        for (const Table& run : table.cut_to(worker.workspace->run_weight())) routes->add(run.load());
        return dealt(drawn_from(offered), places,
                     [routes, keys, &count = worker.report.routed[{stage, lookup}]](const Batch& batch, std::uint64_t) {
                       std::atomic<std::uint64_t> placed = 0;
                       Placement placement = routes->place(keys(batch), placed);
                       count += placed;
                       return placement;
                     });
      });
}

}  // namespace treefold::partitions
