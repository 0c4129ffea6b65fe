// The datasets in a file of each kind. All take a bounded time, and say where a count is only of the file's start.
#pragma once

#include "storage/input_file.h"
#include "treefold/workbench/contents.h"

namespace treefold {

inline constexpr std::size_t kMostFieldsOfPart = 12;

std::vector<FilePart> sheets_of(const InputFile& file, Context& context);
// `address` is how a mapping names the database.
std::vector<FilePart> tables_of(const std::string& file, const std::string& address, Context& context);
// These two give the file as it is, and then what it can be split by.
std::vector<FilePart> repeating_elements_of(const InputFile& file);
std::vector<FilePart> arrays_of(const InputFile& file);

}  // namespace treefold
