// Lets a tool watch what the names in a mapping are found to stand for.
#pragma once

#include <functional>
#include <utility>

#include "expr/expr.h"

namespace treefold {

// Hears of the first word of each reference that its thread binds while it lives.
class MeaningListener {
 public:
  using Hear = std::function<void(const Span& name, const Expr& value)>;

  explicit MeaningListener(Hear hear) : hear_(std::move(hear)), outer_(std::exchange(current_, this)) {}
  MeaningListener(const MeaningListener&) = delete;
  MeaningListener& operator=(const MeaningListener&) = delete;
  ~MeaningListener() { current_ = outer_; }

  static void tell(const Span& name, const ExprPtr& value) {
    if (current_ != nullptr && value) current_->hear_(name, *value);
  }

 private:
  static inline thread_local MeaningListener* current_ = nullptr;
  Hear hear_;
  MeaningListener* outer_;
};

}  // namespace treefold
