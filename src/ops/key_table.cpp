#include "ops/key_table.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>

namespace treefold {
namespace {

constexpr std::size_t kBlock = 32;
constexpr std::size_t kMostFirstSlots = 1024;
constexpr std::size_t kLongestInline = 7;

std::uint32_t hash_bytes(const void* bytes, std::size_t size) {
  return static_cast<std::uint32_t>(XXH3_64bits(bytes, size));
}

// In the word of a text that is stored apart. That of an inline text has the length in its top byte.
constexpr std::uint64_t kApart = std::uint64_t{1} << 63U;

}  // namespace

struct KeyTable::Probe {
  Probe() = default;
  explicit Probe(Code code) : word(code), hash(hash_bytes(&code, sizeof code)) {}
  // `text` lies in padded memory.
  explicit Probe(std::string_view text) {
    if (text.size() > kLongestInline) {
      long_text = text;
      hash = hash_bytes(text.data(), text.size());
      return;
    }
    std::memcpy(&word, text.data(), sizeof word);
    word = (word & ((std::uint64_t{1} << (8 * text.size())) - 1)) | (std::uint64_t{text.size()} << 56U);
    hash = hash_bytes(&word, sizeof word);
  }

  std::uint64_t word = 0;
  std::uint32_t hash = 0;
  std::string_view long_text;
};

KeyTable::KeyTable(std::size_t rows) : slots_(std::bit_ceil(std::min((2 * rows) + 2, kMostFirstSlots)), Slot{}) {}

// The slot that has the key, or else the free one where it belongs.
inline std::size_t KeyTable::locate(const Probe& probe) const {
  const std::size_t mask = slots_.size() - 1;
  for (std::size_t at = home_of(probe.hash);; at = (at + 1) & mask) {
    const Slot& slot = slots_[at];
    if (slot.number == kNoRow) return at;
    if (probe.long_text.empty()) {
      if (slot.word == probe.word) return at;
    } else if (slot.hash == probe.hash && slot.word >= kApart) {
      const char* stored = long_texts_.data() + (slot.word - kApart);
      std::size_t length = 0;
      std::memcpy(&length, stored, sizeof length);
      if (std::string_view(stored + sizeof length, length) == probe.long_text) return at;
    }
  }
}

inline Row KeyTable::add(const Probe& probe) {
  Slot& slot = slots_[locate(probe)];
  if (slot.number != kNoRow) return slot.number;
  const auto number = static_cast<Row>(size_++);
  slot = {probe.word, probe.hash, number};
  if (const std::size_t length = probe.long_text.size(); length != 0) {
    slot.word = kApart + long_texts_.size();
    std::memcpy(long_texts_.extend(sizeof length), &length, sizeof length);
    append(long_texts_, probe.long_text);
  }
  if (2 * size_ > slots_.size()) grow();
  return number;
}

void KeyTable::grow() {
  const Vec<Slot> old = std::exchange(slots_, Vec<Slot>(2 * slots_.size(), Slot{}));
  for (const Slot& slot : old) {
    if (slot.number == kNoRow) continue;
    std::size_t at = home_of(slot.hash);
    while (slots_[at].number != kNoRow) at = (at + 1) & (slots_.size() - 1);
    slots_[at] = slot;
  }
}

template <class KeyAt, class Resolve>
void KeyTable::each_probe(std::span<Row> numbers, const KeyAt& key_at, const Resolve& resolve) const {
  std::array<Probe, kBlock> probes;
  for (std::size_t first = 0; first < numbers.size(); first += kBlock) {
    const std::size_t count = std::min(kBlock, numbers.size() - first);
    for (std::size_t i = 0; i < count; ++i) {
      probes[i] = Probe(key_at(first + i));
      __builtin_prefetch(&slots_[home_of(probes[i].hash)]);
    }
    for (std::size_t i = 0; !long_texts_.empty() && i < count; ++i) {
      const Slot& slot = slots_[home_of(probes[i].hash)];
      __builtin_prefetch(long_texts_.data() + (slot.word >= kApart ? slot.word - kApart : 0));
    }
    for (std::size_t i = 0; i < count; ++i) numbers[first + i] = resolve(probes[i]);
  }
}

void KeyTable::add(std::span<const Code> codes, std::span<Row> numbers) {
  each_probe(numbers, [&](std::size_t i) { return codes[i]; }, [&](const Probe& probe) { return add(probe); });
}

void KeyTable::add(const Column& texts, std::size_t begin, std::span<Row> numbers) {
  each_probe(
      numbers, [&](std::size_t i) { return texts.text(begin + i); }, [&](const Probe& probe) { return add(probe); });
}

void KeyTable::find(std::span<const Code> codes, std::span<Row> numbers) const {
  each_probe(
      numbers, [&](std::size_t i) { return codes[i]; },
      [&](const Probe& probe) { return slots_[locate(probe)].number; });
}

void KeyTable::find(const Column& texts, std::size_t begin, std::span<Row> numbers) const {
  each_probe(
      numbers, [&](std::size_t i) { return texts.text(begin + i); },
      [&](const Probe& probe) { return slots_[locate(probe)].number; });
}

}  // namespace treefold
