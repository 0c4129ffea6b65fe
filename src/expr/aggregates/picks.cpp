// MIN, MAX, FIRST and LAST. Each picks a row of every segment, so they work on any type.
#include "expr/aggregates/binders.h"
#include "ops/packing.h"
#include "values/gather.h"

namespace treefold::aggregates {
namespace {

// Keeps a segment's first value until `replaces(row, kept)` prefers a later one.
template <class Replaces>
Column pick(const Column& column, Bounds bounds, const Replaces& replaces) {
  Rows picked(bounds.size() - 1);
  for (std::size_t index = 0; index < picked.size(); ++index) {
    Row kept = kNoRow;
    Segment(bounds, index).each_present(column, [&](std::size_t row) {
      if (kept == kNoRow || replaces(row, kept)) kept = static_cast<Row>(row);
    });
    picked[index] = kept;
  }
  return gather(column, picked);
}

// Values are ordered as `order_by` has them.
Column pick_extreme(const Column& column, Bounds bounds, bool greatest) {
  const bool is_composite = column.type->is_nested() || column.type->kind == Kind::json;
  const Column keys = is_composite ? encode_keys(ascending({&column, 1}), column.size) : column;
  return with_value_type(*keys.type, [&]<class T>(T) {
    const auto key_at = [&](std::size_t row) {
      if constexpr (std::is_same_v<T, double>) {
        return ordered_bits(keys.at<T>(row));
      } else {
        return keys.at<T>(row);
      }
    };
    return pick(column, bounds, [&](std::size_t row, std::size_t kept) {
      return greatest ? key_at(kept) < key_at(row) : key_at(row) < key_at(kept);
    });
  });
}

void bind_extreme(Expr& call, bool greatest) {
  call.type = call.args[0]->type;
  call.reducer = [greatest](Args args, Bounds bounds) { return pick_extreme(args[0], bounds, greatest); };
}

void bind_end(Expr& call, bool last) {
  call.type = call.args[0]->type;
  call.reducer = [last](Args args, Bounds bounds) {
    return pick(args[0], bounds, [last](std::size_t, std::size_t) { return last; });
  };
}

}  // namespace

void bind_min(Expr& call) { bind_extreme(call, false); }
void bind_max(Expr& call) { bind_extreme(call, true); }
void bind_first(Expr& call) { bind_end(call, false); }
void bind_last(Expr& call) { bind_end(call, true); }

}  // namespace treefold::aggregates
