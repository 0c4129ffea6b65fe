#include "ops/key_table.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>

#include "base/byte_masks.h"
#include "base/short_text.h"

namespace treefold {
namespace {

constexpr std::size_t kBlock = 64;  // a bit of a mask for each key
constexpr std::size_t kMostFirstSlots = 1024;
constexpr std::size_t kLongestInline = 11;
constexpr unsigned kHashBits = 31;

// A slot's tail has the last three bytes of an inline text, and above them a tag: the text's length plus 1, or one of
// these. That of a text which is stored apart has the top bit, and below it the hash.
constexpr unsigned kTagShift = 24;
constexpr std::uint32_t kNumberTail = (kLongestInline + 2) << kTagShift;
constexpr std::uint32_t kNullTail = (kLongestInline + 3) << kTagShift;
constexpr std::uint32_t kApart = std::uint32_t{1} << kHashBits;

// The constants are the first digits of some square roots' fractions.
[[gnu::always_inline]] inline std::uint32_t hash_words(const ShortText& words) {
  const std::uint64_t mixed = mix_words(words[0] ^ 0x6A09E667F3BCC908, words[1] ^ 0xBB67AE8584CAA73B) +
                              mix_words(words[2] ^ 0x3C6EF372FE94F82B, words[3] ^ 0xA54FF53A5F1D36F1);
  return static_cast<std::uint32_t>((mixed * 0x510E527FADE682D1) >> (64 - kHashBits));
}

std::size_t home_of(std::uint32_t hash, std::size_t slots) { return (hash * slots) >> kHashBits; }

}  // namespace

// Either words or texts.
struct KeyTable::Keys {
  explicit Keys(std::span<const Code> codes) : words(codes.data()) {}
  Keys(const Column& column, std::size_t begin) : states(column.states ? column.states.as<State>() + begin : nullptr) {
    if (column.offsets) {
      offsets = column.offsets.as<Offset>() + begin;
      bytes = column.values.as<char>();
    } else {
      words = column.values.as<std::uint64_t>() + begin;
    }
  }

  [[nodiscard]] std::string_view text(std::size_t row) const {
    return {bytes + offsets[row], bytes + offsets[row + 1]};
  }

  const State* states = nullptr;
  const std::uint64_t* words = nullptr;
  const Offset* offsets = nullptr;
  const char* bytes = nullptr;
};

// Some keys, as slots would hold them. Each pass over them is a short loop, of which many rounds run at once.
class KeyTable::Block {
 public:
  Block(const Keys& keys, std::size_t first, std::size_t end)
      : size(std::min(kBlock, end - first)), keys_(keys), first_(first) {
    if (has_texts()) {
      for (std::size_t i = 0; i < size; ++i) set_text(i, text(i));
    } else {
      for (std::size_t i = 0; i < size; ++i) set_word(i, keys_.words[first + i], kNumberTail);
    }
    for (std::size_t i = 0; keys.states != nullptr && i < size; ++i) {
      if (keys.states[first + i] != State::present) set_word(i, 0, kNullTail);
    }
  }

  [[nodiscard]] bool has_texts() const { return keys_.offsets != nullptr; }
  [[nodiscard]] std::string_view text(std::size_t i) const { return keys_.text(first_ + i); }
  [[nodiscard]] bool is_long(std::size_t i) const { return tails[i] >= kApart; }

  std::size_t size;
  std::array<std::uint64_t, kBlock> words;
  std::array<std::uint32_t, kBlock> tails;
  std::array<std::uint32_t, kBlock> hashes;

 private:
  void set_word(std::size_t i, std::uint64_t word, std::uint32_t tail) {
    words[i] = word;
    tails[i] = tail;
    hashes[i] = hash_words({word, tail});
  }

  [[gnu::always_inline]] void set_text(std::size_t i, std::string_view text) {
    if (text.size() > sizeof(ShortText)) {
      words[i] = 0;
      hashes[i] = static_cast<std::uint32_t>(XXH3_64bits(text.data(), text.size()) >> (64 - kHashBits));
      tails[i] = kApart | hashes[i];
      return;
    }
    ShortText filled = zero_filled(text);
    filled[1] ^= (text.size() + 1) << kTagShift;
    words[i] = filled[0];
    hashes[i] = hash_words(filled);
    const auto if_long = static_cast<std::uint32_t>((kLongestInline - text.size()) >> 32U);
    tails[i] = ((kApart | hashes[i]) & if_long) | (static_cast<std::uint32_t>(filled[1]) & ~if_long);
  }

  Keys keys_;
  std::size_t first_;
};

KeyTable::KeyTable(std::size_t rows) : slots_(std::bit_ceil(std::min((2 * rows) + 2, kMostFirstSlots)), Slot{}) {}

inline std::string_view KeyTable::long_text(const Slot& slot) const {
  const char* stored = long_texts_.data() + slot.word;
  return {stored + sizeof(std::uint64_t), word_at(stored)};
}

// Gives a mask of the keys that are not at their homes. Which they are cannot be predicted, so no branch asks.
std::uint64_t KeyTable::find_at_homes(const Block& block, Row* numbers) const {
  const auto home = [slots = slots_.data(), count = slots_.size(), &block](std::size_t i) -> const Slot& {
    return slots[home_of(block.hashes[i], count)];
  };
  for (std::size_t i = 0; i < block.size; ++i) __builtin_prefetch(&home(i));
  std::uint64_t others = 0;
  for (std::size_t i = block.size; i-- > 0;) {
    const Slot slot = home(i);
    numbers[i] = slot.number;
    others = (2 * others) + (((slot.tail ^ block.tails[i]) | (slot.word ^ block.words[i])) != 0 ? 1 : 0);
  }
  if (long_texts_.empty()) return others;
  std::uint64_t to_compare = 0;
  for (std::size_t i = block.size; i-- > 0;) {
    const Slot slot = home(i);
    const std::uint64_t has_hash = (slot.tail == block.tails[i] ? 1U : 0U) & (slot.tail >> kHashBits);
    to_compare = (2 * to_compare) + has_hash;
    __builtin_prefetch(long_texts_.data() + (slot.word * has_hash));
  }
  others &= ~to_compare;
  while (to_compare != 0) {
    const std::size_t i = take_lowest_bit(to_compare);
    if (long_text(home(i)) != block.text(i)) others |= std::uint64_t{1} << i;
  }
  return others;
}

// The slot that has the key, or else the free one where it belongs.
inline std::size_t KeyTable::locate(const Block& block, std::size_t key) const {
  const std::size_t mask = slots_.size() - 1;
  for (std::size_t at = home_of(block.hashes[key], slots_.size());; at = (at + 1) & mask) {
    const Slot& slot = slots_[at];
    if (slot.number == kNoRow) return at;
    if (slot.tail != block.tails[key]) continue;
    if (block.is_long(key) ? long_text(slot) == block.text(key) : slot.word == block.words[key]) return at;
  }
}

inline Row KeyTable::add(const Block& block, std::size_t key) {
  Slot& slot = slots_[locate(block, key)];
  if (slot.number != kNoRow) return slot.number;
  const auto number = static_cast<Row>(size_++);
  slot = {block.words[key], block.tails[key], number};
  if (block.is_long(key)) {
    const std::uint64_t length = block.text(key).size();
    slot.word = long_texts_.size();
    std::memcpy(long_texts_.extend(sizeof length), &length, sizeof length);
    copy_padded(long_texts_.extend(length), block.text(key).data(), length);
  }
  if (2 * size_ > slots_.size()) reserve(size_);
  return number;
}

void KeyTable::reserve(std::size_t keys) {
  if (2 * keys <= slots_.size()) return;
  const Vec<Slot> old = std::exchange(slots_, Vec<Slot>(std::bit_ceil(2 * keys), Slot{}));
  for (const Slot& slot : old) {
    if (slot.number == kNoRow) continue;
    std::size_t at =
        home_of(slot.tail >= kApart ? slot.tail - kApart : hash_words({slot.word, slot.tail}), slots_.size());
    while (slots_[at].number != kNoRow) at = (at + 1) & (slots_.size() - 1);
    slots_[at] = slot;
  }
}

void KeyTable::add(const Keys& keys, std::span<Row> numbers) {
  // A few keys that are looked up often should each have a home of their own.
  if (numbers.size() >= 2 * kMostFirstSlots) reserve(kMostFirstSlots);
  for (std::size_t first = 0; first < numbers.size(); first += kBlock) {
    const Block block(keys, first, numbers.size());
    for (std::uint64_t others = find_at_homes(block, &numbers[first]); others != 0;) {
      const std::size_t i = take_lowest_bit(others);
      numbers[first + i] = add(block, i);
    }
  }
}

void KeyTable::find(const Keys& keys, std::span<Row> numbers) const {
  for (std::size_t first = 0; first < numbers.size(); first += kBlock) {
    const Block block(keys, first, numbers.size());
    for (std::uint64_t others = find_at_homes(block, &numbers[first]); others != 0;) {
      const std::size_t i = take_lowest_bit(others);
      numbers[first + i] = slots_[locate(block, i)].number;
    }
  }
}

void KeyTable::add(std::span<const Code> codes, std::span<Row> numbers) { add(Keys(codes), numbers); }

void KeyTable::add(const Column& keys, std::size_t begin, std::span<Row> numbers) { add(Keys(keys, begin), numbers); }

void KeyTable::find(std::span<const Code> codes, std::span<Row> numbers) const { find(Keys(codes), numbers); }

void KeyTable::find(const Column& keys, std::size_t begin, std::span<Row> numbers) const {
  find(Keys(keys, begin), numbers);
}

}  // namespace treefold
