// Records on their way through a job.
#pragma once

#include <functional>

#include "base/context.h"
#include "values/column.h"

namespace treefold {

// Some consecutive records of a dataset, or all of them.
struct Batch {
  Column records;   // a struct column
  Column ordinals;  // where each record came from; null where no one source record stands for it

  [[nodiscard]] std::size_t size() const { return records.size; }
};

inline Ordinal ordinal_at(const Column& ordinals, std::size_t row) {
  return ordinals.is_missing(row) ? kNoOrdinal : static_cast<Ordinal>(ordinals.at<std::int64_t>(row));
}

inline Column ordinal_column(Vec<Ordinal> ordinals) {
  return flat_column(plain_type(Kind::integer), std::move(ordinals));
}

// A dataset, read in order. `next` does the little that must be serial. The rest is in the morsel that it
// gives, which any thread may run, once.
class Scan {
 public:
  using Morsel = std::function<Batch()>;

  Scan() = default;
  Scan(const Scan&) = delete;
  Scan& operator=(const Scan&) = delete;
  virtual ~Scan() = default;

  // About `bytes` of input, and at least one record. Null at the end.
  virtual Morsel next(std::size_t bytes) = 0;
};

// For scans of what is already in rows.
inline std::size_t rows_for_bytes(std::size_t bytes) {
  constexpr std::size_t kUsualRowBytes = 64;
  return std::max<std::size_t>(1, bytes / kUsualRowBytes);
}

}  // namespace treefold
