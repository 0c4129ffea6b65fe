// The `pivot` step: a select makes the cells, a shuffle brings each group's together, and they are spread over a row.
#include <numeric>

#include "base/limits.h"
#include "base/strings.h"
#include "expr/aggregate.h"
#include "ops/group.h"
#include "physical/groups.h"
#include "steps/batchwise.h"
#include "steps/kinds.h"
#include "steps/named_columns.h"
#include "steps/node/bind.h"
#include "steps/pivot/spread.h"
#include "steps/tables/names.h"
#include "values/builder.h"
#include "values/gather.h"
#include "values/type_text.h"

namespace treefold {
namespace {

bool any_part(const Syntax& syntax, const std::function<bool(const Syntax&)>& test) {
  return test(syntax) || std::ranges::any_of(syntax.args, [&](const Syntax& arg) { return any_part(arg, test); });
}

// Without `group_by`, all columns that the key and the value do not name.
std::vector<NamedSyntax> row_keys(const Yaml& options, const Syntax& key, const Syntax& value, const ColumnsNode& input,
                                  const Language& language) {
  if (options.find("group_by") != nullptr) return named_columns(options.list("group_by"), input, language);
  std::vector<NamedSyntax> keys;
  for (const Field& field : input.row_fields()) {
    const auto names_it = [&](const Syntax& part) {
      return !part.name.empty() && part.form != Syntax::Form::call && equal_ignoring_case(part.name, field.name);
    };
    const Text name{field.name, key.span};
    if (!any_part(key, names_it) && !any_part(value, names_it))
      keys.emplace_back(name, column_syntax(name, input, language));
  }
  return keys;
}

LogicalNode select_cells(const YamlEntry& step, std::vector<NamedSyntax> fields, std::size_t keys,
                         const std::string& role, Catalog& catalog) {
  NodeSyntax node{.span = step.key.span,
                  .source = catalog.language().source(*step.value.find("pivot")),
                  .fields = std::vector<FieldSyntax>()};
  for (auto& [name, value] : fields) {
    if (node.group_by.size() < keys) node.group_by.push_back(value);
    // No name of ours may hide a column of the input.
    node.fields->push_back({.name = {fmt::format("({})", node.fields->size()), name.span}, .value = std::move(value)});
  }
  return make_select_node(bind_node_step(node, step.key.value, catalog, {{&node, Grouped::never}}),
                          fmt::format("{} ({})", step.key.value, role));
}

std::vector<std::string> find_keys(const YamlEntry& step, const NamedSyntax& key, Catalog& catalog) {
  const LogicalNode keys = select_cells(step, {key}, 1, "keys", catalog);
  catalog.add_inner_node(keys);
  Survey found;
  const auto visit = [&](const Column& records) {
    return [&, texts = cast(records.children.front(), plain_type(Kind::string), CastMode::exact)] {
      for (std::size_t row = 0; row < texts.size && found.names.size() <= kMaxColumns; ++row) {
        if (!texts.is_missing(row)) found.names.emplace_back(texts.text(row));
      }
    };
  };
  std::optional<Survey> survey = catalog.survey({keys.output, keys.type}, {keys.output, visit, [&] { return found; }});
  if (survey) return std::move(survey->names);
  throw mapping_error("missing-key", step.key.span,
                      fmt::format("{} needs `keys`, since its input cannot be read twice to find them", step.key.value))
      .with_hint("list them, as in keys: [jan, feb]");
}

// As a key of that type is spelt in the data: 1.5 may be 1.50.
std::string key_text(const Text& written, const TypePtr& type) {
  if (type->kind == Kind::null || type->kind == Kind::json) return written.value;
  const Column text = single_value<std::string_view>(plain_type(Kind::string), written.value);

  try {
    return std::string(cast(cast(text, type, CastMode::exact), plain_type(Kind::string), CastMode::exact).text(0));
  } catch (const BadValue&) {
    return written.value;  // which no key of today's input can be
  }
}

void bind_pivot(const YamlEntry& step, Catalog& catalog) {
  const std::string& name = step.key.value;
  const Yaml& options = step.value;
  const Language& language = catalog.language();
  ColumnsNode input(name, *options.find("pivot"), catalog);
  const Text& key_option = options.require("key", "the step " + name).as_text();
  const Text& value_option = options.require("value", "the step " + name).as_text();
  const NamedSyntax key{key_option, column_syntax(key_option, input, language)};
  const Syntax value = column_syntax(value_option, input, language);
  const std::vector<NamedSyntax> group_by = row_keys(options, key.second, value, input, language);

  // So that codes such as 1.10 are read as they were written, also where no aggregate groups by them.
  for (const NamedSyntax& group : group_by) std::ignore = input.bind_key(group.second);
  std::ignore = input.bind_key(key.second);
  std::vector<NamedSyntax> fields = group_by;
  fields.push_back(key);
  fields.emplace_back(value_option, value);
  const LogicalNode cells = select_cells(step, fields, has_aggregate(value) ? fields.size() - 1 : 0, "cells", catalog);
  const TypePtr& key_type = cells.type->fields[group_by.size()].type;
  if (key_type->is_nested()) {
    throw mapping_error(
        "bad-key", key_option.span,
        fmt::format("a key names a column, so it is a plain value, but this is {}", brief_type_name(*key_type)));
  }

  Spreading spreading{.group_fields = group_by.size(),
                      .has_stated_keys = options.find("keys") != nullptr,
                      .counts = aggregate_of(value) != nullptr && equal_ignoring_case(value.name, "COUNT"),
                      .key_span = key_option.span,
                      .value_span = value_option.span};
  std::vector<Field> columns;
  Namer namer;
  Renamings renamings(step.key.span, catalog);
  const auto add_column = [&](const std::string& wanted, const TypePtr& type) {
    renamings.note("column", wanted, columns.emplace_back(namer.claim(wanted), type).name);
  };
  for (const NamedSyntax& group : group_by) add_column(group.first.value, cells.type->fields[columns.size()].type);
  const auto add_key = [&](const std::string& text, const std::string& column) {
    if (spreading.columns.emplace(text, spreading.columns.size()).second)
      add_column(column, cells.type->fields.back().type);
  };
  for (const Yaml& item : options.list("keys")) add_key(key_text(item.as_text(), key_type), item.text.value);
  for (const std::string& text : spreading.has_stated_keys ? std::vector<std::string>() : find_keys(step, key, catalog))
    add_key(text, text);
  if (columns.size() > kMaxColumns) {
    throw data_error("too-many-columns",
                     fmt::format("the keys of {} would give over {}", name, counted(kMaxColumns, "column")),
                     key_option.span)
        .with_hint("see that `key` and `group_by` are not swapped; a `map` field holds any number of keys");
  }
  spreading.type = struct_type(std::move(columns));

  GroupsOf groups{cells.output, cells.type, std::vector<std::size_t>(group_by.size())};
  std::iota(groups.keys.begin(), groups.keys.end(), 0);
  catalog.add_inner_node(cells);
  catalog.add_inner_node(make_groups_node(name + " (groups)", groups));
  catalog.add_output(make_batchwise_node(
      name, spreading.type, name + " (groups)",
      {fmt::format("spread each group over {}", counted(spreading.columns.size(), "column")),
       [spreading](const Batch& batch, Context& context) { return spread_cells(spreading, batch, context); }}));
}

}  // namespace

StepKind pivot_step() {
  using enum OptionSpec::Type;
  OptionSpecs options = {
      required({"pivot", rows, "The dataset that it reads."}),
      {"group_by", expressions, "One row for all that are equal in these.", "all other columns"},
      required({"key", expression, "Names the column that a value goes to."}),
      required({"value", expression, "A column, or an aggregate of a cell's rows."}),
      {"keys", texts, "The columns, the same on every day.", "those in the data"},
  };
  return {{"pivot", "Pivot", "A column for each key.", std::move(options)}, bind_pivot};
}

}  // namespace treefold
