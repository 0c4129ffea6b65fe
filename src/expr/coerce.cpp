#include "expr/coerce.h"

#include <algorithm>
#include <limits>

#include "base/strings.h"
#include "expr/evaluate.h"
#include "expr/rounded_results.h"
#include "expr/typing.h"
#include "values/builder.h"
#include "values/number.h"
#include "values/print.h"
#include "values/type_text.h"

namespace treefold {
namespace {

// The expression as the mapping has it, if that is short.
std::string_view written(const Expr& expr) {
  constexpr std::size_t kLongest = 60;
  if (!expr.span.source || expr.span.length > kLongest) return {};
  const std::string_view text = std::string_view(expr.span.source->text).substr(expr.span.offset, expr.span.length);
  return text.find('\n') == std::string_view::npos ? text : std::string_view();
}

bool is_inferred_reference(const Expr& expr) { return expr.type->inferred && is_reference(expr); }

bool is_written_key(const ExprPtr& value) {
  return is_inferred_reference(*value) && value->type->is_exact() && value->type->scale == 0;
}

bool is_inferred_text(const ExprPtr& value) {
  return is_inferred_reference(*value) && value->type->kind == Kind::string;
}

// Text is read as a timestamp with its offset, if it has one, so that nothing is lost or refused.
TypePtr type_beside_text(const Type& temporal, Purpose purpose) {
  if (temporal.kind == Kind::time) return temporal_type(Kind::time, temporal.scale);
  const Kind kind = purpose == Purpose::results ? std::max(temporal.kind, Kind::timestamp) : Kind::timestamptz;
  return temporal_type(kind, std::max(temporal.scale, kMicroseconds));
}

TypePtr type_beside_json(const TypePtr& other) {
  if (other->is_number()) return plain_type(Kind::real);
  if (other->is_temporal()) return type_beside_text(*other, Purpose::ordering);
  return plain_type(other->is_nested() ? Kind::json : other->kind);
}

// Null where the two do not mix.
TypePtr meet(const TypePtr& a, const TypePtr& b, Purpose purpose) {
  for (const auto& [one, other] : {std::pair(a, b), std::pair(b, a)}) {
    if (one->kind == Kind::string && other->is_temporal()) return type_beside_text(*other, purpose);
    if (one->kind == Kind::json && other->kind != Kind::null && purpose != Purpose::results) {
      return type_beside_json(other);
    }
  }
  return common_type(a, b);
}

// A constant takes the others' type where it can, which spares converting a whole column.
bool adapts(const ExprPtr& value, const TypePtr& type) {
  const Type& own = *value->type;
  const bool is_alike = (own.is_exact() && type->is_exact() && own.scale <= type->scale) ||
                        (own.kind == Kind::string && type->is_temporal());
  return is_constant(value) && is_alike && is_constant(make_cast(value, type, CastMode::exact, value->span));
}

Error mismatch(const Expr& a, const Expr& b, Purpose purpose, const Span& span) {
  Error error = mapping_error("type-mismatch", span,
                              purpose == Purpose::results
                                  ? fmt::format("{} and {} have no type in common", describe(a), describe(b))
                                  : fmt::format("cannot compare {} with {}", describe(a), describe(b)));
  const Expr& text = a.type->kind == Kind::string ? a : b;
  const Expr& other = &text == &a ? b : a;
  if (text.type->kind != Kind::string || other.type->is_nested()) {
    return error.with_hint(fmt::format("convert one of them; {} holds any value", spell_cast(a, "json")));
  }
  return error.with_hint(
      fmt::format("write {} or {}", spell_cast(other, "string"), spell_cast(text, brief_type_name(*other.type))));
}

Column unquoted_numbers(Column column) {
  if (column.type->is_nested()) {
    column.children.front() = unquoted_numbers(std::move(column.children.front()));
    return column;
  }
  ColumnBuilder out(column.type);
  for (std::size_t row = 0; row < column.size; ++row) {
    if (column.is_missing(row)) {
      out.push_missing();
      continue;
    }
    const std::string_view json = column.text(row);
    const std::string_view inside = json.starts_with('"') ? json.substr(1, json.size() - 2) : std::string_view();
    out.push(!inside.empty() && scan_numeral(inside, NumberGrammar::json) ? inside : json);
  }
  return std::move(out).finish();
}

bool may_change_as_double(const ExprPtr& value) {
  if (!value->type->is_exact()) return false;
  if (!is_constant(value) || value->value.is_missing(0)) {
    return value->type->whole_digits() + value->type->scale > std::numeric_limits<double>::digits10;
  }
  const std::string text = value_text(value->value, 0);
  const auto numeral = scan_numeral(text, NumberGrammar::json);
  return !numeral || !double_holds(*numeral);
}

bool may_round(const ExprPtr& value, const Type& to) {
  if (to.kind == Kind::real) return may_change_as_double(value);
  return to.is_nested() && value->type->kind == to.kind && !same_type(*value->type, to);
}

// As doubles, numbers that differ may be equal. As `json` they are compared digit by digit.
void compare_numbers_exactly(std::span<ExprPtr> values) {
  const auto any_is = [&](Kind kind) {
    return std::ranges::any_of(values, [&](const ExprPtr& value) { return value->type->kind == kind; });
  };
  const auto is_number = [](const ExprPtr& value) { return value->type->is_number(); };
  const auto fits = [&](const ExprPtr& value) {
    return is_number(value) || value->type->kind == Kind::json || value->type->kind == Kind::null;
  };
  if (!std::ranges::all_of(values, fits) || std::ranges::none_of(values, is_number)) return;
  if (!any_is(Kind::json) && !(any_is(Kind::real) && std::ranges::any_of(values, may_change_as_double))) return;
  for (ExprPtr& value : values) {
    value = value->type->kind == Kind::json ? unquote_numbers(value) : convert(value, plain_type(Kind::json));
  }
}

void read_keys_as_written(std::span<ExprPtr> values) {
  if (std::ranges::none_of(values, is_inferred_text)) return;
  for (ExprPtr& value : values) {
    if (is_written_key(value)) value = convert(value, plain_type(Kind::string));
  }
}

}  // namespace

ExprPtr null_constant(const TypePtr& type) { return make_constant(missing_column(type, 1)); }

ExprPtr boolean_constant(bool value) { return make_constant(single_value(plain_type(Kind::boolean), value)); }

ExprPtr integer_constant(std::int64_t value) { return make_constant(single_value(plain_type(Kind::integer), value)); }

ExprPtr text_constant(std::string_view value) { return make_constant(single_value(plain_type(Kind::string), value)); }

ExprPtr fold(Expr expr) {
  if (expr.is_volatile || !std::ranges::all_of(expr.args, is_constant)) return share(std::move(expr));
  Context context;
  try {
    Column value = evaluate_constant(expr, context);
    return context.take_warnings().empty() ? make_constant(std::move(value), expr.span) : share(std::move(expr));
  } catch (const Error&) {
    // It is raised again if a row gets here.
    return share(std::move(expr));
  }
}

ExprPtr make_form(Expr::Form form, TypePtr type, std::vector<ExprPtr> args, const Span& span) {
  return fold({.form = form, .type = std::move(type), .span = span, .args = std::move(args)});
}

std::string describe(const Expr& expr) {
  std::string what = expr.origin;
  if (what.empty()) what = expr.form == Expr::Form::constant ? show_value(expr.value, 0) : std::string(written(expr));
  return fmt::format("{} ({})", what.empty() ? "a value" : what, brief_type_name(*expr.type));
}

std::string spell_cast(const Expr& expr, std::string_view type) {
  return fmt::format("CAST({} AS {})", written(expr).empty() ? "..." : written(expr), type);
}

Error constant_error(const BadValue& bad, const Span& span) {
  return mapping_error("bad-constant", span, bad.message).with_hint(bad.hint);
}

ExprPtr convert(ExprPtr value, const TypePtr& type) {
  const Span span = value->span;
  if (!is_constant(value)) return make_cast(std::move(value), type, CastMode::exact, span);
  try {
    return make_constant(cast(value->value, type, CastMode::exact), span);
  } catch (const BadValue& bad) {
    throw constant_error(bad, span);
  }
}

ExprPtr as_number(ExprPtr value) {
  if (!value->type->number) return value;
  Expr number{.form = Expr::Form::cast, .type = value->type->number, .span = value->span, .origin = value->origin};
  number.args = {std::move(value)};
  return share(std::move(number));
}

ExprPtr as_written(const ExprPtr& value) {
  return value->form == Expr::Form::cast && value->args.front()->type->number == value->type ? value->args.front()
                                                                                             : value;
}

ExprPtr unquote_numbers(ExprPtr value) {
  Expr call{.form = Expr::Form::call, .type = value->type, .span = value->span, .name = "UNQUOTE"};
  call.args = {std::move(value)};
  call.kernel = [](const Call& in) { return unquoted_numbers(in.args.front()); };
  return fold(std::move(call));
}

TypePtr unify(std::span<ExprPtr> values, Purpose purpose, const Span& span) {
  if (std::ranges::any_of(values, [](const ExprPtr& value) { return value->type->kind == Kind::string; })) {
    for (ExprPtr& value : values) value = as_written(value);
  }
  if (purpose == Purpose::equality) {
    read_keys_as_written(values);
    compare_numbers_exactly(values);
  }
  TypePtr type = plain_type(Kind::null);
  const Expr* witness = nullptr;  // the last value that changed the type
  for (const bool constants : {false, true}) {
    for (const ExprPtr& value : values) {
      if (is_constant(value) != constants || adapts(value, type)) continue;
      TypePtr wider = meet(type, value->type, purpose);
      if (!wider) throw mismatch(*witness, *value, purpose, span);
      if (witness == nullptr || wider->kind != type->kind) witness = value.get();
      type = std::move(wider);
    }
  }
  const bool are_results = purpose == Purpose::results || purpose == Purpose::extremes;
  for (ExprPtr& value : values) {
    value = are_results && may_round(value, *type) ? convert_with_rounding_warning(value, type) : convert(value, type);
  }
  return type;
}

void warn_if_compared_as_text(std::span<const ExprPtr> values, const Span& span, std::vector<Diagnostic>& warnings) {
  const auto number = std::ranges::find_if(values, is_written_key);
  const auto text = std::ranges::find_if(values, is_inferred_text);
  if (number == values.end() || text == values.end()) return;
  warnings.push_back(compared_as_text_warning(**number, **text, span));
}

Diagnostic compared_as_text_warning(const Expr& number, const Expr& text, const Span& span) {
  return warning("compared-as-text", span,
                 fmt::format("{} holds {}numbers and {} holds text, so they are compared as they were written",
                             number.origin, number.type->number ? "" : "whole ", text.origin),
                 "give both one type under 'types' in their sources");
}

ExprPtr any_element_of(const Expr& list) {
  const bool is_map = list.type->kind == Kind::map;
  return make_slot(
      0, is_map ? list.type->key_type() : list.type->element, {},
      fmt::format("{} of {}", is_map ? "the keys" : "the elements", list.origin.empty() ? "this" : list.origin));
}

}  // namespace treefold
