// The flags that every command has.
#pragma once

#include "command.h"
#include "treefold/job.h"

namespace treefold::cli {

// The flags that have a default in the environment, and their variables.
inline const std::map<std::string, std::string> kVariables = {
    {"threads", "TREEFOLD_THREADS"},
    {"batch-size", "TREEFOLD_BATCH_SIZE"},
    {"spill-size", "TREEFOLD_SPILL_SIZE"},
    {"memory-limit", "TREEFOLD_MEMORY_LIMIT"},
};

const FlagGroup& common_flags();

// From the flags and the environment. Progress and notes go to `console`, and Ctrl-C cancels.
Settings settings_of(const Arguments& arguments, Console& console);

// The value of a flag that takes a whole number, if it was given.
std::optional<std::uint64_t> count_of(const Arguments& arguments, const std::string& name);

}  // namespace treefold::cli
