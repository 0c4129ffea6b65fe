// Functions that choose among values. Those with branches become the lazy forms, so that a row computes only its own.
#include <array>

#include "expr/call_site.h"
#include "expr/functions/compare.h"
#include "expr/functions/families.h"
#include "expr/functions/kernel.h"
#include "expr/typing.h"
#include "ops/key_index.h"
#include "values/gather.h"
#include "values/print.h"

namespace treefold {
namespace {

// From (x, value, result, ..., [otherwise]), with `test(x, value)` as each condition.
template <class Test>
ExprPtr bind_by_subject(CallSite& call, const Test& test) {
  const ExprPtr subject = make_shared_value(call.args.front());
  call.args.erase(call.args.begin());

  for (std::size_t i = 0; i + 1 < call.args.size(); i += 2) call.args[i] = test(subject, call.args[i]);
  return bind_case(call);
}

// A condition: `a = b`, but null equals null and nothing else.
ExprPtr make_match(const ExprPtr& a, const ExprPtr& b, const CallSite& decode) {
  if (is_constant(b) && !b->value.is_missing(0)) return make_call("=", {a, b}, decode.span);
  CallSite call{decode.function, {a, b}, decode.span};
  unify(call.args, Purpose::equality, call.span);
  return call.finish(plain_type(Kind::boolean), [](const Call& in) {
    const Vec<std::int8_t> orders = compare_rows(in.args[0], in.args[1], in.size);
    Vec<bool> matches(in.size);
    for (std::size_t row = 0; row < in.size; ++row) {
      const bool a_is_null = in.args[0].is_missing(row_in(in.args[0], row));
      const bool b_is_null = in.args[1].is_missing(row_in(in.args[1], row));
      matches[row] = a_is_null || b_is_null ? a_is_null == b_is_null : orders[row] == 0;
    }
    return flat_column(plain_type(Kind::boolean), std::move(matches));
  });
}

ExprPtr bind_decode(CallSite& call) {
  return bind_by_subject(call, [&](const ExprPtr& a, const ExprPtr& b) { return make_match(a, b, call); });
}

ExprPtr bind_choose(CallSite& call) {
  call.need_integer(0);
  std::vector<ExprPtr> numbered{call.args.front()};
  for (std::size_t i = 1; i < call.args.size(); ++i) {
    numbered.push_back(integer_constant(static_cast<std::int64_t>(i)));
    numbered.push_back(call.args[i]);
  }
  call.args = std::move(numbered);
  return bind_case_of(call);
}

ExprPtr bind_coalesce(CallSite& call) {
  TypePtr type = unify(call.args, Purpose::results, call.span);
  return make_form(Expr::Form::coalesce, std::move(type), std::move(call.args), call.span);
}

ExprPtr bind_nullif(CallSite& call) {
  const ExprPtr value = call.args[0] = make_shared_value(call.args[0]);
  return make_call("IIF", {make_call("=", call.args, call.span), null_constant(), value}, call.span);
}

ExprPtr bind_isnull(CallSite& call) {
  return call.finish(plain_type(Kind::boolean), [](const Call& in) {
    Vec<bool> results(in.size);
    for (std::size_t row = 0; row < in.size; ++row) results[row] = in.args[0].is_missing(row_in(in.args[0], row));
    return flat_column(plain_type(Kind::boolean), std::move(results));
  });
}

// Among text, a last argument that is a number says whether letter case counts.
void apply_case_flag(CallSite& call) {
  const std::size_t last = call.args.size() - 1;
  const Column* flag = call.constant(last);
  if (last < 2 || flag == nullptr || flag->type->kind != Kind::integer || call.type(1).kind != Kind::string) return;
  const bool ignores_case = flag->at<std::int64_t>(0) == 0;
  call.args.pop_back();
  if (!ignores_case) return;
  for (ExprPtr& arg : call.args) arg = make_call("UPPER", {arg}, arg->span);
}

// For each row the number of the first later argument that equals the first, or 0.
Vec<std::int64_t> search_by_comparing(const Call& in) {
  Vec<std::int64_t> positions(in.size, 0);
  for (std::size_t arg = in.args.size() - 1; arg > 0; --arg) {
    const Column& values = in.args[arg];
    const Vec<std::int8_t> orders = compare_rows(in.args[0], values, in.size);
    for (std::size_t row = 0; row < in.size; ++row) {
      if (orders[row] == 0 && !values.is_missing(row_in(values, row))) positions[row] = static_cast<std::int64_t>(arg);
    }
  }
  return positions;
}

// As `search_by_comparing`, by hash where the list is long and constant.
std::function<Vec<std::int64_t>(const Call&)> bind_search(CallSite& call) {
  constexpr std::size_t kMostCompared = 3;
  const TypePtr type = unify(call.args, Purpose::equality, call.span);
  const auto list = std::span(call.args).subspan(1);
  if (list.size() <= kMostCompared || type->kind == Kind::null || !std::ranges::all_of(list, is_constant)) {
    return search_by_comparing;
  }
  std::vector<Column> values;
  for (const ExprPtr& value : list) values.push_back(value->value);
  const std::array keys{concatenate(std::move(values))};
  return [keys, index = std::make_shared<const KeyIndex>(keys, list.size())](const Call& in) {
    const Rows found = index->find(std::array{expand(in, 0)}, in.size);
    const Segments& matches = index->matches();
    Vec<std::int64_t> positions(in.size);
    std::ranges::transform(found, positions.begin(), [&](Row segment) -> std::int64_t {
      if (segment == kNoRow || matches.offsets[segment] == matches.offsets[segment + 1]) return 0;
      return matches.rows[static_cast<std::size_t>(matches.offsets[segment])] + 1;
    });
    return positions;
  };
}

ExprPtr bind_in(CallSite& call) {
  apply_case_flag(call);
  return bind_in_list(call);
}

ExprPtr bind_indexof(CallSite& call) {
  apply_case_flag(call);
  return call.finish(plain_type(Kind::integer), [search = bind_search(call)](const Call& in) {
    return flat_column(plain_type(Kind::integer), search(in), null_where_any(in.args.first(1), in.size));
  });
}

// The value that compares with all others as `Order`.
template <int Order>
ExprPtr bind_extreme(CallSite& call) {
  return call.finish(unify(call.args, Purpose::extremes, call.span), [](const Call& in) {
    const Buffer nulls = null_where_any(in.args, in.size);
    Column best = in.args[0];
    for (const Column& next : in.args.subspan(1)) {
      const Vec<std::int8_t> orders = compare_rows(next, best, in.size);
      const Stack both(std::array{best, next});
      Rows rows(in.size);
      for (std::size_t row = 0; row < in.size; ++row) {
        rows[row] = is_null_at(nulls, row) ? kNoRow : both.row_of(orders[row] == Order ? 1 : 0, row);
      }
      best = gather(both.values(), rows);
    }
    return best;
  });
}

ExprPtr bind_error(CallSite& call) {
  call.spell_out(0);
  return call.finish(plain_type(Kind::null), [](const Call& in) {
    for (std::size_t row = 0; row < in.size; ++row) {
      const std::size_t own = row_in(in.args[0], row);
      in.fail(row, BadValue(in.args[0].is_missing(own) ? "ERROR was called" : value_text(in.args[0], own)));
    }
    return missing_column(plain_type(Kind::null), in.size);
  });
}

ExprPtr bind_abort(CallSite& call) {
  Expr abort = *bind_error(call);
  abort.error_code = kAbortCode;
  abort.kernel = [error = abort.kernel](const Call& in) { return error({.args = in.args, .size = in.size}); };
  return share(std::move(abort));
}

constexpr auto kChoiceFunctions = std::to_array<Function>({
    {"IIF", "IIF(condition, a[, b])", "a if the condition is true, else b or null.", "IIF(2 > 1, 'yes', 'no')",
     R"("yes")", 2, 3, bind_case},
    {"DECODE", "DECODE(x, value, result, ...[, otherwise])",
     "The result for the first value that equals x. Here null equals null.", "DECODE('b', 'a', 1, 'b', 2, 0)", "2", 3,
     kAnyCount, bind_decode, 0, kNeverFails},
    {"COALESCE", "COALESCE(a, ...)", "The first value that is not null.", "COALESCE(NULL, 2, 3)", "2", 1, kAnyCount,
     bind_coalesce},
    {"NULLIF", "NULLIF(a, b)", "Null if a equals b, else a.", "NULLIF('n/a', 'n/a')", "null", 2, 2, bind_nullif},
    {"ISNULL", "ISNULL(x), x IS [NOT] NULL", "Whether x is null or absent.", "ISNULL('')", "false", 1, 1, bind_isnull,
     kAllArgs, kNeverFails | kReadsOutline | kTestsPresence},
    {"IN", "IN(x, a, ...[, case_flag])", "As `x IN (a, ...)`. After texts, a flag of 0 ignores letter case.",
     "IN('OPEN', 'new', 'open', 0)", "true", 2, kAnyCount, bind_in, 0, kNeverFails},
    {"GREATEST", "GREATEST(a, b, ...)", "The largest value, or null if any is null.", "GREATEST(1, 2.5, 2)", "2.5", 2,
     kAnyCount, bind_extreme<1>, 0, kNeverFails},
    {"LEAST", "LEAST(a, b, ...)", "The smallest value, or null if any is null.", "LEAST('pear', 'apple')", R"("apple")",
     2, kAnyCount, bind_extreme<-1>, 0, kNeverFails},
    {"CHOOSE", "CHOOSE(n, a, ...)", "The nth value, from 1, or null.", "CHOOSE(2, 'low', 'high')", R"("high")", 2,
     kAnyCount, bind_choose},
    {"INDEXOF", "INDEXOF(x, a, ...[, case_flag])", "The place of the first value that equals x, from 1, or 0.",
     "INDEXOF('c', 'a', 'b', 'c')", "3", 2, kAnyCount, bind_indexof, 0, kNeverFails},
    {"ERROR", "ERROR(message)", "Stops the run, or rejects the record, with the message and the place of the row.",
     "IIF(5 < 0, ERROR('negative'), 5)", "5", 1, 1, bind_error},
    {"ABORT", "ABORT(message)", "As ERROR, but it stops the run under `on_error: reject` too.",
     "IIF(5 < 0, ABORT('negative'), 5)", "5", 1, 1, bind_abort},
});

}  // namespace

ExprPtr bind_case(CallSite& call) {
  std::vector<ExprPtr>& args = call.args;
  if (args.size() % 2 == 0) args.push_back(null_constant());
  std::vector<ExprPtr> results;
  for (std::size_t i = 1; i < args.size(); i += 2) results.push_back(args[i]);
  results.push_back(args.back());
  TypePtr type = unify(results, Purpose::results, call.span);
  for (std::size_t i = 0; i < args.size(); ++i) {
    args[i] = i % 2 == 1 || i + 1 == args.size() ? results[i / 2] : as_condition(args[i]);
  }
  return make_form(Expr::Form::choice, std::move(type), std::move(args), call.span);
}

ExprPtr bind_case_of(CallSite& call) {
  return bind_by_subject(call, [&](const ExprPtr& a, const ExprPtr& b) { return make_call("=", {a, b}, call.span); });
}

ExprPtr bind_in_list(CallSite& call) {
  const auto kernel = [search = bind_search(call)](const Call& in) {
    const Vec<std::int64_t> positions = search(in);
    const Buffer unknown = null_where_any(in.args, in.size);
    return build_rows(plain_type(Kind::boolean), in.size, null_where_any(in.args.first(1), in.size),
                      [&](ColumnBuilder& out, std::size_t row) {
                        if (positions[row] == 0 && is_null_at(unknown, row)) {
                          out.push_missing();
                        } else {
                          out.push(positions[row] != 0);
                        }
                      });
  };
  return call.finish(plain_type(Kind::boolean), kernel, Comparison::equal);
}

std::span<const Function> choice_functions() { return kChoiceFunctions; }

}  // namespace treefold
