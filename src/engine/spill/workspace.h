// How a run shares out its memory.
//
// After what the program and each thread's batches need, a quarter holds tables between pipelines. Another quarter is
// the piece that an operator works on, which takes twice that while it is put together and indexed.
#pragma once

#include <atomic>

#include "base/context.h"
#include "base/errors.h"

namespace treefold {

class Workspace {
 public:
  // `spill_bytes`, unless it is 0, stands in for both quarters.
  Workspace(Context& context, std::size_t spill_bytes);

  [[nodiscard]] Context& context() const { return *context_; }
  // Inputs that weigh more are divided.
  [[nodiscard]] std::size_t piece_weight() const { return piece_weight_; }
  // What cannot be divided may weigh so much.
  [[nodiscard]] std::size_t most_weight() const { return most_weight_; }
  // What one thread reads at once when it moves a table.
  [[nodiscard]] std::size_t run_weight(std::size_t places = 1) const;
  // Into how many pieces to divide at once.
  [[nodiscard]] std::size_t pieces_for(std::size_t weight) const;

  // Null if the tables in memory weigh too much already. They weigh less again when the result goes.
  std::shared_ptr<const void> hold(std::size_t weight);

  // "<what> takes about ... MB", for what weighs more than `most_weight`.
  [[nodiscard]] Error too_heavy(std::string_view what, std::size_t weight, std::string_view remedy) const;

 private:
  Context* context_;
  std::size_t quarter_;
  std::size_t piece_weight_;
  std::size_t most_weight_;
  std::atomic<std::size_t> held_ = 0;
};

}  // namespace treefold
