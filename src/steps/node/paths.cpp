#include "steps/node/paths.h"

#include "base/strings.h"
#include "expr/coerce.h"
#include "expr/sequence.h"
#include "expr/typing.h"
#include "values/builder.h"
#include "values/type_text.h"
#include "values/xml/decoder.h"

namespace treefold {
namespace {

// Informatica names an array's element in the path.
bool names_element(const Type& element, const Syntax& step) {
  return !find_name(known_field_names(element), step.name) &&
         find_name({{step.args.front().name, "elem", element.struct_name}}, step.name);
}

bool passes_through(const Type& type, const Syntax& step) {
  return type.kind == Kind::array || (type.kind == Kind::map && type.element->find_field(step.name));
}

bool is_number(const Type& type) { return type.is_number(); }
bool is_no_type(const Type& /*type*/) { return false; }

// With `types_numbers`, a member of `json` that has only ever been a number is that number, and not a double.
ExprPtr member_named(ExprPtr of, const Syntax& step, bool types_numbers) {
  const Type& holder = inside_arrays(*of->type);
  if (is_shapeless(holder)) return of->type->is_list() ? of : unknown_value(step.span, of->repeats);
  if (of->type->kind == Kind::json) {
    return json_member(std::move(of), step.name, step.span, types_numbers ? is_number : is_no_type);
  }
  if (of->type->kind == Kind::map) {
    Column key = single_value(plain_type(Kind::string), std::string_view(step.name));
    return make_index(std::move(of), make_constant(std::move(key), step.name_span), step.span);
  }
  const std::string label = of->name.empty() ? "this value" : of->name;
  if (holder.kind != Kind::structure) {
    throw mapping_error("not-a-struct", step.name_span,
                        fmt::format("no field '{}' in {}, which is {}", step.name, label, brief_type_name(*of->type)))
        .with_hint(holder.kind == Kind::string ? "if the text is JSON, give it the type struct in the source's `types`"
                                               : "");
  }
  if (const auto field = holder.find_field(step.name)) return refer_to_member(std::move(of), *field, step.span);
  if (const ExprPtr allowed = allowed_member(holder, step, label, true)) {
    // The members of an array's elements are an array.
    return of->type->is_list() ? value_without_data(array_type(allowed->type), step.span) : allowed;
  }
  if ((holder.fields.empty() && !holder.allowed) || holder.is_open) return unknown_value(step.span, of->repeats);
  throw unknown_name_error("unknown-field", step.name_span, fmt::format("no field '{}' in {}", step.name, label),
                           step.name, known_field_names(holder));
}

bool reads(const Expr& expr, Slot wanted) { return std::ranges::count(expr.free_slots, wanted) > 0; }

}  // namespace

ExprPtr unknown_value(const Span& span, Repeats above) {
  return with_repeats(*make_constant(missing_column(plain_type(Kind::null), 1), span), repeats_below(above, true));
}

ExprPtr value_without_data(const TypePtr& type, const Span& span) {
  ColumnBuilder one(type);
  type->kind == Kind::array ? one.end_list() : one.push_missing();
  return make_constant(std::move(one).finish(), span);
}

ExprPtr allowed_member(const Type& holder, const Syntax& name, const std::string& above, bool ignores_case) {
  if (!holder.allowed) return nullptr;
  const std::vector<std::string> names = holder.allowed->names();
  const std::optional<std::size_t> index = find_name(names, name.name);
  if (!index || (!ignores_case && names[*index] != name.name)) return nullptr;
  Expr value = *value_without_data(holder.allowed->type_of(*index), name.span);
  value.name = above + "." + names[*index];
  value.origin = fmt::format("column {} of {}", names[*index], above);
  return share(std::move(value));
}

std::vector<std::string> known_field_names(const Type& holder) {
  std::vector<std::string> names = holder.field_names();
  for (std::string& name : holder.allowed ? holder.allowed->names() : std::vector<std::string>()) {
    if (std::ranges::count(holder.fields, name, &Field::name) == 0) names.push_back(std::move(name));
  }
  return names;
}

bool is_shapeless(const Type& type) { return type.kind == Kind::null || &type == blank_xml_type().get(); }

ExprPtr json_member(ExprPtr of, const std::string& key, const Span& span, bool (*takes_type)(const Type&)) {
  const TypePtr objects = of->type->objects;
  const std::string above = of->name;
  Expr member = *make_index(std::move(of), text_constant(key), span);
  const Field* seen = nullptr;
  for (const Field& field : objects ? std::span(objects->fields) : std::span<const Field>()) {
    if (field.name == key) seen = &field;
  }
  member.origin = fmt::format("member {} of {}", key, above.empty() ? "json" : above);
  if (seen == nullptr || is_constant(share(member))) return share(std::move(member));
  const Type& inside = inside_arrays(*seen->type);
  if (seen->type->is_nested() || seen->type->kind == Kind::json) {
    TypePtr own = inside.kind == Kind::structure ? std::make_shared<const Type>(inside) : inside.objects;
    member.type = std::make_shared<const Type>(Type{.kind = Kind::json, .objects = std::move(own)});
    if (seen->may_repeat) member.repeats = Repeats::perhaps;
  }
  if (!takes_type(*seen->type)) return share(std::move(member));
  Expr typed = *make_cast(share(member), seen->type, CastMode::exact, span);
  typed.origin = member.origin;
  return share(std::move(typed));
}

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
    const bool is_own_name = at->type->kind == Kind::array && names_element(*at->type->element, step);
    if (is_own_name && is_last && descent_ != nullptr && !at->type->element->is_list()) return at;
    ExprPtr element = element_of(at);
    if (is_own_name) return element ? element : at;
    if (!element) break;
    at = std::move(element);
  }
  const bool is_json = at->type->kind == Kind::json;
  if (may_repeat(*at) && at->type->kind == Kind::structure && names_element(*at->type, step)) return at;
  const bool is_in_aggregate = descent_ != nullptr && !descent_->is_source;
  if (is_json && is_in_aggregate && !is_element(*at) && !stood_on(*at)) {
    descent_->repeats = Repeats::perhaps_on_path;
  }
  at = only_element(std::move(at), descent_ != nullptr && (is_json ? descent_->enters_json : descent_->is_source));
  if (is_json && is_in_aggregate) step_->catalog.need_whole_type(*at->type);
  return member_named(at, step, is_in_aggregate && at->form == Expr::Form::slot);
}

ExprPtr PathWalker::stood_on(const Expr& list) const {
  const std::optional<Origin> origin = origin_of(list);
  const auto is_in_list = [&](const Level& level) { return origin && level.origin == origin; };
  if (const Level* level = find_level(*from_, is_in_list).level) return refer_to(*level, list.span);
  for (std::size_t i = 0; descent_ != nullptr && i < descent_->levels.size(); ++i) {
    const Level& level = descent_->levels[i];
    if (is_in_list(level) || (level.json && same_expr(*level.json, list))) return refer_to(level, list.span);
  }
  return nullptr;
}

ExprPtr PathWalker::element_of(const ExprPtr& list) {
  if (ExprPtr element = stood_on(*list)) return element;
  return descent_ == nullptr ? nullptr : enter(list);
}

ExprPtr PathWalker::only_element(ExprPtr value, bool may_enter) {
  const bool is_single = value->type->kind == Kind::json || (may_repeat(*value) && !is_shapeless(*value->type));
  if (!is_single || is_element(*value)) return value;
  if (ExprPtr element = stood_on(*value)) return element;
  return may_enter ? enter(value) : value;
}

ExprPtr PathWalker::enter(const ExprPtr& list) {
  const bool is_json = list->type->kind == Kind::json;
  const bool is_named = !list->name.empty() && (!is_json || is_reference(*list));
  Level level{.slot = step_->new_slot(),
              .type = list->type->is_list() ? list->type->element : list->type,
              .label = is_named ? list->name : "an array",
              .owner = from_->scope,
              .origin = origin_of(*list),
              .is_single = !list->type->is_list(),
              .json = is_json ? list : nullptr};
  if (!descent_->levels.empty() && list->form != Expr::Form::constant && !reads(*list, descent_->levels.back().slot)) {
    throw mapping_error("unrelated-arrays", list->span,
                        fmt::format("one aggregate cannot run over the unrelated arrays {} and {}",
                                    descent_->levels.back().label, level.label))
        .with_hint("aggregate each by itself, or join them in an array field");
  }
  if (const Level* above = level.origin && !is_json ? level_of(level.origin->base) : nullptr)
    level.input = above->input;
  if (level.type->kind == Kind::json && descent_->is_source) step_->catalog.need_whole_type(*level.type);
  ExprPtr elements = is_json ? json_elements(list) : list;
  // A row whose value is null still counts for the aggregate's other arguments.
  if (is_json && !descent_->is_source) {
    elements =
        make_call("COALESCE", {elements, make_call("ARRAY", {null_constant(list->type)}, list->span)}, list->span);
  }
  descent_->expansions.push_back({.list = std::move(elements), .element = level.slot});
  return refer_to(descent_->levels.emplace_back(std::move(level)), list->span);
}

const Level* PathWalker::level_of(Slot slot) const {
  for (const Level& level : descent_ == nullptr ? std::span<Level>() : descent_->levels) {
    if (level.slot == slot) return &level;
  }
  return find_level(*from_, slot).level;
}

}  // namespace treefold
