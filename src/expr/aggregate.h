// The table of aggregate functions.
#pragma once

#include <span>
#include <string_view>

#include "expr/expr.h"
#include "expr/syntax.h"

namespace treefold {

// The `items` of the examples, as JSON.
inline constexpr std::string_view kExampleItems = R"([{"sku": "A", "qty": 2, "price": 1.50}, )"
                                                  R"({"sku": "B", "qty": 1, "price": 4.25}, )"
                                                  R"({"sku": "C", "qty": 6, "price": null}])";

struct Aggregate {
  std::string_view name;
  std::string_view signature;  // as the manual shows it
  std::string_view summary;
  std::string_view example;  // over `items`, an array of structs
  std::string_view result;   // of the example, as JSON
  std::size_t arity = 1;     // without the condition
  // Whether an argument that is an array makes sense as one value. If not, it stands for its elements.
  bool takes_any_value = false;
  // Sets the type and the function of `call`, and converts its args.
  void (*bind)(Expr& call) = nullptr;
  bool ignores_repeats = false;  // so that DISTINCT changes nothing
};

std::span<const Aggregate> all_aggregates();
// In any letter case. Null if there is none.
const Aggregate* find_aggregate(std::string_view name);
// Null unless it is a call of one.
const Aggregate* aggregate_of(const Syntax& syntax);
bool has_aggregate(const Syntax& syntax);

// An Expr of the form `aggregate`, but for its expansions. `args` may end in a condition, and is empty or only
// that for COUNT(*), which `counts_rows` marks. Throws a mapping error.
Expr make_aggregate(const Aggregate& aggregate, std::vector<ExprPtr> args, bool counts_rows, bool distinct,
                    const Span& span);

}  // namespace treefold
