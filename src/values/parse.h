// Text to a value of a type that was asked for.
#pragma once

#include <optional>

#include "values/builder.h"
#include "values/number.h"

namespace treefold {

// `true` or `false`, in any letter case.
std::optional<bool> parse_boolean(std::string_view text);

// False where `push_parsed` is sure to throw, which takes a hundred times as long.
bool may_spell(std::string_view text, const Type& type);

// Adds the value that `text` spells in the builder's type, or throws BadValue and adds nothing. Binary is
// base64, and nested values are JSON.
void push_parsed(ColumnBuilder& builder, std::string_view text, Rounding rounding, char point = '.');

// Why `shown` cannot be a `type`. `would_round` says that rounding alone is in the way.
[[noreturn]] void throw_misfit(std::string_view shown, const Type& type, bool would_round);

}  // namespace treefold
