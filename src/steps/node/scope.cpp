#include "steps/node/scope.h"
#include "expr/sequence.h"

#include <ranges>

namespace treefold {

ExprPtr refer_to(const Level& level, const Span& span) {
  Expr reference = *make_slot(level.slot, level.type, span,
                              fmt::format("{} of {}", level.is_record ? "a record" : "an element", level.label));
  reference.name = level.label;
  if (level.json && was_xml(*level.json)) reference.repeats = Repeats::perhaps;
  return share(std::move(reference));
}

ExprPtr refer_to_member(ExprPtr of, std::size_t field, const Span& span) {
  const std::string& name = inside_arrays(*of->type).fields[field].name;
  const std::string above = of->name;
  Expr reference = *make_member(std::move(of), field, span, fmt::format("column {} of {}", name, above));
  reference.name = above + "." + name;
  return share(std::move(reference));
}

LevelPlace find_level(const Viewpoint& from, const std::function<bool(const Level&)>& test) {
  for (const Viewpoint* view = &from; view != nullptr; view = view->outer()) {
    for (const SourceView& source : view->scope->sources) {
      for (const Level& level : source.levels | std::views::reverse) {
        if (test(level)) return {&source, &level};
      }
    }
  }
  return {};
}

LevelPlace find_level(const Viewpoint& from, Slot slot) {
  return find_level(from, [&](const Level& level) { return level.slot == slot; });
}

Expansion group_members(const Scope& scope, const Level* level) {
  std::set<Slot> slots;
  bool is_a_row = level == nullptr;
  for (const SourceView& source : scope.sources) {
    for (const Level& own : source.levels) {
      if (own.owner == &scope) slots.insert(own.slot);
    }
    is_a_row = is_a_row || source.levels.back().slot == level->slot;
  }
  Expansion members{.group = *scope.group};
  for (const Slot slot : slots) members.members.emplace_back(slot, slot);
  if (!is_a_row) members.once_for = level->slot;
  return members;
}

}  // namespace treefold
