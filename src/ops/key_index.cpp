// A key's segment is its code where codes are dense, as ids mostly are, and else its number in a hash table.
#include "ops/key_index.h"

#include <array>

#include "base/shares.h"
#include "ops/hash_keys.h"

namespace treefold {
namespace {

bool has_null_type(std::span<const Column> keys) {
  return std::ranges::any_of(keys, [](const Column& key) { return key.type->kind == Kind::null; });
}

void drop_null_keys(std::span<const Column> keys, Rows& segment_of) {
  for (const Column& key : keys) {
    const auto* states = key.states.as<State>();
    if (states == nullptr) continue;
    for (std::size_t row = 0; row < segment_of.size(); ++row) {
      segment_of[row] = states[row] == State::present ? segment_of[row] : kNoRow;
    }
  }
}

// Has `resolve(codes, segments)` fill `segment_of`, in blocks that stay in the cache.
template <class Resolve>
void resolve_codes(const KeyPacking& packing, std::span<const Column> keys, std::size_t threads, Rows& segment_of,
                   const Resolve& resolve) {
  const std::vector<SortKey> sort_keys = ascending(keys);
  const std::size_t size = segment_of.size();
  each_share(useful_threads(threads, size), size, [&](std::size_t, std::size_t begin, std::size_t end) {
    std::array<Code, 1024> block;
    for (; begin < end; begin += block.size()) {
      const std::span codes(block.data(), std::min(block.size(), end - begin));
      packing.pack(sort_keys, begin, codes);
      resolve(codes, std::span(segment_of).subspan(begin, codes.size()));
    }
  });
}

void address_directly(std::span<const Code> codes, std::span<Row> segments) {
  static_assert(static_cast<Row>(kNoCode) == kNoRow);
  std::ranges::transform(codes, segments.begin(), [](Code code) { return static_cast<Row>(code); });
}

}  // namespace

struct KeyIndex::Lookup {
  std::optional<KeyPacking> packing;  // without it, the table holds the keys themselves
  std::optional<KeyTable> table;      // without it, codes are segments
};

KeyIndex::KeyIndex(std::span<const Column> keys, std::size_t size, std::size_t threads)
    : lookup_(std::make_unique<Lookup>()) {
  check_row_count(size);
  auto& [packing, table] = *lookup_;
  packing = KeyPacking::plan(ascending(keys), size);
  if (!packing || !packing->is_dense(size)) table.emplace(size);
  Rows segment_of(size);
  if (!packing) {
    add_keys(*table, keys, segment_of, threads);
  } else if (table) {
    resolve_codes(*packing, keys, 1, segment_of, [&](auto codes, auto segments) { table->add(codes, segments); });
  } else {
    resolve_codes(*packing, keys, threads, segment_of, address_directly);
  }
  drop_null_keys(keys, segment_of);
  matches_ = segment_rows(segment_of, table ? table->size() : packing->count(), threads);
}

KeyIndex::~KeyIndex() = default;

Rows KeyIndex::find(std::span<const Column> keys, std::size_t size) const {
  if (matches_.rows.empty() || has_null_type(keys)) return {size, kNoRow};
  const auto& [packing, table] = *lookup_;
  Rows segment_of(size);
  if (!packing) {
    table->find(encode_for_hashing(keys, size), 0, segment_of);
  } else if (table) {
    resolve_codes(*packing, keys, 1, segment_of, [&](auto codes, auto segments) { table->find(codes, segments); });
  } else {
    resolve_codes(*packing, keys, 1, segment_of, address_directly);
  }
  drop_null_keys(keys, segment_of);
  return segment_of;
}

}  // namespace treefold
