// Arrow's results as exceptions.
#pragma once

#include <stdexcept>
#include <utility>

namespace arrow {
class Status;
}

namespace treefold {

// Arrow refused something. The caller knows which file it was about, and makes an `Error` of it.
struct ArrowFailure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Lack of memory is a resource error, and any other failure an ArrowFailure.
void check(const arrow::Status& status);

template <class Result>
auto unwrap(Result result) {
  check(result.status());
  return std::move(result).ValueUnsafe();
}

}  // namespace treefold
