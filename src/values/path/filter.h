// The condition of a `[?...]` selector, well typed as RFC 9535 demands.
#pragma once

#include "values/path/path.h"

namespace treefold {

struct PathFilter {
  enum class Form : std::uint8_t {
    // Values:
    literal,
    length,
    count,
    value,
    // Matches. As a value it is the only match, and as a test it holds if there is any.
    query,
    // Tests:
    any,
    all,
    negation,
    equal,
    less,
    less_or_equal,
    match,
    search,
  };

  Form form = Form::literal;
  std::vector<PathFilter> args;
  std::string json;                   // literal
  bool from_root = false;             // query: it starts with `$`, not `@`
  std::vector<PathSegment> segments;  // query
};

}  // namespace treefold
