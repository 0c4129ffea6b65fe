#include "steps/hierarchy/mode.h"

#include "base/strings.h"
#include "steps/named_columns.h"

namespace treefold::hierarchy {
namespace {

constexpr std::uint64_t kUsualMostPaths = 100'000'000;
constexpr std::uint64_t kUsualMostPairs = 10'000'000'000;

bool is_column(const Syntax& syntax) {
  return syntax.form == Syntax::Form::name || syntax.form == Syntax::Form::member;
}

// `row` may have two columns that differ in letter case alone.
bool is_same_column(const Syntax& a, const Syntax& b, const Type& row) {
  return is_column(a) && a.form == b.form && equal_ignoring_case(a.name, b.name) &&
         row.find_field(a.name) == row.find_field(b.name) &&
         (a.form == Syntax::Form::name || is_same_column(a.args.front(), b.args.front(), row));
}

}  // namespace

std::optional<std::size_t> Step::key_part(const Syntax& value) const {
  for (std::size_t part = 0; part < child.size(); ++part) {
    if (is_same_column(child[part], value, *columns.row()->type)) return part;
  }
  return std::nullopt;
}

std::vector<Attribute> bind_attributes(const Step& step, std::string_view option) {
  std::size_t column = step.columns.size();
  ErrorList errors;
  std::vector<Attribute> attributes;
  for (Field& field : add_named_columns(step.options.list(option), step.columns, step.catalog.language(), errors)) {
    attributes.push_back({std::move(field), column++});
  }
  errors.raise();
  return attributes;
}

RowLimit::RowLimit(const Step& step) : span_(step.span) {
  if (const Yaml* limit = step.options.find("max_rows")) stated_ = limit->as_count();
}

void RowLimit::check_paths(const tree::Tree& tree, std::span<const std::uint64_t> paths) const {
  std::uint64_t count = 0;
  for (const tree::Link& root : tree.roots) count = tree::saturating_add(count, paths[root.child]);
  const std::uint64_t links = tree.graph.links.size();
  const std::uint64_t limit = stated_.value_or(std::max(kUsualMostPaths, links + tree.roots.size()));
  if (count <= limit) return;
  throw data_error("too-many-paths",
                   fmt::format("the hierarchy has {}{} through its {}, past the limit of {}",
                               count == tree::kUncountable ? "over " : "", counted(count, "path"),
                               counted(links, "link"), counted(limit, "row")),
                   span_)
      .with_hint("raise `max_rows`, or pick fewer roots with `start`; the mode vertical gives each pair of nodes once");
}

void RowLimit::check_pairs(std::uint64_t least_count) const {
  const std::uint64_t limit = stated_.value_or(kUsualMostPairs);
  if (least_count <= limit) return;
  throw data_error("too-many-pairs",
                   fmt::format("the hierarchy has at least {} of ancestor and descendant, past the limit of {}",
                               counted(least_count, "pair"), counted(limit, "row")),
                   span_)
      .with_hint("raise `max_rows`, or pick fewer roots with `start`");
}

void add_data_fields(std::vector<Field>& fields, std::span<const Field> added, const Span& span, Catalog& catalog) {
  std::set<std::string> own;
  for (const Field& field : fields) own.insert(field.name);
  std::set<std::string> taken = own;
  for (const Field& field : added) taken.insert(field.name);
  for (const Field& field : added) {
    std::string& name = fields.emplace_back(field).name;
    if (!own.contains(name)) continue;
    for (std::size_t copy = 2; !taken.insert(name).second; ++copy) name = fmt::format("{}__{}", field.name, copy);
    catalog.warn(warning("renamed", span,
                         fmt::format("the step makes a column {} of its own, so the input's is called {}",
                                     excerpt(field.name), excerpt(name))));
  }
}

Text children_name(const Yaml& options, const Span& step) {
  const Yaml* name = options.find("children");
  return name != nullptr ? name->as_text() : Text{"children", step};
}

}  // namespace treefold::hierarchy
