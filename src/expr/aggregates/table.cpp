// The table of aggregates, and what a call of any of them has: a condition, and DISTINCT.
#include <array>

#include "base/strings.h"
#include "expr/aggregate.h"
#include "expr/aggregates/binders.h"
#include "expr/aggregates/list_state.h"
#include "expr/typing.h"

namespace treefold {
namespace {

using namespace aggregates;

constexpr auto kAggregates = std::to_array<Aggregate>({
    {"COUNT", "COUNT(*), COUNT([DISTINCT] x)", "The number of rows, or of values that are not null.",
     "COUNT(items.price)", "2", 1, false, bind_count},
    {"SUM", "SUM(x)", "The total. It is exact for integers and decimals; doubles are added in row order.",
     "SUM(items.qty * items.price)", "7.25", 1, false, bind_sum},
    {"AVG", "AVG(x)", "The mean, as a double.", "AVG(items.price)", "2.875", 1, false, bind_average},
    {"MIN", "MIN(x)", "The least value, in the order of `order_by`.", "MIN(items.price)", "1.5", 1, false, bind_min,
     true},
    {"MAX", "MAX(x)", "The greatest value, in the order of `order_by`.", "MAX(items.sku, items.qty < 5)", R"("B")", 1,
     false, bind_max, true},
    {"FIRST", "FIRST(x)", "The first value that is not null.", "FIRST(items.sku)", R"("A")", 1, true, bind_first},
    {"LAST", "LAST(x)", "The last value that is not null.", "LAST(items.price)", "4.25", 1, true, bind_last},
    {"MEDIAN", "MEDIAN(x)", "The middle number, or the mean of the middle two, as a double.", "MEDIAN(items.price)",
     "2.875", 1, false, bind_median},
    {"PERCENTILE", "PERCENTILE(x, percent)",
     "The number at `percent` (0 to 100) of the way from the least to the greatest, interpolated, as a double.",
     "PERCENTILE(items.qty, 25)", "1.5", 2, false, bind_percentile},
    {"STDDEV", "STDDEV(x)", "The standard deviation of a sample. Null for fewer than two values.", "STDDEV(items.qty)",
     "2.6457513110645907", 1, false, bind_deviation},
    {"VARIANCE", "VARIANCE(x)", "The variance of a sample. Null for fewer than two values.", "VARIANCE(items.price)",
     "3.78125", 1, false, bind_variance},
    {"ANY", "ANY(x)", "Whether at least one value is true.", "ANY(items.qty > 5)", "true", 1, false, bind_any, true},
    {"ALL", "ALL(x)", "Whether no value is false.", "ALL(items.price > 1)", "true", 1, false, bind_all, true},
    {"COLLECT_LIST", "COLLECT_LIST([DISTINCT] x)", "An array of the values that are not null, in row order.",
     "COLLECT_LIST(items.price)", "[1.5,4.25]", 1, true, bind_collect_list},
    {"COLLECT_MAP", "COLLECT_MAP(key, value)",
     "A map, in row order. A null value is kept; a null or repeated key is an error.",
     "COLLECT_MAP(items.sku, items.price)", R"({"A":1.5,"B":4.25,"C":null})", 2, true, bind_collect_map},
    {"STRING_AGG", "STRING_AGG([DISTINCT] x, separator)", "The values as text, in row order, with `separator` between.",
     "STRING_AGG(items.sku, ', ')", R"("A, B, C")", 2, false, bind_string_agg},
});

}  // namespace

std::span<const Aggregate> all_aggregates() { return kAggregates; }

const Aggregate* find_aggregate(std::string_view name) {
  const std::string upper = ascii_upper(name);
  const auto found = std::ranges::find(kAggregates, upper, &Aggregate::name);
  return found == kAggregates.end() ? nullptr : &*found;
}

const Aggregate* aggregate_of(const Syntax& syntax) {
  return syntax.form == Syntax::Form::call ? find_aggregate(syntax.name) : nullptr;
}

bool has_aggregate(const Syntax& syntax) {
  return aggregate_of(syntax) != nullptr || std::ranges::any_of(syntax.args, has_aggregate);
}

Expr make_aggregate(const Aggregate& aggregate, std::vector<ExprPtr> args, bool counts_rows, bool distinct,
                    const Span& span) {
  const auto refuse = [&](std::string message) {
    return mapping_error("bad-arguments", span, std::move(message))
        .with_hint(fmt::format("write {}", aggregate.signature));
  };
  if (counts_rows && (aggregate.bind != bind_count || distinct)) {
    throw refuse(fmt::format("{} needs a value, not *", distinct ? "DISTINCT" : aggregate.name));
  }
  const std::size_t arity = counts_rows ? 0 : aggregate.arity;
  if (args.size() != arity && args.size() != arity + 1) {
    throw refuse(fmt::format("{} takes {} and may then take a condition, but is given {}", aggregate.name,
                             counted(aggregate.arity, "argument"), args.size() + (counts_rows ? 1 : 0)));
  }
  Expr call{.form = Expr::Form::aggregate, .span = span, .name = std::string(aggregate.name), .args = std::move(args)};
  if (call.args.size() > arity) {
    const Kind kind = call.args.back()->type->kind;
    if (kind != Kind::boolean && kind != Kind::json && kind != Kind::null) {
      throw wrong_argument(call, arity, "a condition as its last argument")
          .with_hint("an aggregate runs over rows; to combine the values of one row, use +, GREATEST or LEAST");
    }
    call.filter = as_condition(call.args.back());
    call.args.pop_back();
  }
  aggregate.bind(call);
  if (distinct && !aggregate.ignores_repeats) call.function = make_distinct(call);
  call.can_fail = call.function->can_fail;
  return call;
}

}  // namespace treefold
