// Any text as an XML name, and back. As in SQL/XML, a character that a name cannot hold is written `_x0020_`.
#pragma once

#include <string>
#include <string_view>

#include "base/vec.h"

namespace treefold {

// A colon is escaped too.
void append_xml_name(Bytes& out, std::string_view text);
bool is_xml_name(std::string_view text);

// The text that `append_xml_name` writes as `name`; or else `name` itself.
std::string original_name(std::string_view name);

// Replaces each escape that has from four to `most_digits` digits.
std::string without_escapes(std::string_view text, std::size_t most_digits);

}  // namespace treefold
