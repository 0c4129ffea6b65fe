#include "steps/node/bind.h"

#include "base/limits.h"
#include "base/strings.h"
#include "expr/coerce.h"
#include "expr/sort_key.h"
#include "expr/typing.h"
#include "steps/keys.h"
#include "steps/node/checks.h"
#include "steps/node/expressions.h"
#include "steps/node/group_check.h"
#include "steps/node/outputs.h"
#include "steps/node/paths.h"
#include "steps/node/row_plan.h"
#include "steps/node/rows.h"
#include "steps/node/unflatten.h"
#include "steps/node/windows.h"
#include "steps/observer.h"
#include "values/type_text.h"

namespace treefold {
namespace {

TypePtr shaped_type(Shape shape, const ExprPtr& key, const ExprPtr& value) {
  if (shape == Shape::array) return array_type(value->type);
  return shape == Shape::map ? map_type(key->type, value->type) : value->type;
}

// `type` is that of the elements on an array, and of the values on a map.
TypePtr stated_type(const FieldSyntax& field, const Type& found) {
  if (field.node && field.node->shape == Shape::array) return array_type(field.type);
  if (field.node && field.node->shape == Shape::map && field.type->kind != Kind::map) {
    return map_type(found.key_type(), field.type);
  }
  return field.type;
}

// What is merged into its parent is a struct, or else a map with text for keys.
ExprPtr as_mergeable(const ExprPtr& value, const Span& span) {
  const Type& type = *value->type;
  if (type.kind == Kind::structure) return value;
  if (type.kind != Kind::map && type.kind != Kind::json && type.kind != Kind::null) {
    throw mapping_error("not-an-object", span,
                        fmt::format("'inline' merges the members of an object, but this is {}", brief_type_name(type)));
  }
  const TypePtr values = type.kind == Kind::map ? type.value_type() : plain_type(Kind::json);
  return make_cast(value, map_type(plain_type(Kind::string), values), CastMode::exact, span);
}

// The field that a member stands for, or null.
const Field* field_behind(const Expr& value) {
  if (value.form != Expr::Form::member) return nullptr;
  return &inside_arrays(*value.args.front()->type).fields[value.index];
}

// A field of a schema that is named is there on every day, as it is when no record has it.
ExprPtr as_sure_value(ExprPtr value) {
  if (value->form != Expr::Form::member || !value->args.front()->type->allowed) return value;
  const ExprPtr lacking = value_without_data(value->type, value->span);
  return share({.form = Expr::Form::coalesce,
                .type = value->type,
                .span = value->span,
                .args = {value, lacking},
                .repeats = value->repeats});
}

class NodeBinder {
 public:
  NodeBinder(const NodeSyntax& node, std::string label, const Viewpoint* outer, StepState& step)
      : node_(&node), step_(&step), scope_{.node = &node, .label = std::move(label), .outer = outer} {
    scope_.rows = &scope_;
    scope_.bind_output = [this](OutputField& output, const Span& use) { return bind_output(output, use); };
  }
  NodeBinder(const NodeBinder&) = delete;
  NodeBinder& operator=(const NodeBinder&) = delete;
  ~NodeBinder() = default;

  // Each field is computed as late as it can be, after the rows that `having` and `limit` drop.
  void bind() {
    ops = bind_rows(scope_, *step_, errors_);
    const std::size_t row_ops = ops.size();
    if (!node_->value && !copies_whole_element() && !errors_.attempt([&] { list_outputs(scope_, *step_); })) {
      errors_.raise();
    }
    if (BindObserver* observer = BindObserver::current()) observer->outputs({.scope = &scope_});
    bind_filters(node_->having);
    bind_all_windows();
    bind_filters(node_->qualify);
    const bool is_step = scope_.outer == nullptr;
    if (node_->distinct) {
      bind_result();
      if (!is_step) ops.push_back({Distinct{key ? std::vector{key, value} : std::vector{value}}});
    }
    bind_order();
    if (!is_step && !order.empty()) ops.push_back({Sort{order}});
    if (!is_step && node_->limit) ops.push_back({Limit{*node_->limit}});
    if (!node_->distinct) bind_result();
    bind_checks();
    errors_.raise();
    if (scope_.group) add_group_check(row_ops);
    if (scope_.group && is_step) move_before_windows(*scope_.group, ops, *step_);
  }

  Ops ops;
  ExprPtr key;
  ExprPtr value;
  std::vector<OrderKey> order;

 private:
  [[nodiscard]] bool copies_whole_element() const {
    const Level& row = scope_.sources.front().levels.back();
    const bool takes_any = node_->shape != Shape::structure || row.type->kind == Kind::structure;
    return scope_.outer != nullptr && !node_->fields && node_->except.empty() && node_->struct_name.empty() &&
           !node_->unflatten && scope_.sources.size() == 1 && !row.is_record && takes_any;
  }

  // `at` is the place after the Group.
  void add_group_check(std::size_t at) {
    std::vector<ExprPtr> results{key, value};
    for (const OrderKey& item : order) results.push_back(item.value);
    const Grouped grouped = step_->grouping_of(*node_);
    GroupCheck check{
        .members = group_members(scope_),
        .columns = ungrouped_columns(scope_, std::get<Group>(ops[at - 1].what), std::span(ops).subspan(at), results),
        .label = scope_.label,
        .may_split = node_->group_by.empty() && grouped != Grouped::surely};
    const bool has_columns = !check.columns.empty() || scope_.has_unknown_columns;
    if (check.may_split) {
      if (has_columns && grouped == Grouped::perhaps) throw NowGrouped(node_, Grouped::perhaps_beside_columns);
      check.drops_empty = has_columns || scope_.doubt;
      check.doubt = scope_.doubt;
    }
    if (!check.columns.empty() || check.drops_empty) ops.insert(ops.begin() + at, {std::move(check)});
  }

  // Under $parent, they are those of the node above.
  void bind_all_windows() {
    if (scope_.rows != &scope_) return;
    scope_.takes_windows = true;
    // Its error comes up again where the field is bound.
    for (OutputField& output : scope_.outputs) {
      try {
        if (output.syntax != nullptr)
          bind_windows(*output.syntax, {.scope = &scope_, .phase = Phase::fields, .self = &output}, *step_, ops);
      } catch (const Error& error) {
        output.error = error;
      }
    }
    const auto bind_in = [&](const Syntax& syntax, Phase phase) {
      bind_windows(syntax, {.scope = &scope_, .phase = phase}, *step_, ops);
    };
    const bool are_bound = errors_.attempt([&] {
      if (node_->key) bind_in(*node_->key, Phase::fields);
      if (node_->value) bind_in(*node_->value, Phase::fields);
      // Inside a window, as inside an aggregate, the columns come before the output fields.
      for (const Syntax& condition : node_->qualify) bind_in(condition, Phase::fields);
      for (const OrderSyntax& item : node_->order_by) bind_in(item.key, Phase::fields);
      for (const auto& [name, condition] : node_->checks) bind_in(condition, Phase::fields);
    });
    if (!are_bound) errors_.raise();
  }

  void bind_filters(std::span<const Syntax> conditions) {
    const Viewpoint view{.scope = &scope_, .phase = Phase::results};
    for (const Syntax& condition : conditions) {
      errors_.attempt([&] {
        Filter filter{ExprBinder(view, *step_).bind_condition(condition)};
        ops.push_back({std::move(filter)});
      });
    }
  }

  void bind_checks() {
    const Viewpoint view{.scope = &scope_, .phase = Phase::results};
    for (const auto& [name, condition] : node_->checks) {
      errors_.attempt([&] {
        Filter filter{make_check(name, ExprBinder(view, *step_).bind_condition(condition), condition.span)};
        ops.push_back({std::move(filter)});
      });
    }
  }

  void bind_order() {
    const Viewpoint view{.scope = &scope_, .phase = Phase::results};
    for (const OrderSyntax& item : node_->order_by) {
      errors_.attempt([&] {
        if (item.key.form == Syntax::Form::literal) {
          throw mapping_error("constant-order", item.key.span, "a constant puts nothing in order")
              .with_hint("name a column or a field");
        }
        order.push_back({as_sort_key(ExprBinder(view, *step_).bind(item.key)), item.descending, item.nulls_first});
      });
    }
  }

  void bind_result() {
    const Viewpoint view{.scope = &scope_, .phase = Phase::fields};
    if (node_->key) errors_.attempt([&] { key = computed(bind_key(view)); });
    if (node_->value) {
      errors_.attempt([&] { value = computed(bind_value(*node_->value, view)); });
    } else if (copies_whole_element()) {
      value = refer_to(scope_.sources.front().levels.back(), node_->span);
    } else {
      for (OutputField& output : scope_.outputs) errors_.attempt([&] { bind_output(output, output.span); });
      errors_.raise();
      value = node_->gives_its_field ? scope_.outputs.front().value : bind_record();
    }
  }

  ExprPtr bind_key(const Viewpoint& view) {
    const ExprPtr bound = as_written(ExprBinder(view, *step_).bind(*node_->key));
    if (bound->type->is_nested()) {
      throw mapping_error("bad-key", node_->key->span,
                          fmt::format("a map's key is a plain value, but this is {}", brief_type_name(*bound->type)));
    }
    const bool is_untyped = bound->type->kind == Kind::json || bound->type->kind == Kind::null;
    return is_untyped ? make_cast(bound, plain_type(Kind::string), CastMode::exact, node_->key->span) : bound;
  }

  ExprPtr bind_value(const Syntax& syntax, const Viewpoint& view) {
    ExprBinder binder(view, *step_);
    const bool is_copy = view.self != nullptr && view.self->name == syntax.name;
    if (!syntax.quoted && !is_copy && binder.is_unknown_name(syntax)) {
      throw unknown_field_error(syntax, {}, view, *step_).with_hint(text_constant_hint(syntax.name));
    }
    return as_written(binder.bind(syntax));
  }

  ExprPtr computed(ExprPtr expr) {
    const Slot slot = step_->new_slot();
    ExprPtr reference = make_slot(slot, expr->type, expr->span);
    ops.push_back({Compute{slot, std::move(expr)}});
    return reference;
  }

  ExprPtr bind_output(OutputField& output, const Span& use) {
    if (output.error) throw Error(*output.error);
    if (output.value) return output.value;
    if (output.is_open || open_.size() > kMaxNesting) throw loop_error(output, use);
    output.is_open = true;
    open_.push_back(output.name);
    try {
      if (output.copied) output.xml = spelling_of(output, *output.copied);
      output.value = output.copied ? assign(output, output.copied) : bind_field(output);
    } catch (const Error& error) {
      output.error = error;
    }
    open_.pop_back();
    output.is_open = false;
    return bind_output(output, use);
  }

  [[nodiscard]] Error loop_error(const OutputField& output, const Span& use) const {
    if (!output.is_open) {
      return mapping_error("too-deep", use, "more than 1,000 fields in a row each use a field that stands after them")
          .with_hint("put each field after those that it uses");
    }
    return mapping_error("field-loop", use,
                         fmt::format("fields use each other in a loop: {} -> {}",
                                     join({std::ranges::find(open_, output.name), open_.end()}, " -> "), output.name));
  }

  ExprPtr assign(const OutputField& output, ExprPtr expr) {
    Expr reference = *make_slot(output.slot, expr->type, output.span, "the field " + output.name);
    reference.name = scope_.label + "." + output.name;
    reference.repeats = expr->repeats;
    ops.push_back({Compute{output.slot, std::move(expr)}});
    return share(std::move(reference));
  }

  ExprPtr bind_field(OutputField& output) {
    const FieldSyntax& field = *output.syntax;
    if (field.error) throw Error(*field.error);
    Viewpoint view{.scope = &scope_, .phase = Phase::fields, .self = &output};
    if (scope_.rows == &scope_) bind_windows(field, view, *step_, ops);
    const auto drawn = std::ranges::find(scope_.drawn, &field, &decltype(scope_.drawn)::value_type::first);
    ExprPtr expr = drawn != scope_.drawn.end() ? make_slot(drawn->second.slot, drawn->second.value->type, output.span)
                   : field.node                ? bind_nest(*field.node, output, view)
                                               : bind_value(*field.value, view);
    output.xml = spelling_of(output, *expr);
    if (field.value) expr = as_sure_value(std::move(expr));
    if (field.is_fragment && expr->type->kind == Kind::string) expr = make_call("PARSE_JSON", {expr}, output.span);
    if (field.type) expr = make_cast(expr, stated_type(field, *expr->type), CastMode::exact, field.type_span);
    if (field.inlined) expr = as_mergeable(expr, output.span);
    output.inlined = field.inlined;
    view.self_value = assign(output, std::move(expr));

    const auto condition = [&](const std::optional<Syntax>& syntax) {
      return syntax ? ExprBinder(view, *step_).bind_condition(*syntax) : nullptr;
    };
    const Blank nulled{output.slot, State::null, condition(field.null_if)};
    const Blank omitted{output.slot, State::absent, condition(field.omit_if), field.omit_null, field.omit_empty};
    if (nulled.condition) ops.push_back({nulled});
    if (omitted.condition || omitted.if_null || omitted.if_empty) ops.push_back({omitted});
    return view.self_value;
  }

  // A field stays the XML element that it is named after.
  [[nodiscard]] std::shared_ptr<const XmlSpelling> spelling_of(const OutputField& output, const Expr& value) const {
    const Scope* step = &scope_;
    while (step->outer != nullptr) step = step->outer->scope;
    const XmlDocument* document = step->node->document.get();
    if (output.syntax != nullptr && (output.syntax->xml_options.is_map() || document != nullptr)) {
      return std::make_shared<const XmlSpelling>(
          read_xml_spelling(output.syntax->xml_options, document != nullptr ? document->prefixes : XmlPrefixes()));
    }
    if (const Field* copied = field_behind(value)) return copied->name == output.name ? copied->xml : nullptr;
    for (const SourceView& source : scope_.sources) {
      const Type& row = *source.levels.back().type;
      const auto same =
          row.document || row.inferred ? std::ranges::find(row.fields, output.name, &Field::name) : row.fields.end();
      if (same != row.fields.end()) return same->xml;
    }
    return nullptr;
  }

  ExprPtr bind_nest(const NodeSyntax& node, const OutputField& output, const Viewpoint& view) {
    const Slot slot = step_->new_slot();
    NodeBinder inner(node, scope_.label + "." + output.name, &view, *step_);
    inner.bind();
    const TypePtr type = shaped_type(node.shape, inner.key, inner.value);
    ops.push_back(
        {Nest{slot, node.shape, type, inner.scope_.label, output.span, std::move(inner.ops), inner.key, inner.value}});
    std::get<Nest>(ops.back().what).same_for_all = !depends_on_slots_before({&ops.back(), 1}, slot);
    return make_slot(slot, type, output.span, "the field " + output.name);
  }

  ExprPtr bind_record() {
    Type type{.kind = Kind::structure, .struct_name = node_->struct_name};
    type.is_open =
        scope_.sources.front().levels.back().type->is_open &&
        std::ranges::any_of(scope_.outputs, [](const OutputField& output) { return output.copied != nullptr; });
    std::vector<RecordField> fields;
    std::set<std::string> names;
    const auto add = [&](Field field, ExprPtr expr) {
      if (!names.insert(field.name).second) {
        throw mapping_error("repeated-field", expr->span,
                            fmt::format("'inline' would give {} two fields called '{}'", scope_.label, field.name));
      }
      fields.push_back({std::move(field), std::move(expr)});
    };
    for (const OutputField& output : scope_.outputs) {
      const TypePtr& own = output.value->type;
      if (!output.inlined || own->kind != Kind::structure) {
        add({output.name, own, output.inlined, output.syntax == nullptr ? "" : output.syntax->description,
             may_repeat(*output.value), output.xml},
            output.value);
        continue;
      }
      for (std::size_t i = 0; i < own->fields.size(); ++i) {
        const ExprPtr member = computed(make_member(output.value, i, output.span));
        ops.push_back({Blank{member->slot, State::absent, make_call("ISNULL", {output.value}, output.span)}});
        add(own->fields[i], member);
      }
    }
    if (node_->unflatten) {
      fields = unflatten(std::move(fields), *node_->unflatten, [&](std::vector<RecordField> members) {
        return make_record({.kind = Kind::structure}, std::move(members));
      });
    }
    type.document = node_->document;
    return make_record(std::move(type), std::move(fields));
  }

  ExprPtr make_record(Type type, std::vector<RecordField> fields) {
    Record record{.slot = step_->new_slot()};
    for (auto& [field, value] : fields) {
      type.fields.push_back(std::move(field));
      record.fields.push_back(std::move(value));
    }
    record.type = std::make_shared<const Type>(std::move(type));
    ExprPtr reference = make_slot(record.slot, record.type, node_->span);
    ops.push_back({std::move(record)});
    return reference;
  }

  const NodeSyntax* node_;
  StepState* step_;
  Scope scope_;
  ErrorList errors_;
  std::vector<std::string> open_;
};

}  // namespace

LogicalNode make_select_node(BoundStep step, std::string output) {
  LogicalNode node{std::move(output), step.result->type};
  LogicalSelect select{.ops = std::move(step.ops), .result = std::move(step.result), .next_slot = step.next_slot};
  for (Dataset& input : step.inputs) {
    node.inputs.push_back(std::move(input.name));
    select.input_types.push_back(std::move(input.type));
  }
  node.what = std::move(select);
  return node;
}

BoundStep bind_node_step(const NodeSyntax& node, const std::string& name, Catalog& catalog, GroupedNodes grouped) {
  while (true) {
    StepState step{.catalog = catalog, .name = name, .grouped = grouped};
    NodeBinder binder(node, name, nullptr, step);
    try {
      binder.bind();
    } catch (const NowGrouped& now) {
      const bool is_for_each_record = now.node == &node && node.rejects && now.how == Grouped::perhaps_beside_columns;
      grouped[now.node] = is_for_each_record ? Grouped::never : now.how;
      continue;
    }
    for (Diagnostic& warning : step.warnings) catalog.warn(std::move(warning));
    return {.inputs = std::move(step.inputs),
            .ops = std::move(binder.ops),
            .result = binder.value,
            .order = std::move(binder.order),
            .next_slot = step.next_slot};
  }
}

}  // namespace treefold
