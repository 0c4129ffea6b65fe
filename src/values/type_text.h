// Types as users write them: `decimal(10,2)`, `array<struct<id: integer>>`.
#pragma once

#include <string>

#include "base/span.h"
#include "values/type.h"

namespace treefold {

std::string type_name(const Type& type);
// Like `type_name`, but short enough for a message: a struct's fields are left out.
std::string brief_type_name(const Type& type);
// A line for each field of a struct, with those below it indented.
std::string type_tree(const Type& record);

// A field's name as an expression or a type spells it: in double quotes unless it is one plain word.
std::string spell_name(std::string_view name);

// Both throw a mapping error. The second reads a type from `offset` on, and moves `offset` past it.
TypePtr parse_type(const Text& text);
TypePtr parse_type_at(const Text& text, std::size_t& offset);

}  // namespace treefold
