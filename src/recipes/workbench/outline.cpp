// The fields of every dataset that can be bound, and the errors of all else.
#include "engine/mapping_targets.h"
#include "recipes/workbench/draft.h"
#include "recipes/workbench/findings.h"
#include "values/type_text.h"

namespace treefold {
namespace {

std::vector<OutlineField> fields_of(const Type& type) {
  if (type.is_list()) return fields_of(*type.element);
  std::vector<OutlineField> fields;
  fields.reserve(type.fields.size());
  for (const Field& field : type.fields) {
    fields.push_back({field.name, spell_name(field.name), brief_type_name(*field.type), field.type->is_list(),
                      fields_of(*field.type)});
  }
  return fields;
}

class DiagnosticSet {
 public:
  // One that has no place of its own is put at `owner`.
  void add(Diagnostic diagnostic, const Span& owner) {
    const auto is_same = [&](const Diagnostic& other) {
      if (other.message != diagnostic.message || !other.span) return false;
      return !diagnostic.span ||
             (other.span->line == diagnostic.span->line && other.span->column == diagnostic.span->column);
    };
    if (std::ranges::any_of(all_, is_same)) return;
    if (!diagnostic.span) diagnostic.span = owner.place();
    all_.push_back(std::move(diagnostic));
  }

  template <class Work>
  void attempt(const Span& owner, const Work& work) {
    try {
      work();
    } catch (const Error& error) {
      if (error.fault() == Fault::interrupted) throw;
      for (const Diagnostic& diagnostic : error.diagnostics()) add(diagnostic, owner);
    }
  }

  std::vector<Diagnostic> take() && { return std::move(all_); }

 private:
  std::vector<Diagnostic> all_;
};

}  // namespace

Outline outline_of(Draft& draft, Context& context) {
  Outline outline;
  DiagnosticSet diagnostics;
  Catalog& catalog = draft.catalog();
  const auto add_outputs = [&](const Text& owner) {
    for (const Dataset& dataset : catalog.outputs(owner.value, owner.span)) {
      outline.datasets.push_back({dataset.name, owner.value, fields_of(*dataset.type)});
    }
  };
  for (const EndpointSyntax& source : draft.syntax().sources) {
    diagnostics.attempt(source.dataset.span, [&] {
      add_outputs(source.dataset);
      for (Diagnostic& warning : draft.source(source.dataset.value).warnings_in(source)) {
        diagnostics.add(std::move(warning), source.dataset.span);
      }
    });
  }
  for (const YamlEntry& step : draft.syntax().steps) diagnostics.attempt(step.key.span, [&] { add_outputs(step.key); });
  BoundJob job;
  for (const EndpointSyntax& target : draft.syntax().targets) {
    diagnostics.attempt(target.dataset.span, [&] { add_targets(target, catalog, context, job); });
  }
  for (const EndpointSyntax& source : draft.syntax().sources) {
    diagnostics.attempt(source.dataset.span, [&] { warn_of_targets_that_are_read(source, job); });
  }
  for (const std::vector<Diagnostic>& warnings : {catalog.warnings(), job.warnings, context.take_warnings()}) {
    for (const Diagnostic& warning : warnings) diagnostics.add(warning, {});
  }
  outline.diagnostics = under_policy(std::move(diagnostics).take(), draft.syntax().policy, context);
  return outline;
}

}  // namespace treefold
