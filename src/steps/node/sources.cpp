#include "steps/node/sources.h"

#include <ranges>

#include "base/strings.h"
#include "expr/typing.h"
#include "steps/node/expressions.h"
#include "steps/observer.h"
#include "values/type_text.h"

namespace treefold {
namespace {

// The same members of another slot.
ExprPtr rebased(const Expr& reference, Slot base) {
  Expr copy = reference;
  if (copy.form == Expr::Form::slot) {
    copy.slot = base;
  } else {
    copy.args.front() = rebased(*copy.args.front(), base);
  }
  return share(std::move(copy));
}

class SourceBinder {
 public:
  SourceBinder(const Syntax& syntax, const Viewpoint& view, StepState& step)
      : syntax_(&syntax), view_(&view), scope_(view.scope), step_(&step), path_(syntax) {}

  BoundSource bind() && {
    if (is_named(*syntax_, kParentSource) || is_named(*syntax_, kGroupSource)) {
      bind_parent_rows();
    } else {
      SourceView& source = scope_->sources.emplace_back(bind_view());
      source.alias = syntax_->alias;
      source.hides_dataset |= !source.alias.empty() && source.levels.size() == 1;
      bound_.side.label = source.levels.back().label;
      check_against_earlier_sources();
    }
    if (BindObserver* observer = BindObserver::current()) observer->source(*syntax_, *scope_);
    return std::move(bound_);
  }

 private:
  SourceView bind_view() {
    if (const std::optional<std::string> dataset = dataset_at_root()) return bind_dataset(*dataset);
    if (scope_->outer == nullptr && scope_->sources.empty()) {
      const Syntax& root = *path_.root;
      if (root.form == Syntax::Form::name) step_->catalog.dataset({.value = root.name, .span = root.span});
      throw mapping_error("not-a-source", syntax_->span, "a step reads a dataset, or an array in one")
          .with_hint("for the elements of an expression, add join: {cross: EXPRESSION AS name}");
    }
    if (path_.root->form == Syntax::Form::name && !look_up(*path_.root, use(), *view_, *step_) &&
        !sees_shapeless_source(*view_)) {
      throw unknown_source_error();
    }
    descend(ExprBinder(*view_, *step_).bind_root(path_), 0);
    SourceView source = anchor();
    finish_descent(source);
    return source;
  }

  [[nodiscard]] NameUse use() const { return {.is_dotted = !path_.steps.empty()}; }

  // The dataset whose records the source starts from, unless it starts from a row in sight.
  [[nodiscard]] std::optional<std::string> dataset_at_root() const {
    const Syntax& root = *path_.root;
    if (root.form != Syntax::Form::name) return std::nullopt;
    std::optional<std::string> dataset = step_->catalog.spelling(root.name);
    if (!dataset) return std::nullopt;
    const Match match = *dataset == root.name ? Match::exact : Match::any_case;
    if (use().is_dotted && is_in_sight(*dataset, match)) return std::nullopt;
    const ExprPtr array = input_array(match);
    if (*dataset == step_->name && scope_->outer != nullptr && (array || use().is_dotted)) return std::nullopt;
    if (!array) return dataset;
    if (match == Match::any_case && input_array(Match::exact)) return std::nullopt;
    throw mapping_error("ambiguous-source", root.span, fmt::format("'{}' is a dataset and an input array", root.name))
        .with_hint(fmt::format("write {} for the array; for the dataset, give it another name", array->name));
  }

  [[nodiscard]] bool is_in_sight(const std::string& dataset, Match match) const {
    if (look_up_source(*path_.root, *view_, match)) return true;
    return find_level(*view_, [&](const Level& level) { return level.is_record && level.label == dataset; }).level !=
           nullptr;
  }

  [[nodiscard]] ExprPtr input_array(Match match) const {
    for (const Viewpoint* view = view_; view != nullptr; view = view->outer()) {
      for (const SourceView& source : view->scope->sources) {
        ExprPtr column = look_up_column(*path_.root, {&source, 1}, match);
        if (column && column->type->is_list()) return column;
      }
    }
    return nullptr;
  }

  [[nodiscard]] Error unknown_source_error() const {
    const Syntax& root = *path_.root;
    const Error as_field = unknown_field_error(root, use(), *view_, *step_);
    std::vector<std::string> candidates = nearest_names(root.name, step_->catalog.names());
    if (candidates.empty()) candidates = as_field.diagnostics().front().candidates;
    return mapping_error("unknown-dataset", root.span, fmt::format("no dataset or array '{}'", root.name))
        .with_hint(candidates.empty() ? "the datasets are " + join(step_->catalog.names(), ", ") : "")
        .with_candidates(candidates);
  }

  SourceView bind_dataset(std::string name) {
    const Syntax& root = *path_.root;
    const bool has_parts = step_->catalog.outputs(name, root.span).front().name != name && !path_.steps.empty();
    if (has_parts) name += "." + path_.steps.front()->name;
    const Dataset dataset = step_->catalog.dataset({name, has_parts ? path_.steps.front()->span : root.span});
    const Level record{.slot = step_->new_slot(),
                       .type = dataset.type,
                       .label = dataset.name,
                       .owner = scope_,
                       .is_record = true,
                       .input = input_number(dataset)};
    bound_.side.input = record.input;
    bound_.side.record = record.slot;
    descent_.levels.push_back(record);
    const std::size_t done = has_parts ? 1 : 0;
    if (done < path_.steps.size()) descend({.value = refer_to(record, root.span)}, done);
    SourceView source{.dataset = dataset.name};
    finish_descent(source);
    return source;
  }

  // The step's own input streams, so a second use of it is another input.
  std::size_t input_number(const Dataset& dataset) {
    std::vector<Dataset>& inputs = step_->inputs;
    const auto found =
        std::ranges::find(inputs.begin() + (inputs.empty() ? 0 : 1), inputs.end(), dataset.name, &Dataset::name);
    const auto number = static_cast<std::size_t>(found - inputs.begin());
    if (number == inputs.size()) inputs.push_back(dataset);
    return number;
  }

  void descend(Found start, std::size_t done) {
    PathWalker walker(*view_, *step_, &descent_);
    ExprPtr end = walker.walk(std::move(start), path_, done);
    const Kind kind = end->type->kind;
    if (kind == Kind::null) end = make_constant(missing_column(array_type(end->type), 1), end->span);
    if (kind == Kind::json || may_repeat(*end)) {
      walker.enter(end);
      return;
    }
    if (kind == Kind::structure) {
      one_struct_ = std::move(end);
      return;
    }
    if (!end->type->is_list()) {
      throw mapping_error(
          "not-a-source", syntax_->span,
          fmt::format("a source is a dataset, an array or a map, but this is {}", brief_type_name(*end->type)))
          .with_hint(kind == Kind::string ? "SPLIT(text, ',') makes an array of a text" : "");
    }
    walker.enter(end);
  }

  // The levels down to the row that the source hangs from, if it hangs from one.
  SourceView anchor() {
    if (descent_.expansions.empty() || !descent_.levels.front().origin) return {};
    Origin& origin = *descent_.levels.front().origin;
    bound_.side.anchor = origin.base;
    const auto [above, level] = find_level(*view_, origin.base);
    if (level == nullptr) return {};
    SourceView source{
        .levels = {above->levels.data(), level + 1}, .dataset = above->dataset, .hides_dataset = above->hides_dataset};
    // One value of a group is its first row's.
    if (!level->owner->group || (takes_one_row(*scope_->node) && !descent_.has_array())) return source;
    if (level == &above->levels.back() && !above->alias.empty()) source.levels.back().outer_alias = above->alias;
    const std::map<Slot, Slot> renamed = enter_group(*level->owner, level, {&source, 1});
    origin.base = renamed.at(origin.base);
    descent_.expansions.front().list = rebased(*descent_.expansions.front().list, origin.base);
    return source;
  }

  // Makes `sources` stand on the group's rows, in slots of their own: the parent's slots keep to its first row.
  std::map<Slot, Slot> enter_group(const Scope& grouped, const Level* anchor, std::span<SourceView> sources) {
    Expansion members = group_members(grouped, anchor);
    members.members.clear();
    std::map<Slot, Slot> renamed;
    for (SourceView& source : sources) {
      for (Level& level : source.levels) {
        if (level.owner != &grouped) continue;
        if (!renamed.contains(level.slot)) {
          renamed[level.slot] = members.members.emplace_back(level.slot, step_->new_slot()).second;
        }
        level.slot = renamed.at(level.slot);
        level.owner = scope_;
        if (level.origin && renamed.contains(level.origin->base)) level.origin->base = renamed.at(level.origin->base);
        bound_.slots.insert(level.slot);
      }
    }
    bound_.side.anchor = members.group;
    bound_.side.ops.push_back({std::move(members)});
    return renamed;
  }

  void finish_descent(SourceView& source) {
    for (Expansion& expansion : descent_.expansions) bound_.side.ops.push_back({std::move(expansion)});
    if (one_struct_) stand_on_struct();
    for (Level& level : descent_.levels) {
      bound_.slots.insert(level.slot);
      source.levels.push_back(std::move(level));
    }
  }

  // A struct gives one row, or none where it is null.
  void stand_on_struct() {
    const Level& level = descent_.levels.emplace_back(Level{.slot = step_->new_slot(),
                                                            .type = one_struct_->type,
                                                            .label = one_struct_->name,
                                                            .owner = scope_,
                                                            .is_lone_struct = true,
                                                            .struct_origin = origin_of(*one_struct_)});
    const ExprPtr is_null = make_call("ISNULL", {one_struct_}, syntax_->span);
    bound_.side.ops.push_back({Filter{make_call("NOT", {is_null}, syntax_->span)}});
    bound_.side.ops.push_back({Compute{level.slot, one_struct_}});
  }

  void bind_parent_rows() {
    if (scope_->outer == nullptr || !scope_->sources.empty()) {
      throw mapping_error("not-a-source", syntax_->span,
                          fmt::format("{} can only be the first source of a field", syntax_->name));
    }
    Scope& parent = *scope_->outer->scope;
    scope_->sources = parent.sources;
    bound_.side.label = syntax_->name;
    if (is_named(*syntax_, kParentSource)) {
      scope_->rows = parent.rows;
    } else if (parent.rows->group) {
      enter_group(*parent.rows, nullptr, scope_->sources);
    } else {
      throw mapping_error("no-group", syntax_->span, fmt::format("{} is not grouped", parent.label))
          .with_hint("give it 'group_by'; for its own row, use $parent");
    }
    if (syntax_->alias.empty()) return;
    if (scope_->sources.size() > 1) {
      throw mapping_error("bad-alias", syntax_->span,
                          "the parent has several sources, so one alias cannot name its row");
    }
    SourceView& source = scope_->sources.front();
    source.alias = syntax_->alias;
    source.hides_dataset |= source.levels.size() == 1;
  }

  void check_against_earlier_sources() const {
    const SourceView& added = scope_->sources.back();
    for (const SourceView& earlier : scope_->sources | std::views::take(scope_->sources.size() - 1)) {
      if (lies_inside(added, earlier) || lies_inside(earlier, added)) {
        throw mapping_error("conflicting-sources", syntax_->span,
                            fmt::format("conflicting sources: of {} and {}, one lies inside the other",
                                        earlier.levels.back().label, added.levels.back().label))
            .with_hint("use the inner one alone: its rows see the fields above them");
      }
      const std::string name = name_of(added);
      if (name.empty() || name != name_of(earlier)) continue;
      throw mapping_error("repeated-source", syntax_->span, fmt::format("two sources are called {}", name))
          .with_hint("name one of them with AS");
    }
  }

  static bool lies_inside(const SourceView& inner, const SourceView& outer) {
    const std::optional<Origin>& array = outer.levels.back().origin;
    return array && !outer.levels.back().is_single &&
           std::any_of(inner.levels.begin(), inner.levels.end() - 1,
                       [&](const Level& level) { return level.origin == array; });
  }

  static std::string name_of(const SourceView& source) {
    return source.alias.empty() && source.levels.size() == 1 ? source.dataset : source.alias;
  }

  const Syntax* syntax_;
  const Viewpoint* view_;
  Scope* scope_;
  StepState* step_;
  Path path_;
  Descent descent_{.is_source = true};
  ExprPtr one_struct_;
  BoundSource bound_;
};

}  // namespace

BoundSource bind_source(const Syntax& source, const Viewpoint& view, StepState& step) {
  return SourceBinder(source, view, step).bind();
}

}  // namespace treefold
