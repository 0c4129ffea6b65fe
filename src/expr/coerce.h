// The conversions that the language makes by itself, and the constants that it works out ahead of the run.
#pragma once

#include <string>
#include <vector>

#include "base/errors.h"
#include "expr/expr.h"

namespace treefold {

inline bool is_constant(const ExprPtr& expr) { return expr->form == Expr::Form::constant; }
ExprPtr null_constant(const TypePtr& type = plain_type(Kind::null));
ExprPtr boolean_constant(bool value);
ExprPtr integer_constant(std::int64_t value);
ExprPtr text_constant(std::string_view value);

// A constant, if all of its args are and computing it raises no error and no warning. Otherwise `expr` itself.
ExprPtr fold(Expr expr);
// The lazy forms: choice, coalesce, all and any.
ExprPtr make_form(Expr::Form form, TypePtr type, std::vector<ExprPtr> args, const Span& span);

// For messages: "column Price of Detail (decimal(18,2))".
std::string describe(const Expr& expr);
// "CAST(Price AS string)".
std::string spell_cast(const Expr& expr, std::string_view type);
Error constant_error(const BadValue& bad, const Span& span);

// An exact cast that nobody wrote. A constant that does not survive it is a mapping error.
ExprPtr convert(ExprPtr value, const TypePtr& type);

// A column that is text only because it is a key stays a number where it is computed with. `as_written` undoes that.
// Both leave any other value as it is.
ExprPtr as_number(ExprPtr value);
ExprPtr as_written(const ExprPtr& value);

// In `json` or a list of it, makes numbers of the texts that spell one as JSON would: "2", but not "02".
ExprPtr unquote_numbers(ExprPtr value);

enum class Purpose : std::uint8_t {
  results,   // any of them may become one result, so `json` stays `json`
  ordering,  // they are compared, so `json` becomes what the others are
  extremes,  // as for ordering, and one of them becomes the result
  equality,  // exactly; an inferred integer beside inferred text is taken as it was written
};

// Converts all `values` to one type, and gives it.
TypePtr unify(std::span<ExprPtr> values, Purpose purpose, const Span& span);
Diagnostic compared_as_text_warning(const Expr& number, const Expr& text, const Span& span);
// For `values` that are tested for equality, as they were before `unify`.
void warn_if_compared_as_text(std::span<const ExprPtr> values, const Span& span, std::vector<Diagnostic>& warnings);
// Stands in for an array's elements or a map's keys, so that they are typed as any reference is. Not to be evaluated.
ExprPtr any_element_of(const Expr& list);

}  // namespace treefold
