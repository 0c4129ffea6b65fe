#include "steps/hierarchy/subtree_aggregate.h"

#include <cmath>

#include "expr/aggregates/binders.h"
#include "ops/sort.h"
#include "values/number.h"
#include "values/type_text.h"

namespace treefold::hierarchy {
namespace {

using Nodes = std::span<const tree::Node>;

// `own(row)` is the state of one row, and `merge(state, later)` takes in the state of later rows. The result gives
// the state of a node's whole subtree, from the node and the row that enters it.
template <class Own, class Merge>
auto fold(const tree::Tree& tree, Own own, Merge merge) {
  using T = decltype(own(kNoRow));
  const auto add = [&](T& state, const tree::Link& link, const T& below) {
    merge(state, own(link.row));
    merge(state, below);
  };
  return [own, merge, below = std::make_shared<Vec<T>>(tree::fold_up(tree, T{}, add))](tree::Node node, Row row) {
    T state = own(row);
    merge(state, (*below)[node]);
    return state;
  };
}

class Preparation {
 public:
  Preparation(const SubtreeAggregate& aggregate, const Hierarchy& hierarchy, Context& context)
      : aggregate_(&aggregate), hierarchy_(&hierarchy), context_(&context) {}

  [[nodiscard]] SubtreeValues choose() const {
    const std::string& name = call().name;
    if (name == "MIN" || name == "ALL") return extremes(false);
    if (name == "MAX" || name == "ANY") return extremes(true);
    if (aggregate_->distinct) return listed();
    if (name == "COUNT") return counts();
    if (name == "SUM" || name == "AVG") return arg().type->kind == Kind::real ? totals<double>() : totals<Int128>();
    if (name == "FIRST") return picks([](Row, Row) { return false; });
    if (name == "LAST") return picks([](Row, Row) { return true; });
    return listed();
  }

 private:
  template <class Number>
  struct Total {
    Number sum = 0;
    std::int64_t count = 0;
    bool overflows = false;
  };
  struct Pick {
    Row row = kNoRow;
  };

  [[nodiscard]] const Expr& call() const { return *aggregate_->call; }
  [[nodiscard]] const Column& arg() const { return hierarchy_->column(aggregate_->args.front()); }
  [[nodiscard]] bool has_value(Row row) const { return row != kNoRow && !arg().is_missing(row); }
  [[nodiscard]] bool passes(Row row) const {
    return row != kNoRow && (!aggregate_->filter || hierarchy_->column(*aggregate_->filter).is_true(row));
  }
  [[nodiscard]] Error row_error(Row row, std::string message, std::string hint) const {
    const Ordinal ordinal = row == kNoRow ? kNoOrdinal : ordinal_at(hierarchy_->rows.ordinals, row);
    return data_error("bad-value", std::move(message), call().span)
        .with_hint(std::move(hint))
        .with_place(context_->place_of(ordinal));
  }

  // COUNT(*) counts a root that has no row too, as TREE_SIZE does.
  [[nodiscard]] SubtreeValues counts() const {
    const auto own = [self = *this](Row row) -> std::int64_t {
      if (!self.aggregate_->args.empty()) return self.has_value(row) ? 1 : 0;
      return !self.aggregate_->filter || self.passes(row) ? 1 : 0;
    };
    const auto count = fold(hierarchy_->tree, own, [](std::int64_t& sum, std::int64_t more) { sum += more; });
    return [count](Nodes nodes, RowSpan rows) {
      Vec<std::int64_t> counts(nodes.size());
      std::ranges::transform(nodes, rows, counts.begin(), count);
      return flat_column(plain_type(Kind::integer), std::move(counts));
    };
  }

  template <class Number>
  [[nodiscard]] SubtreeValues totals() const {
    const auto own = [self = *this](Row row) -> Total<Number> {
      if (!self.has_value(row)) return {};
      if constexpr (std::is_same_v<Number, double>) {
        return {self.arg().template at<double>(row), 1};
      } else {
        return {self.arg().digits(row), 1};
      }
    };
    const auto total = fold(hierarchy_->tree, own, [](Total<Number>& sum, const Total<Number>& more) {
      sum.count += more.count;
      if constexpr (std::is_same_v<Number, double>) {
        const bool were_finite = std::isfinite(sum.sum) && std::isfinite(more.sum);
        sum.sum += more.sum;
        sum.overflows |= (were_finite && std::isinf(sum.sum)) || more.overflows;
      } else {
        sum.overflows |= __builtin_add_overflow(sum.sum, more.sum, &sum.sum) || more.overflows;
      }
    });
    return [self = *this, total, is_mean = call().name == "AVG"](Nodes nodes, RowSpan rows) {
      ColumnBuilder out(self.call().type);
      for (std::size_t i = 0; i < nodes.size(); ++i) self.push(total(nodes[i], rows[i]), is_mean, rows[i], out);
      return std::move(out).finish();
    };
  }

  template <class Number>
  void push(const Total<Number>& total, bool is_mean, Row row, ColumnBuilder& out) const {
    if (total.count == 0) {
      out.push_missing();
    } else if (is_mean && !total.overflows) {
      const auto unit = static_cast<long double>(power_of_ten(arg().type->scale));
      out.push(aggregates::quotient(static_cast<long double>(total.sum), unit * static_cast<long double>(total.count)));
    } else if constexpr (std::is_same_v<Number, double>) {
      if (total.overflows) {
        throw row_error(row, "the sum of this row and those below it overflows double", "scale the values down first");
      }
      out.push(total.sum);
    } else if (!total.overflows && fits(total.sum, out.type())) {
      out.push_digits(total.sum);
    } else {
      const bool is_integer = out.type().kind == Kind::integer;
      throw row_error(row,
                      fmt::format("the sum of this row and those below it overflows {}",
                                  type_name(is_mean ? *arg().type : out.type())),
                      fmt::format("use a wider type, as in {}(CAST(x AS {}))", call().name,
                                  is_integer ? "decimal(38,0)" : "double"));
    }
  }

  // Keeps the first value until `replaces(row, kept)` prefers a later one.
  template <class Replaces>
  [[nodiscard]] SubtreeValues picks(const Replaces& replaces) const {
    const auto pick = fold(
        hierarchy_->tree, [self = *this](Row row) { return Pick{self.has_value(row) ? row : kNoRow}; },
        [replaces](Pick& kept, const Pick& later) {
          if (later.row != kNoRow && (kept.row == kNoRow || replaces(later.row, kept.row))) kept = later;
        });
    return [values = &arg(), pick](Nodes nodes, RowSpan rows) {
      Rows picked(nodes.size());
      for (std::size_t i = 0; i < nodes.size(); ++i) picked[i] = pick(nodes[i], rows[i]).row;
      return gather(*values, picked);
    };
  }

  // Ranks let one comparison serve every type.
  [[nodiscard]] SubtreeValues extremes(bool greatest) const {
    const SortKey key{arg(), greatest};
    const Rows sorted = sort_rows({&key, 1}, arg().size, {}, context_->threads);
    const auto ranks = std::make_shared<Rows>(sorted.size());
    for (Row rank = 0; rank < sorted.size(); ++rank) (*ranks)[sorted[rank]] = rank;
    return picks([ranks](Row row, Row kept) { return (*ranks)[row] < (*ranks)[kept]; });
  }

  [[nodiscard]] SubtreeValues listed() const {
    return [self = *this](Nodes nodes, RowSpan rows) {
      std::vector<Column> parts;
      std::size_t done = 0;
      do {
        parts.push_back(self.reduce_some(nodes.subspan(done), rows.subspan(done)));
        done += parts.back().size;
      } while (done < nodes.size());
      return concatenate(std::move(parts));
    };
  }

  // The values of as many of the first nodes as have subtrees of a bounded size together.
  [[nodiscard]] Column reduce_some(Nodes nodes, RowSpan rows) const {
    constexpr std::size_t kMostRows = std::size_t{1} << 16U;
    context_->check_cancel();
    Rows members;
    Vec<Offset> bounds(1, 0);
    tree::PathWalk walk(hierarchy_->tree.graph, {});
    for (std::size_t i = 0; i < nodes.size() && members.size() < kMostRows; ++i) {
      const tree::Link top{nodes[i], rows[i]};
      for (walk.restart({&top, 1}); walk.next();) {
        if (passes(walk.last().row)) members.push_back(walk.last().row);
      }
      bounds.push_back(static_cast<Offset>(members.size()));
    }
    std::vector<Column> args;
    args.reserve(aggregate_->args.size());
    for (const std::size_t column : aggregate_->args) args.push_back(gather(hierarchy_->column(column), members));
    try {
      return call().reducer(args, bounds);
    } catch (const BadValue& bad) {
      throw row_error(members[bad.row], bad.message, bad.hint);
    }
  }

  const SubtreeAggregate* aggregate_;
  const Hierarchy* hierarchy_;
  Context* context_;
};

}  // namespace

SubtreeValues prepare(const SubtreeAggregate& aggregate, const Hierarchy& hierarchy, Context& context) {
  return Preparation(aggregate, hierarchy, context).choose();
}

}  // namespace treefold::hierarchy
