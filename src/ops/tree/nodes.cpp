#include "ops/tree/nodes.h"

#include "base/shares.h"
#include "ops/group.h"
#include "ops/hash_keys.h"
#include "values/gather.h"

namespace treefold::tree {
namespace {

// Equal keys have one number, in any order. That of a key with a null in it is `kNoRow`.
struct KeyNumbers {
  Rows of_parents;
  Rows of_children;
  std::vector<Column> parts;
  Rows places;  // for each number, a row of `parts` that has its key
};

void blank_nulls(const Column& part, Rows& numbers) {
  for (std::size_t row = 0; part.states && row < part.size; ++row) {
    if (part.is_missing(row)) numbers[row] = kNoRow;
  }
}

KeyNumbers number_any(std::vector<Column> parents, std::vector<Column> children) {
  const std::size_t rows = children.front().size;
  KeyNumbers keys;
  for (std::size_t i = 0; i < children.size(); ++i) {
    keys.parts.push_back(concatenate({std::exchange(children[i], {}), std::exchange(parents[i], {})}));
  }
  auto [numbers, places] = group_rows(keys.parts, 2 * rows);
  for (const Column& part : keys.parts) blank_nulls(part, numbers);
  keys.of_parents.append(RowSpan(numbers).subspan(rows));
  numbers.resize(rows);
  keys.of_children = std::move(numbers);
  keys.places = std::move(places);
  return keys;
}

// Nearly every parent is some row's child, so parents are only looked up, which all cores can do.
KeyNumbers number_texts(const Column& parents, const Column& children, std::size_t threads) {
  const std::size_t rows = children.size;
  KeyNumbers keys{Rows(rows), Rows(rows), {children}, {}};
  KeyTable table(rows);
  table.reserve(rows);
  const auto add = [&](const Column& texts, std::span<Row> numbers, std::size_t first_place) {
    table.add(texts, 0, numbers);
    for (const Row row : first_appearances(numbers, keys.places.size(), table.size()))
      keys.places.push_back(static_cast<Row>(first_place + row));
  };
  add(children, keys.of_children, 0);
  each_share(useful_threads(threads, rows), rows, [&](std::size_t, std::size_t begin, std::size_t end) {
    table.find(parents, begin, std::span(keys.of_parents).subspan(begin, end - begin));
  });

  Rows unknown;
  for (Row row = 0; row < rows; ++row) {
    if (keys.of_parents[row] == kNoRow && !parents.is_missing(row)) unknown.push_back(row);
  }
  if (!unknown.empty()) {
    const Column strays = gather(parents, unknown);
    Rows numbers(unknown.size());
    add(strays, numbers, rows);
    for (std::size_t i = 0; i < unknown.size(); ++i) keys.of_parents[unknown[i]] = numbers[i];
    keys.parts = {concatenate({children, strays})};
  }
  // So far, null has been a key like any other.
  blank_nulls(parents, keys.of_parents);
  blank_nulls(children, keys.of_children);
  return keys;
}

}  // namespace

NumberedRows number_nodes(std::vector<Column> parents, std::vector<Column> children, std::size_t threads) {
  KeyNumbers keys = children.size() == 1 && is_plain_text(children.front())
                        ? number_texts(std::exchange(parents.front(), {}), std::exchange(children.front(), {}), threads)
                        : number_any(std::move(parents), std::move(children));
  Vec<Node> node_of(keys.places.size(), kNoNode);
  // Whether a key is new cannot be predicted, so it is noted either way, and one more place is needed.
  Rows places(node_of.size() + 1);
  Node nodes = 0;
  const auto renumber = [&](Row& number) {
    if (number == kNoRow) return;
    const Node node = std::min(node_of[number], nodes);
    node_of[number] = node;
    places[nodes] = number;
    nodes += node == nodes ? 1 : 0;
    number = node;
  };
  for (std::size_t row = 0; row < keys.of_children.size(); ++row) {
    renumber(keys.of_parents[row]);
    renumber(keys.of_children[row]);
  }
  places.resize(nodes);
  for (Row& place : places) place = keys.places[place];
  return {std::move(keys.of_parents), std::move(keys.of_children), std::move(keys.parts), std::move(places)};
}

Column NumberedRows::keys_of(std::span<const Node> nodes, std::size_t part) const {
  Rows rows(nodes.size());
  std::ranges::transform(nodes, rows.begin(), [&](Node node) { return key_places[node]; });
  Column keys = gather(key_parts[part], rows);
  if (keys.type->kind != Kind::null) keys.states = {};  // no node's key is null, and gaps slow every later gather
  return keys;
}

}  // namespace treefold::tree
