#include "ops/packing.h"

namespace treefold {
namespace {

template <class T>
using OrderedBits = decltype(ordered_bits(T{}));

template <class T>
constexpr bool kIsText = std::is_same_v<T, std::string_view>;

}  // namespace

std::vector<SortKey> ascending(std::span<const Column> columns) {
  std::vector<SortKey> keys;
  keys.reserve(columns.size());
  for (const Column& column : columns) keys.push_back({column});
  return keys;
}

template <class T>
std::optional<KeyPacking::Digit> KeyPacking::measure(const Column& column, std::size_t size) {
  if constexpr (kIsText<T>) {
    return std::nullopt;
  } else {
    if (column.type->kind == Kind::null) return Digit{.has_null = true};
    const T* values = column.values.as<T>();
    const auto* states = column.states.as<State>();
    OrderedBits<T> least = ~OrderedBits<T>{0};
    OrderedBits<T> most = 0;
    for (std::size_t row = 0; row < size; ++row) {
      if (states != nullptr && states[row] != State::present) continue;
      least = std::min(least, ordered_bits(values[row]));
      most = std::max(most, ordered_bits(values[row]));
    }
    if (least > most) return Digit{.has_null = true};
    if (most - least >= kNoCode - 1) return std::nullopt;
    return Digit{least, static_cast<Code>(most - least) + 1, states != nullptr};
  }
}

std::optional<KeyPacking> KeyPacking::plan(std::span<const SortKey> keys, std::size_t size) {
  KeyPacking packing;
  for (const SortKey& key : keys) {
    const Column& column = key.column;
    if (!column.is_read() || column.type->is_nested()) return std::nullopt;
    const auto digit = with_value_type(*column.type, [&]<class T>(T) { return measure<T>(column, size); });
    if (!digit || __builtin_mul_overflow(packing.count_, digit->values + (digit->has_null ? 1 : 0), &packing.count_)) {
      return std::nullopt;
    }
    packing.digits_.push_back(*digit);
  }
  return packing;
}

template <class T>
void KeyPacking::add_digit(const Digit& digit, const SortKey& key, std::size_t begin, std::span<Code> codes) {
  if constexpr (!kIsText<T>) {
    const T* values = key.column.values.as<T>();
    const auto* states = key.column.states.as<State>();
    const auto least = static_cast<OrderedBits<T>>(digit.least);
    const Code count = digit.values;
    const Code base = count + (digit.has_null ? 1 : 0);
    const Code first = digit.has_null && key.nulls_first ? 1 : 0;
    const Code null = key.nulls_first ? 0 : count;
    const bool descending = key.descending;
    const bool is_null = key.column.type->kind == Kind::null;
    for (std::size_t i = 0; i < codes.size(); ++i) {
      Code place = null;
      bool is_planned = digit.has_null;
      if (!is_null && (states == nullptr || states[begin + i] == State::present)) {
        const OrderedBits<T> distance = ordered_bits(values[begin + i]) - least;
        is_planned = distance < count;
        place = first + static_cast<Code>(descending ? count - 1 - distance : distance);
      }
      codes[i] = is_planned && codes[i] != kNoCode ? (codes[i] * base) + place : kNoCode;
    }
  }
}

void KeyPacking::pack(std::span<const SortKey> keys, std::size_t begin, std::span<Code> codes) const {
  std::ranges::fill(codes, 0);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    with_value_type(*keys[i].column.type, [&]<class T>(T) { add_digit<T>(digits_[i], keys[i], begin, codes); });
  }
}

Vec<Code> KeyPacking::pack(std::span<const SortKey> keys, std::size_t size) const {
  Vec<Code> codes(size);
  pack(keys, 0, codes);
  return codes;
}

}  // namespace treefold
