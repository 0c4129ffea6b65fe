// The first word of a reference. docs/mapping.md gives the order in which it is looked up.
#pragma once

#include "steps/node/scope.h"

namespace treefold {

// A value, or else a node that is being bound, whose output fields the next word names.
struct Found {
  ExprPtr value;
  const Viewpoint* node = nullptr;

  explicit operator bool() const { return value || node != nullptr; }
};

struct NameUse {
  bool is_dotted = false;
  bool in_aggregate = false;
};

enum class Match : std::uint8_t { exact, any_case };

// Empty if nothing has the name.
Found look_up(const Syntax& name, NameUse use, const Viewpoint& from, const StepState& step);
Found look_up(const Syntax& name, NameUse use, const Viewpoint& from, const StepState& step, Match match);
// The row that an alias or a dataset's name stands for, or null.
ExprPtr look_up_source(const Syntax& name, const Viewpoint& from, Match match);
// Among these sources alone, or null.
ExprPtr look_up_column(const Syntax& name, std::span<const SourceView> sources, Match match);
// The word after `node`, as seen from `from`.
Found look_up_output(const Syntax& name, const Viewpoint& node, const Viewpoint& from);

// A warning if `column`, which `name` gave, lies in an element that does not repeat today, and a level above has one
// too.
std::optional<Diagnostic> shadowing_warning(const Syntax& name, const Expr& column, const Viewpoint& from);

// Whether a source in sight never held a value, so that nothing is known of its fields.
bool sees_shapeless_source(const Viewpoint& from);
Error unknown_field_error(const Syntax& name, NameUse use, const Viewpoint& from, const StepState& step);

// What a source's row is called if it is not a struct.
std::string element_name(const SourceView& source);

}  // namespace treefold
