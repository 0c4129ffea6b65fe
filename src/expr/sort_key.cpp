#include "expr/sort_key.h"

#include "base/errors.h"
#include "values/date_spelling.h"
#include "values/gather.h"

namespace treefold {
namespace {

Column warn_of_dates(const Call& call) {
  const Column& texts = call.args.front();
  for (std::size_t row = 0; row < texts.size; ++row) {
    if (!is_date_that_sorts_badly(texts.text(row))) continue;
    call.warn(warning("dates-sorted-as-text", {}, "this text looks like dates, but is sorted as text",
                      "to sort by time, give it the type date in the source's `types`, or use TO_DATE"),
              row, 0);
    break;
  }
  return absent_as_null(texts.size == call.size ? texts : repeat(texts, call.size));
}

}  // namespace

ExprPtr as_sort_key(ExprPtr value) {
  if (value->type->kind != Kind::string) return value;
  return share({.form = Expr::Form::call,
                .type = value->type,
                .span = value->span,
                .name = "AS TEXT",
                .args = {value},
                .kernel = warn_of_dates});
}

}  // namespace treefold
