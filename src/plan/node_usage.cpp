// Follows every reference back to the part of an input that it reads.
#include <map>

#include "plan/node.h"

namespace treefold {
namespace {

bool holds_structs(const Type& type) {
  return type.kind == Kind::array ? holds_structs(*type.element) : type.kind == Kind::structure;
}

void add_usage(const Usage& more, const Type& type, Usage& usage) {
  if (more.is_whole()) return usage.use_whole();
  if (type.is_list()) return add_usage(more, *type.element, usage);
  for (std::size_t i = 0; i < type.fields.size(); ++i) {
    if (const Usage* field = more.field(i)) add_usage(*field, *type.fields[i].type, usage.use_field(i));
  }
}

class UsageMarker {
 public:
  UsageMarker(std::map<Slot, Usage*> slots, std::span<Usage* const> inputs)
      : inputs_(inputs), slots_(std::move(slots)) {}

  void mark(std::span<const Op> ops) {
    for (const Op& op : ops) {
      if (const auto* expansion = std::get_if<Expansion>(&op.what)) {
        enter(*expansion);
        continue;
      }
      if (const auto* compute = std::get_if<Compute>(&op.what)) {
        slots_[compute->slot] = trace(*compute->value);
        continue;
      }
      if (const auto* join = std::get_if<Join>(&op.what)) {
        if (join->side.input) slots_[join->side.record] = inputs_[*join->side.input];
        mark(join->side.ops);
      }
      if (const auto* nest = std::get_if<Nest>(&op.what)) mark(nest->ops);
      if (const auto* pack = std::get_if<Pack>(&op.what)) carry(*pack);
      each_expr(op, [&](const ExprPtr& expr) { use(*expr); });
    }
  }

  void use(const Expr& expr) {
    if (Usage* usage = trace(expr)) usage->use_whole();
  }

 private:
  void carry(const Pack& pack) {
    for (const Carried& carried : pack.carried) {
      Usage* usage = carried.is_null ? nullptr : slots_[carried.slot];
      if (usage != nullptr) add_usage(carried.usage, *carried.type, *usage);
    }
  }

  void enter(const Expansion& expansion) {
    if (expansion.list) slots_[expansion.element] = trace(*expansion.list);
    for (const auto& [from, to] : expansion.members) slots_[to] = slots_[from];
  }

  // Uses the outline of what `expr` leads to, and gives its usage if more of it could be used.
  Usage* trace(const Expr& expr) {
    if (expr.form == Expr::Form::slot) return slots_[expr.slot];
    if (expr.form == Expr::Form::element) {
      use(*expr.args[1]);
      return trace(*expr.args[0]);
    }
    if (expr.form == Expr::Form::member) {
      Usage* of = trace(*expr.args[0]);
      if (of == nullptr) return nullptr;
      Usage& field = of->use_field(expr.index);
      if (holds_structs(*expr.type)) return &field;
      field.use_whole();
      return nullptr;
    }
    for (const Expansion& expansion : expr.expansions) enter(expansion);
    if (expr.filter) use(*expr.filter);
    const bool needs_outline_only = expr.form == Expr::Form::call && (expr.name == "ISNULL" || expr.name == "SIZE");
    for (const ExprPtr& arg : expr.args) {
      if (needs_outline_only) {
        trace(*arg);
      } else {
        use(*arg);
      }
    }
    return nullptr;
  }

  std::span<Usage* const> inputs_;
  std::map<Slot, Usage*> slots_;
};

}  // namespace

void mark_usage(std::span<const Op> ops, const Expr& result, std::map<Slot, Usage*> slots,
                std::span<Usage* const> inputs) {
  UsageMarker marker(std::move(slots), inputs);
  marker.mark(ops);
  marker.use(result);
}

}  // namespace treefold
