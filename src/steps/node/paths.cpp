#include "steps/node/paths.h"

#include "base/strings.h"
#include "expr/typing.h"
#include "values/builder.h"
#include "values/type_text.h"

namespace treefold {
namespace {

const Type& inside_arrays(const Type& type) { return type.kind == Kind::array ? inside_arrays(*type.element) : type; }

// Informatica names an array's element in the path.
bool names_element(const Type& array, const Syntax& step) {
  const Type& element = *array.element;
  return array.kind == Kind::array && !element.find_field(step.name) &&
         find_name({{step.args.front().name, "elem", element.struct_name}}, step.name);
}

bool passes_through(const Type& type, const Syntax& step) {
  return type.kind == Kind::array || (type.kind == Kind::map && type.element->find_field(step.name));
}

ExprPtr member_named(ExprPtr of, const Syntax& step) {
  const Type& holder = inside_arrays(*of->type);
  if (holder.kind == Kind::null) return of->type->kind == Kind::null ? null_constant(step.span) : of;
  if (of->type->kind == Kind::map || of->type->kind == Kind::json) {
    Column key = single_value(plain_type(Kind::string), std::string_view(step.name));
    return make_index(std::move(of), make_constant(std::move(key), step.name_span), step.span);
  }
  const std::string label = of->name.empty() ? "this value" : of->name;
  if (holder.kind != Kind::structure) {
    throw mapping_error("not-a-struct", step.name_span,
                        fmt::format("no field '{}' in {}, which is {}", step.name, label, brief_type_name(*of->type)));
  }
  if (const auto field = holder.find_field(step.name)) return refer_to_member(std::move(of), *field, step.span);
  if (holder.fields.empty()) return null_constant(step.span);
  throw unknown_name_error("unknown-field", step.name_span, fmt::format("no field '{}' in {}", step.name, label),
                           step.name, holder.field_names());
}

bool reads(const Expr& expr, Slot wanted) {
  bool found = false;
  each_free_slot(expr, [&](Slot slot) { found |= slot == wanted; });
  return found;
}

}  // namespace

ExprPtr null_constant(const Span& span) { return make_constant(missing_column(plain_type(Kind::null), 1), span); }

Path::Path(const Syntax& syntax) : root(&syntax) {
  for (; root->form == Syntax::Form::member; root = &root->args.front()) steps.push_back(root);
  std::ranges::reverse(steps);
}

ExprPtr PathWalker::walk(Found start, const Path& path, std::size_t done) {
  for (const Syntax* step : std::span(path.steps).subspan(done)) {
    if (start.node != nullptr) {
      start = look_up_output(*step, *start.node, *from_);
    } else {
      start.value = step_into(std::move(start.value), *step, step == path.steps.back());
    }
  }
  if (start.value) return start.value;
  throw mapping_error("field-loop", path.steps.back()->span,
                      fmt::format("{} cannot be used inside itself", start.node->scope->label));
}

ExprPtr PathWalker::step_into(ExprPtr at, const Syntax& step, bool is_last) {
  while (passes_through(*at->type, step)) {
    const bool is_element = names_element(*at->type, step);
    if (is_element && is_last && descent_ != nullptr && !at->type->element->is_list()) return at;
    ExprPtr element = element_of(at);
    if (is_element) return element ? element : at;
    if (!element) break;
    at = std::move(element);
  }
  return member_named(std::move(at), step);
}

ExprPtr PathWalker::element_of(const ExprPtr& list) {
  if (const std::optional<Origin> origin = origin_of(*list)) {
    const auto is_in_list = [&](const Level& level) { return level.origin == origin; };
    if (const Level* level = find_level(*from_, is_in_list).level) return refer_to(*level, list->span);
    for (const Level& level : descent_ == nullptr ? std::span<Level>() : descent_->levels) {
      if (is_in_list(level)) return refer_to(level, list->span);
    }
  }
  return descent_ == nullptr ? nullptr : enter(list);
}

ExprPtr PathWalker::enter(const ExprPtr& list) {
  Level level{.slot = step_->new_slot(),
              .type = list->type->element,
              .label = list->name.empty() ? "an array" : list->name,
              .owner = from_->scope,
              .origin = origin_of(*list)};
  if (!descent_->levels.empty() && list->form != Expr::Form::constant && !reads(*list, descent_->levels.back().slot)) {
    throw mapping_error("unrelated-arrays", list->span,
                        fmt::format("one aggregate cannot run over the unrelated arrays {} and {}",
                                    descent_->levels.back().label, level.label))
        .with_hint("aggregate each by itself, or join them in an array field");
  }
  if (const Level* above = level.origin ? level_of(level.origin->base) : nullptr) level.input = above->input;
  descent_->expansions.push_back({.list = list, .element = level.slot});
  return refer_to(descent_->levels.emplace_back(std::move(level)), list->span);
}

const Level* PathWalker::level_of(Slot slot) const {
  for (const Level& level : descent_ == nullptr ? std::span<Level>() : descent_->levels) {
    if (level.slot == slot) return &level;
  }
  return find_level(*from_, slot).level;
}

}  // namespace treefold
