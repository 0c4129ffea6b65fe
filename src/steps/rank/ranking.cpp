#include "steps/rank/ranking.h"

#include "ops/group.h"
#include "ops/sort.h"
#include "steps/shuffle/groups.h"

namespace treefold {
namespace {

struct Ranked {
  Rows rows;
  Vec<std::int64_t> ranks;
};

std::vector<SortKey> sort_keys(const Ranking& ranking, const Column& rows) {
  std::vector<SortKey> keys;
  keys.reserve(ranking.order.size());
  for (const Arrangement::Key& key : ranking.order) {
    keys.push_back({rows.children[key.field], key.descending, key.nulls_first});
  }
  return keys;
}

// Each group's rows lie together, between two of `offsets`.
Ranked rank_rows(const Ranking& ranking, std::span<const SortKey> keys, std::span<const Offset> offsets) {
  const auto size = static_cast<std::size_t>(offsets.back());
  const Rows sorted = sort_rows(keys, size, segment_numbers(offsets));
  const Column encoded = encode_keys(keys, size);
  Ranked ranked;
  for (std::size_t group = 0; group + 1 < offsets.size(); ++group) {
    std::int64_t rank = 1;
    for (Offset at = offsets[group]; at < offsets[group + 1]; ++at) {
      const std::int64_t place = at - offsets[group] + 1;
      if (place > 1 && encoded.text(sorted[at]) != encoded.text(sorted[at - 1])) rank = place;
      if (ranking.top && (ranking.keeps_ties ? rank : place) > *ranking.top) break;
      ranked.rows.push_back(sorted[at]);
      ranked.ranks.push_back(rank);
    }
  }
  return ranked;
}

}  // namespace

Batch drop_losers(const Ranking& ranking, const Batch& rows) {
  std::vector<Column> group_keys;
  group_keys.reserve(ranking.group_keys.size());
  for (const std::size_t key : ranking.group_keys) group_keys.push_back(rows.records.children[key]);
  const Grouping grouping = group_rows(group_keys, rows.size());
  // Not worth a sort unless at least half of the rows go.
  if (Int128{*ranking.top} * grouping.first_rows.size() * 2 >= rows.size()) return rows;

  const Segments segments = segment_rows(grouping.group_of, grouping.first_rows.size());
  std::vector<SortKey> keys = sort_keys(ranking, rows.records);
  for (SortKey& key : keys) key.column = gather(key.column, segments.rows);
  Rows kept = rank_rows(ranking, keys, segments.offsets).rows;
  for (Row& row : kept) row = segments.rows[row];
  return {gather(rows.records, kept), gather(rows.ordinals, kept)};
}

Batch rank_groups(const Ranking& ranking, const Batch& groups) {
  const Column& lists = groups.records.children[kGroupRows];
  Ranked ranked = rank_rows(ranking, sort_keys(ranking, lists.elements()), offsets_of(lists));
  std::vector<Column> fields;
  fields.reserve(ranking.type->fields.size());
  for (const Column& field : std::span(lists.elements().children).first(ranking.type->fields.size() - 1)) {
    fields.push_back(gather(field, ranked.rows));
  }
  fields.push_back(flat_column(plain_type(Kind::integer), std::move(ranked.ranks)));
  return {struct_column(ranking.type, ranked.rows.size(), std::move(fields)),
          gather(groups.records.children[kGroupOrdinals].elements(), ranked.rows)};
}

}  // namespace treefold
