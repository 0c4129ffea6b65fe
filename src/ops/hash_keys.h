// Keys of any type in the form that a KeyTable takes.
#pragma once

#include "ops/key_table.h"

namespace treefold {

// Whether the column's own bytes are equal exactly when its values are, nulls aside.
inline bool is_plain_text(const Column& column) {
  return column.is_read() && (column.type->kind == Kind::string || column.type->kind == Kind::binary);
}

// A binary column without gaps. It is as `encode_keys` gives, but only equal as the values are, and so shorter.
Column encode_compactly(std::span<const Column> keys, std::size_t size);

// A lone text or 64-bit number as it is, and other keys compactly.
Column encode_for_hashing(std::span<const Column> keys, std::size_t size);

// Adds all rows of `keys` in their order, and fills `numbers`.
void add_keys(KeyTable& table, std::span<const Column> keys, std::span<Row> numbers, std::size_t threads);

}  // namespace treefold
