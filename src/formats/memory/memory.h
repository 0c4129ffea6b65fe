// A caller's Arrow tables as sources and targets.
#pragma once

#include "formats/source_files.h"
#include "formats/target.h"
#include "treefold/memory.h"

namespace treefold {

// The options of file formats are passed over, so that a table can stand in for a file's records.
SourceFiles find_memory_source(const SourceSpec& spec, const Context& context);

// `receive` gets the whole dataset at its end.
std::unique_ptr<Target> make_keeping_target(const std::string& dataset, const TypePtr& records,
                                            std::function<void(MemoryTable)> receive);
// `receive` gets an empty table, and then each batch.
std::unique_ptr<Target> make_streaming_target(const std::string& dataset, const TypePtr& records,
                                              std::function<void(MemoryTable)> receive);

}  // namespace treefold
