// Where more elements can be added to a JSON file's array.
#pragma once

#include <optional>
#include <string>

#include "storage/file_system.h"

namespace treefold {

struct ArrayEnd {
  std::uint64_t offset = 0;  // just after the last element, or after the opening bracket
  bool has_elements = false;
};

// The text must be one array, or with `block` an object whose one member of that name is an array; otherwise this
// throws BadValue. It follows quotes and brackets, and leaves the values unread. None for a blank text.
std::optional<ArrayEnd> find_array_end(InputStream& text, const std::optional<std::string>& block);

}  // namespace treefold
