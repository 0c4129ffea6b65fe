#include "engine/spill/routes.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "ops/packing.h"

namespace treefold {
namespace {

constexpr std::size_t kPrefetchDistance = 16;

struct Hashes {
  Vec<std::uint64_t> hashes;
  Rows rows;
};

// Of the keys that can match.
Hashes hashes_of(const RowKeys& keys) {
  const Column encoded = encode_keys(ascending(keys.columns), keys.rows.size());
  Hashes result;
  result.hashes.reserve(encoded.size);
  result.rows.reserve(encoded.size);
  for (std::size_t i = 0; i < encoded.size; ++i) {
    if (std::ranges::any_of(keys.columns, [&](const Column& key) { return key.is_missing(i); })) continue;
    const std::string_view key = encoded.text(i);
    result.hashes.push_back(XXH3_64bits(key.data(), key.size()));
    result.rows.push_back(keys.rows[i]);
  }
  return result;
}

std::span<const std::uint64_t> hashes_in(const Batch& wishes) {
  return {wishes.records.children.front().values.as<std::uint64_t>(), wishes.size()};
}

Rows shares_of(std::span<const std::uint64_t> hashes, std::size_t shares, int round) {
  Rows places(hashes.size());
  std::ranges::transform(hashes, places.begin(), [&](std::uint64_t hash) {
    return static_cast<Row>(XXH3_64bits_withSeed(&hash, sizeof hash, round) % shares);
  });
  return places;
}

class Router {
 public:
  Router(const KeysOfBatch& offered, std::vector<Table>& tables, const Workspace& workspace)
      : offered_(&offered), tables_(&tables), workspace_(&workspace) {}

  // Rows of different keys may change their order, so the keys can be taken a share at a time.
  void route(Table input, Table wishes, int round) {
    constexpr int kMostRounds = 4;
    constexpr std::size_t kNotWorthSharing = 1024;
    if (input.rows() == 0 || wishes.rows() == 0) return;
    const std::size_t bytes = Routes::bytes_for(wishes.rows());
    if (bytes <= std::max(workspace_->piece_weight(), kNotWorthSharing) || round == kMostRounds) {
      return route_at_once(std::move(input), wishes);
    }
    const std::size_t shares = workspace_->pieces_for(bytes);
    std::vector<Table> all_wishes = scatter(
        std::move(wishes), shares, [&](Batch& batch, std::uint64_t) { return share_wishes(batch, shares, round); },
        *workspace_);
    std::vector<Table> inputs = scatter(
        std::move(input), shares,
        [&](Batch& batch, std::uint64_t) { return share_offered((*offered_)(batch), shares, round); }, *workspace_);
    for (std::size_t i = 0; i < shares; ++i) {
      route(std::exchange(inputs[i], Table()), std::exchange(all_wishes[i], Table()), round + 1);
    }
  }

  std::atomic<std::uint64_t> placed = 0;

 private:
  void route_at_once(Table input, const Table& wishes) {
    Routes routes(wishes.rows());
    for (const Table& run : wishes.cut_to(workspace_->run_weight())) routes.add(run.load());
    const std::size_t spread = std::clamp<std::size_t>(routes.size() / input.rows(), 1, tables_->size());
    const std::vector<Table> routed = scatter(
        std::move(input), tables_->size(),
        [&](Batch& batch, std::uint64_t) { return routes.place((*offered_)(batch), placed); }, *workspace_, spread);
    for (std::size_t i = 0; i < routed.size(); ++i) (*tables_)[i].append(routed[i]);
  }

  const KeysOfBatch* offered_;
  std::vector<Table>* tables_;
  const Workspace* workspace_;
};

}  // namespace

const TypePtr& wishes_type() {
  static const TypePtr type = struct_type({{"hash", plain_type(Kind::integer)}, {"place", plain_type(Kind::integer)}});
  return type;
}

Batch wishes_for(const RowKeys& keys, std::size_t place) {
  const TypePtr& integer = plain_type(Kind::integer);
  const Column all = flat_column(integer, hashes_of(keys).hashes);
  const Column hashes = gather(all, group_rows({&all, 1}, all.size).first_rows);
  const Column places = flat_column(integer, Vec<std::uint64_t>(hashes.size, place));
  return {struct_column(wishes_type(), hashes.size, {hashes, places}), Column{.size = hashes.size}};
}

Routes::Routes(std::size_t wishes) : entries_(bytes_for(wishes) / sizeof(Entry), Entry()) {}

std::size_t Routes::bytes_for(std::size_t wishes) { return (wishes + (wishes / 2) + 1) * sizeof(Entry); }

std::size_t Routes::home_of(std::uint64_t hash) const {
  return static_cast<std::size_t>((UInt128{hash} * entries_.size()) >> 64U);
}

void Routes::add(const Batch& wishes) {
  const std::span<const std::uint64_t> hashes = hashes_in(wishes);
  for (std::size_t i = 0; i < hashes.size(); ++i) {
    if (i + kPrefetchDistance < hashes.size()) __builtin_prefetch(&entries_[home_of(hashes[i + kPrefetchDistance])]);
    const auto place = static_cast<Row>(wishes.records.children.back().at<std::int64_t>(i));
    std::size_t at = home_of(hashes[i]);
    while (entries_[at].place != kNoRow && (entries_[at].hash != hashes[i] || entries_[at].place != place))
      at = after(at);
    size_ += entries_[at].place == kNoRow ? 1 : 0;
    entries_[at] = {hashes[i], place};
  }
}

Placement Routes::place(const RowKeys& offered, std::atomic<std::uint64_t>& placed) const {
  const auto [hashes, rows] = hashes_of(offered);
  Placement placement;
  std::uint64_t with_place = 0;
  for (std::size_t i = 0; i < hashes.size(); ++i) {
    if (i + kPrefetchDistance < hashes.size()) __builtin_prefetch(&entries_[home_of(hashes[i + kPrefetchDistance])]);
    const std::size_t before = placement.rows.size();
    for (std::size_t at = home_of(hashes[i]); entries_[at].place != kNoRow; at = after(at)) {
      if (entries_[at].hash != hashes[i]) continue;
      placement.rows.push_back(rows[i]);
      placement.places.push_back(entries_[at].place);
    }
    with_place += placement.rows.size() > before ? 1 : 0;
  }
  placed += with_place;
  return placement;
}

Placement share_wishes(const Batch& wishes, std::size_t shares, int round) {
  return {row_range(0, wishes.size()), shares_of(hashes_in(wishes), shares, round)};
}

Placement share_offered(const RowKeys& offered, std::size_t shares, int round) {
  auto [hashes, rows] = hashes_of(offered);
  return {std::move(rows), shares_of(hashes, shares, round)};
}

Routed route(Table input, const KeysOfBatch& offered, Table wishes, std::size_t places, const Workspace& workspace) {
  Routed routed{std::vector<Table>(places, Table(input.type()))};
  Router router(offered, routed.tables, workspace);
  const std::uint64_t rows = input.rows();
  router.route(std::move(input), std::move(wishes), 0);
  routed.rows_without_place = rows - router.placed;
  return routed;
}

}  // namespace treefold
