// `run --spark`. Spark is driven from Python, so the program gives way to `python -m treefold.spark`.
#pragma once

#include "command.h"

namespace treefold::cli {

Flag spark_flag();

// Returns only by throwing.
[[noreturn]] void hand_over_to_spark(const Arguments& arguments, Console& console);

}  // namespace treefold::cli
