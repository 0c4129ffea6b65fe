#include "values/gather.h"

#include <algorithm>
#include <numeric>

#include "base/parallel.h"
#include "base/shares.h"

namespace treefold {
namespace {

// Far enough ahead to cover a read from memory.
constexpr std::size_t kPrefetchDistance = 64;
// More reads can be under way for the second cache than for the first.
constexpr int kToSecondCache = 2;

template <class T>
void prefetch(const T* values, RowSpan rows, std::size_t i) {
  if (i + kPrefetchDistance < rows.size()) __builtin_prefetch(values + rows[i + kPrefetchDistance], 0, kToSecondCache);
}

template <class T>
Vec<T> gather_values(const T* values, RowSpan rows, T missing) {
  Vec<T> result(rows.size());
  T* out = result.data();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    prefetch(values, rows, i);
    out[i] = rows[i] == kNoRow ? missing : values[rows[i]];
  }
  return result;
}

struct Ranges {
  Vec<Offset> starts;   // in the old column
  Vec<Offset> offsets;  // in the new one
};

Ranges gather_ranges(const Offset* offsets, RowSpan rows) {
  Ranges ranges{Vec<Offset>(rows.size()), Vec<Offset>(rows.size() + 1)};
  Offset* starts = ranges.starts.data();
  Offset* out = ranges.offsets.data();
  Offset total = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    prefetch(offsets, rows, i);
    out[i] = total;
    starts[i] = 0;
    if (rows[i] == kNoRow) continue;
    starts[i] = offsets[rows[i]];
    total += offsets[rows[i] + 1] - starts[i];
  }
  out[rows.size()] = total;
  return ranges;
}

// A short text is copied as `kShort` bytes, which may reach into the next cache line.
template <std::size_t kShort>
Bytes gather_bytes(const char* bytes, const Ranges& ranges) {
  Bytes result(static_cast<std::size_t>(ranges.offsets.back()));
  const std::span<const Offset> starts = ranges.starts;
  const Offset* offsets = ranges.offsets.data();
  char* out = result.data();
  for (std::size_t i = 0; i < starts.size(); ++i) {
    if (i + kPrefetchDistance < starts.size()) {
      __builtin_prefetch(bytes + starts[i + kPrefetchDistance], 0, kToSecondCache);
      __builtin_prefetch(bytes + starts[i + kPrefetchDistance] + kShort - 1, 0, kToSecondCache);
    }
    out = copy_padded<kShort>(out, bytes + starts[i], static_cast<std::size_t>(offsets[i + 1] - offsets[i]));
  }
  return result;
}

Rows element_rows(const Ranges& ranges) {
  check_row_count(static_cast<std::size_t>(ranges.offsets.back()));
  Rows rows(static_cast<std::size_t>(ranges.offsets.back()));
  for (std::size_t i = 0; i < ranges.starts.size(); ++i) {
    std::iota(rows.data() + ranges.offsets[i], rows.data() + ranges.offsets[i + 1], static_cast<Row>(ranges.starts[i]));
  }
  return rows;
}

Buffer gather_states(const Column& column, RowSpan rows, bool has_gaps) {
  if (column.states) return gather_values(column.states.as<State>(), rows, State::null);
  if (!has_gaps) return {};
  Vec<State> states(rows.size());
  std::ranges::transform(rows, states.begin(), [](Row row) { return row == kNoRow ? State::null : State::present; });
  return states;
}

Column gather_rows(const Column& column, RowSpan rows, bool has_gaps) {
  if (!column.is_read()) return {.size = rows.size()};
  Column result{.type = column.type, .size = rows.size(), .states = gather_states(column, rows, has_gaps)};
  if (column.numbers) result.numbers = gather_values<std::int64_t>(column.numbers.as<std::int64_t>(), rows, 0);
  const Layout layout = column.type->layout();
  if (layout == Layout::fields) {
    for (const Column& field : column.children) result.children.push_back(gather_rows(field, rows, has_gaps));
  } else if (column.offsets) {
    Ranges ranges = gather_ranges(column.offsets.as<Offset>(), rows);
    if (layout == Layout::bytes) {
      constexpr Offset kCodeBytes = 10;
      const bool are_codes = ranges.offsets.back() <= kCodeBytes * std::ssize(rows) && !result.states;
      result.values = (are_codes ? gather_bytes<16> : gather_bytes<32>)(column.values.as<char>(), ranges);
    } else {
      result.children.push_back(gather_rows(column.elements(), element_rows(ranges), false));
    }
    result.offsets = std::move(ranges.offsets);
  } else if (layout == Layout::byte) {
    result.values = gather_values(column.values.as<bool>(), rows, false);
  } else if (layout == Layout::int128) {
    result.values = gather_values(column.values.as<Int128>(), rows, Int128{0});
  } else if (layout == Layout::real) {
    result.values = gather_values(column.values.as<double>(), rows, 0.0);
  } else {
    result.values = layout == Layout::none ? Buffer(Bytes())
                                           : gather_values<std::int64_t>(column.values.as<std::int64_t>(), rows, 0);
  }
  return result;
}

template <class T>
Buffer copy_of(const Buffer& buffer, std::size_t begin, std::size_t end) {
  if (!buffer) return {};
  Vec<T> part(end - begin);
  std::copy_n(buffer.as<T>() + begin, part.size(), part.data());
  return part;
}

// Of a buffer that some parts may lack.
template <class T>
Buffer concatenate_optional(const std::vector<Column>& parts, std::size_t size, Buffer Column::* buffer, T lacking) {
  if (std::ranges::none_of(parts, [&](const Column& part) { return static_cast<bool>(part.*buffer); })) return {};
  Vec<T> values(size, lacking);
  T* out = values.data();
  for (const Column& part : parts) {
    if (part.*buffer) std::copy_n((part.*buffer).template as<T>(), part.size, out);
    out += part.size;
  }
  return values;
}

Vec<Offset> concatenate_offsets(const std::vector<Column>& parts, std::size_t size) {
  Vec<Offset> offsets(size + 1);
  Offset* out = offsets.data();
  *out = 0;
  for (const Column& part : parts) {
    std::ranges::transform(offsets_of(part), out, [base = *out](Offset offset) { return base + offset; });
    out += part.size;
  }
  return offsets;
}

// The first write to new memory costs more than the copy, so threads share even one column.
Bytes concatenate_values(const std::vector<Column>& parts, std::size_t threads) {
  constexpr std::size_t kBytesForThread = std::size_t{4} << 20U;
  std::vector<std::size_t> starts(parts.size() + 1);
  std::transform_inclusive_scan(parts.begin(), parts.end(), starts.begin() + 1, std::plus<>(), own_value_bytes);
  Bytes values(starts.back());
  const std::size_t shares = std::max<std::size_t>(1, std::min(threads, values.size() / kBytesForThread));
  each_share(shares, parts.size(), [&](std::size_t /*share*/, std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i)
      std::copy_n(parts[i].values.as<char>(), starts[i + 1] - starts[i], values.data() + starts[i]);
  });
  return values;
}

}  // namespace

Column gather(const Column& column, RowSpan rows) {
  std::uint32_t gaps = 0;
  for (const Row row : rows) gaps |= row == kNoRow ? 1 : 0;
  return gather_rows(column, rows, gaps != 0);
}

Column slice(const Column& column, std::size_t begin, std::size_t end) {
  if (begin == 0 && end == column.size) return column;
  if (!column.is_read()) return {.size = end - begin};
  Column part{.type = column.type, .size = end - begin, .states = copy_of<State>(column.states, begin, end)};
  part.numbers = copy_of<std::int64_t>(column.numbers, begin, end);
  if (column.offsets) {
    Vec<Offset> offsets(part.size + 1);
    std::ranges::transform(offsets_of(column).subspan(begin, offsets.size()), offsets.data(),
                           [first = offsets_of(column)[begin]](Offset offset) { return offset - first; });
    part.offsets = std::move(offsets);
    begin = column.begin_of(begin);
    end = column.begin_of(end);
  }
  const Layout layout = column.type->layout();
  const std::size_t width = layout == Layout::bytes ? 1 : value_width(layout);
  part.values = copy_of<char>(column.values, begin * width, end * width);
  for (const Column& child : column.children) part.children.push_back(slice(child, begin, end));
  return part;
}

Column repeat(const Column& column, std::size_t count) { return gather_rows(column, Rows(count, 0), false); }

Column concatenate(std::vector<Column> parts, std::size_t threads) {
  if (parts.size() == 1) return std::move(parts.front());
  Column result{.type = parts.front().type};
  for (const Column& part : parts) result.size += part.size;
  check_row_count(result.size);
  if (!result.is_read()) return result;
  result.states = concatenate_optional(parts, result.size, &Column::states, State::present);
  result.numbers = concatenate_optional(parts, result.size, &Column::numbers, std::int64_t{0});
  if (parts.front().offsets) result.offsets = concatenate_offsets(parts, result.size);
  result.values = concatenate_values(parts, threads);
  result.children.resize(parts.front().children.size());
  const std::size_t count = result.children.size();
  parallel_for(threads, count, [&](std::size_t child) {
    std::vector<Column> pieces;
    pieces.reserve(parts.size());
    for (Column& part : parts) pieces.push_back(std::move(part.children[child]));
    result.children[child] = concatenate(std::move(pieces), count == 1 ? threads : 1);
  });
  return result;
}

Column blank_out(const Column& column, std::span<const bool> drop, State state) {
  if (std::ranges::count(drop, true) == 0) return column;
  Rows rows(column.size);
  Vec<State> states(column.size);
  for (std::size_t row = 0; row < column.size; ++row) {
    rows[row] = drop[row] ? kNoRow : static_cast<Row>(row);
    states[row] = drop[row] ? state : column.state(row);
  }
  Column result = gather_rows(column, rows, true);
  result.states = std::move(states);
  return result;
}

void drop_unused(Column& column, const Usage& usage) {
  if (usage.is_whole() || !column.is_read()) return;
  if (column.type->kind == Kind::array) drop_unused(column.children.front(), usage);
  for (std::size_t i = 0; i < column.type->fields.size(); ++i) {
    if (const Usage* field = usage.field(i)) {
      drop_unused(column.children[i], *field);
    } else {
      column.children[i] = {.size = column.size};
    }
  }
}

Batch concatenate(std::vector<Batch> batches, const TypePtr& type, std::size_t threads) {
  if (batches.empty()) return {missing_column(type, 0), ordinal_column({})};
  std::vector<Column> records;
  std::vector<Column> ordinals;
  for (Batch& batch : batches) {
    records.push_back(std::move(batch.records));
    ordinals.push_back(std::move(batch.ordinals));
  }
  return {concatenate(std::move(records), threads), concatenate(std::move(ordinals))};
}

Column absent_as_null(Column column) {
  if (!column.states) return column;
  Vec<State> states(column.size);
  for (std::size_t row = 0; row < column.size; ++row)
    states[row] = column.is_missing(row) ? State::null : State::present;
  column.states = std::move(states);
  return column;
}

}  // namespace treefold
