#include "expr/sequence.h"

#include "expr/branches.h"
#include "expr/typing.h"
#include "ops/group.h"
#include "values/gather.h"

namespace treefold {
namespace {

Column lists_of_one(const TypePtr& type, const Column& values) {
  const Rows present = rows_where(values.size, [&](std::size_t row) { return !values.is_missing(row); });
  Column lists = list_column(type, segment_offsets(present, values.size), gather(values, present));
  lists.states = absent_as_null(values).states;
  return lists;
}

}  // namespace

ExprPtr as_sequence(ExprPtr value) {
  if (!may_repeat(*value) || value->type->kind == Kind::null) return value;
  if (value->type->kind == Kind::json) return json_elements(std::move(value));
  const TypePtr type = array_type(value->type);
  const Span span = value->span;
  return share({.form = Expr::Form::call,
                .type = type,
                .span = span,
                .name = "SEQUENCE",
                .args = {std::move(value)},
                .kernel = [type](const Call& in) { return lists_of_one(type, in.args.front()); }});
}

ExprPtr json_elements(ExprPtr json) {
  const auto type = std::make_shared<const Type>(Type{.kind = Kind::array, .element = json->type, .takes_one = true});
  const Span span = json->span;
  return make_cast(std::move(json), type, CastMode::exact, span);
}

}  // namespace treefold
