// The `from` step in its plainest reading: a row at a time, with nested loops. It shares no code with the engine.
#pragma once

#include "property/model.h"

namespace property {

struct Verdict {
  enum class Is : std::uint8_t {
    output,
    must_fail,  // a struct of several rows or a bad map key would be written
    may_fail,   // the same in a row that is dropped, which the engine need not compute
    too_large,
  };

  Is is = Is::output;
  std::string ndjson;
};

Verdict interpret(const Job& job);

}  // namespace property
