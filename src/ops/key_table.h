// A hash table that numbers keys in order of first appearance.
//
// It uses open addressing. A slot holds a number or a text of up to 11 bytes itself, and the place of a longer
// text. Keys are handled a block at a time, so that the cache misses of a block overlap.
#pragma once

#include "ops/packing.h"

namespace treefold {

class KeyTable {
 public:
  // It grows as needed. `rows` only keeps the table of a few rows small.
  explicit KeyTable(std::size_t rows);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t bytes() const { return (slots_.size() * sizeof(Slot)) + long_texts_.size(); }

  // Makes room for so many keys, which saves growing.
  void reserve(std::size_t keys);

  // Each fills `numbers`, which is as long as `codes`, or stands for the rows of `keys` from `begin` on. `keys` is as
  // `encode_for_hashing` gives it, and null is a key like any other. `find` gives `kNoRow` for one that was never
  // added.
  void add(std::span<const Code> codes, std::span<Row> numbers);
  void add(const Column& keys, std::size_t begin, std::span<Row> numbers);
  void find(std::span<const Code> codes, std::span<Row> numbers) const;
  void find(const Column& keys, std::size_t begin, std::span<Row> numbers) const;

 private:
  struct Slot {
    std::uint64_t word = 0;
    std::uint32_t tail = 0;  // 0 in a free slot
    Row number = kNoRow;
  };
  struct Keys;
  class Block;

  [[nodiscard]] std::string_view long_text(const Slot& slot) const;
  std::uint64_t find_at_homes(const Block& block, Row* numbers) const;
  [[nodiscard]] std::size_t locate(const Block& block, std::size_t key) const;
  Row add(const Block& block, std::size_t key);
  void add(const Keys& keys, std::span<Row> numbers);
  void find(const Keys& keys, std::span<Row> numbers) const;

  Vec<Slot> slots_;   // a power of two, at most half of them used
  Bytes long_texts_;  // each after its length
  std::size_t size_ = 0;
};

}  // namespace treefold
