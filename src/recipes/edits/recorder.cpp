#include "recipes/edits/recorder.h"

#include "base/strings.h"
#include "steps/node/paths.h"

namespace treefold::edits {
namespace {

// The binder's labels join names with dots, and a name may hold dots too: the longest that fits is taken.
FieldAddress address_of(const std::string& label, const SourceView& source) {
  const Level& first = source.levels.front();
  if (!first.is_record || !label.starts_with(first.label)) return {label};
  FieldAddress address{first.label};
  TypePtr type = first.type;
  for (std::size_t at = first.label.size() + 1; at < label.size(); at += address.back().size() + 1) {
    const std::string rest = label.substr(at);
    Field field;
    for (std::size_t end = rest.size(); type && !field.type && end != std::string::npos && end > 0;) {
      field = member_of(*type, rest.substr(0, end));
      end = rest.rfind('.', end - 1);
    }
    address.push_back(field.type ? field.name : rest.substr(0, rest.find('.')));
    type = field.type;
  }
  return address;
}

// In the letter case of the data.
void extend(FieldAddress& address, const Words& words, const SourceView& source) {
  TypePtr type = source.levels.front().is_record ? source.levels.front().type : nullptr;
  for (std::size_t i = 1; type && i < address.size(); ++i) type = member_of(*type, address[i]).type;
  for (const std::string& word : words) {
    const Field field = type ? member_of(*type, word) : Field();
    // Informatica names an array's element in the path.
    if (!field.type && type && type->is_list() && (word == "elem" || equal_ignoring_case(word, address.back())))
      continue;
    address.push_back(field.type ? field.name : word);
    type = field.type;
  }
}

Standing standing_of(const SourceView& source, Serial serial) {
  Standing standing{serial, source.alias, source.hides_dataset};
  for (const Level& level : source.levels) standing.levels.push_back(address_of(level.label, source));
  return standing;
}

Serial copied_scalar(const std::optional<Syntax>& value) {
  const bool is_path = value && Path(*value).root->form == Syntax::Form::name;
  return is_path ? serial_of(value->span) : kNoSerial;
}

const Scope& step_of(const Scope& scope) { return scope.outer == nullptr ? scope : step_of(*scope.outer->scope); }

Span span_of(const Path& path) {
  return path.steps.empty() ? path.root->span : path.root->span.through(path.steps.back()->span);
}

}  // namespace

void Recorder::add(Reference reference, const Span& span, const std::string& viewer) {
  reference.scalar = serial_of(span);
  reference.offset = span.offset;
  reference.length = span.length;
  reference.viewer = viewer;
  if (reference.scalar != kNoSerial) bindings_->references.emplace(reference.scalar, std::move(reference));
}

// Empty if `root` is an output field.
std::optional<Reference> Recorder::column_of(const Expr& root, const Words& rest, const Viewpoint& from) const {
  // What a schema allows and the data lacks is a constant, which only its label places.
  const auto holds_it = [&](const Level& level) {
    return root.free_slots.empty() ? root.name.starts_with(level.label + ".") : level.slot == root.free_slots.front();
  };
  const auto [source, level] = find_level(from, holds_it);
  if (level == nullptr) return std::nullopt;
  Reference column{.address = address_of(root.name, *source)};
  extend(column.address, rest, *source);

  const Level* row = level;
  column.row_depth = address_of(level->label, *source).size();
  for (const Viewpoint* view = &from; view != nullptr; view = view->outer()) {
    for (const SourceView& other : view->scope->sources) {
      for (auto below = std::ranges::find(other.levels, level->slot, &Level::slot); below != other.levels.end();
           ++below) {
        const FieldAddress address = address_of(below->label, other);
        const bool is_passed = address.size() < column.address.size() && begins_with(column.address, address);
        if (!is_passed || address.size() <= column.row_depth) continue;
        row = &*below;
        column.row_depth = address.size();
      }
    }
  }
  const auto known = level_sources_.find({row->owner, row->slot});
  if (known != level_sources_.end()) column.row_source = known->second;
  return column;
}

void Recorder::reference(const Path& path, const Found& root, const Viewpoint& from) {
  Words words;
  for (const Syntax* step : path.steps) words.push_back(step->name);
  // A column that `using` has merged, or that lies in `json`, comes wrapped.
  const Expr* value = root.value.get();
  while (value != nullptr && value->form != Expr::Form::member && !value->args.empty()) value = value->args[0].get();
  const bool is_unnamed =
      value == nullptr ? root.node == nullptr : value != root.value.get() && value->form == Expr::Form::slot;
  if (is_unnamed) words.insert(words.begin(), path.root->name);

  std::optional<Reference> found = value != nullptr ? column_of(*value, words, from) : std::nullopt;
  if (!found) {
    const Scope& node = root.node != nullptr ? *root.node->scope : *from.scope;
    words.insert(words.begin(), value != nullptr ? value->name : node.label);
    found = Reference{.kind = Reference::Kind::output, .address = std::move(words)};
  }
  const Span& word = path.root->span;
  const std::string written = word.source ? word.source->text.substr(word.offset, word.length) : "";
  found->is_implied =
      path.root->name.find('"') == std::string::npos && written.find(path.root->name) == std::string::npos;
  add(std::move(*found), span_of(path), from.scope->label);
}

void Recorder::source(const Syntax& source, const Scope& scope) {
  const Serial serial = serial_of(source.span);
  const bool is_borrowed = is_named(source, kParentSource) || is_named(source, kGroupSource);
  const std::span<const SourceView> added = std::span(scope.sources).last(is_borrowed ? scope.sources.size() : 1);
  BoundNode& node = bindings_->nodes[scope.label];
  node.key = serial_of(scope.node->span);
  node.step = step_of(scope).label;
  node.is_plain_struct = scope.node->shape == Shape::structure && is_named(source, kParentSource);
  std::erase_if(node.standings, [&](const Standing& standing) { return standing.source == serial; });
  for (const SourceView& view : added) {
    for (const Level& level : view.levels) {
      const auto has_it = [&](const SourceView& earlier) {
        return std::ranges::count(earlier.levels, level.slot, &Level::slot) > 0;
      };
      if (level.owner == &scope && std::none_of(scope.sources.data(), added.data(), has_it))
        level_sources_[{&scope, level.slot}] = serial;
    }
    node.standings.push_back(standing_of(view, serial));
  }
  // Any other source begins with a name in sight, which is told as a reference.
  const Level& first = added.front().levels.front();
  const bool is_dataset = !is_borrowed && first.is_record && level_sources_[{first.owner, first.slot}] == serial;
  const auto is_told = [](const auto& entry) { return entry.second.kind != Reference::Kind::source; };
  const auto [begin, end] = bindings_->references.equal_range(serial);
  if (is_dataset && std::none_of(begin, end, is_told))
    add({Reference::Kind::source, node.standings.back().levels.back()}, span_of(Path(source)), scope.label);
}

void Recorder::outputs(const Viewpoint& view) {
  const Scope& scope = *view.scope;
  BoundNode& node = bindings_->nodes[scope.label];
  node.copy = copied_scalar(scope.node->value);
  node.is_distinct = scope.node->distinct;
  node.outputs.clear();
  for (const OutputField& output : scope.outputs) {
    BoundOutput& bound = node.outputs.emplace_back(output.name, serial_of(output.span));
    if (output.syntax != nullptr) bound.copy = copied_scalar(output.syntax->value);
    const Expr* copied = output.copied.get();
    while (copied != nullptr && !is_reference(*copied) && !copied->args.empty()) copied = copied->args[0].get();
    if (copied != nullptr) bound.copied = column_of(*copied, {}, view);
  }
  // The first rows of other rows are other ones.
  if (scope.node->limit) over_rows(scope.node->span, &scope);
}

void Recorder::over_rows(const Span& span, const Scope* rows) {
  add({Reference::Kind::rows, rows != nullptr ? Words{rows->label} : Words()}, span, "");
}

void Recorder::flat_column(const std::string& step, const std::string& name, const Span& item, const Route& route) {
  flat_columns[step][name] = {serial_of(item), route};
}

}  // namespace treefold::edits
