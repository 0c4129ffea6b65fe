// Holding a written file against the one that was expected.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace treefold {

enum class Likeness : std::uint8_t {
  bytes,
  values,  // JSON as values with keys in order, CSV cell by cell, numbers exactly by value, other text by line
  values_in_any_key_order,
};

// Where the files first differ, and what each has there, on a few lines. The extension gives the format. Binary and
// compressed files are always compared by their records. Both are read into memory. Throws `Error`.
std::optional<std::string> first_difference(const std::filesystem::path& expected, const std::filesystem::path& actual,
                                            Likeness likeness);

}  // namespace treefold
