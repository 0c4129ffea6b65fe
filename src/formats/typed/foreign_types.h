// The types of other programs as ours, and the notes in a schema by which ours are read back.
#pragma once

#include <initializer_list>

#include "base/errors.h"
#include "values/column.h"

namespace treefold {

inline constexpr const char* kTypeKey = "treefold:type";
inline constexpr const char* kInlinedKey = "treefold:inlined";
inline constexpr const char* kDescriptionKey = "description";

// The type that `note` spells if it is of one of `kinds`, and otherwise `stored`. Other programs pass notes on with
// columns that they have changed, so a note counts only where it can hold.
TypePtr noted_type(const std::string& note, std::initializer_list<Kind> kinds, TypePtr stored);
Field noted_field(std::string name, TypePtr type, bool noted_as_inlined, std::string description);

BadValue nested_too_deep();

// A repeated name gets a number. Throws BadValue for a name that is not UTF-8.
TypePtr foreign_struct(std::vector<Field> fields, std::string struct_name = {});
// With nested keys, an array of the entries.
TypePtr foreign_map(TypePtr key, TypePtr value);

// The one type beside null, or the plain type that all others share, or else json.
TypePtr union_type(std::span<const TypePtr> branches);
// The values of a union. Each row takes the next value of the branch that `choices` names.
Column merge_branches(const TypePtr& type, std::vector<Column> branches, std::span<const std::size_t> choices);
// The row that takes the value at `index` in `branch`.
std::size_t row_of_branch_value(std::span<const std::size_t> choices, std::size_t branch, std::size_t index);

}  // namespace treefold
