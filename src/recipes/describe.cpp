// Each batch is described on its own, a column at a time, and the descriptions are added up in order.
#include "treefold/describe.h"

#include <algorithm>

#include "base/strings.h"
#include "formats/saved_schema.h"
#include "recipes/input_reader.h"
#include "recipes/json_schema_of_data.h"
#include "values/print.h"
#include "values/type_text.h"

namespace treefold {
namespace {

constexpr std::size_t kMostExamples = 3;

using Fields = std::vector<FieldDescription>;

void add_example(std::vector<std::string>& examples, const std::string& example) {
  if (examples.size() < kMostExamples && std::ranges::count(examples, example) == 0) examples.push_back(example);
}

std::string example_text(const Column& column, std::size_t row) {
  if (column.type->is_temporal()) return value_text(column, row);
  if (column.type->kind != Kind::json) return show_value(column, row);
  const std::string quoted = excerpt(column.text(row));
  return quoted.substr(1, quoted.size() - 2);
}

std::vector<std::string> find_examples(const Column& column) {
  if (column.type->kind == Kind::null) return {};
  std::vector<std::string> examples;
  with_value_type(*column.type, [&]<class T>(T) {
    std::vector<T> seen;
    for (std::size_t row = 0; row < column.size && seen.size() < kMostExamples; ++row) {
      if (column.is_missing(row) || std::ranges::count(seen, column.at<T>(row)) != 0) continue;
      seen.push_back(column.at<T>(row));
      add_example(examples, example_text(column, row));
    }
  });
  return examples;
}

void count_values(FieldDescription& field, const Column& column, const Column& owner) {
  if (!column.states) {
    field.values = column.size;
    return;
  }
  for (std::size_t row = 0; row < column.size; ++row) {
    if (owner.is_missing(row)) continue;
    const State state = column.state(row);
    field.values += state == State::present ? 1 : 0;
    field.nulls += state == State::null ? 1 : 0;
    field.absent += state == State::absent ? 1 : 0;
  }
}

FieldDescription::Elements count_elements(const Column& list) {
  FieldDescription::Elements elements{.count = list.elements().size, .fewest = list.elements().size};
  for (std::size_t row = 0; row < list.size; ++row) {
    if (list.is_missing(row)) continue;
    const std::uint64_t size = list.end_of(row) - list.begin_of(row);
    elements.fewest = std::min(elements.fewest, size);
    elements.most = std::max(elements.most, size);
  }
  return elements;
}

// The numbers and the examples; `name_fields` adds what does not depend on the batch.
Fields describe_fields(const Column& owner) {
  Fields fields;
  fields.reserve(owner.children.size());
  for (const Column& column : owner.children) {
    FieldDescription& field = fields.emplace_back();
    count_values(field, column, owner);
    if (column.type->is_list() && field.values != 0) field.elements = count_elements(column);
    const Column* innermost = &column;
    while (innermost->type->is_list()) innermost = &innermost->elements();
    if (innermost->type->kind == Kind::structure) {
      field.fields = describe_fields(*innermost);
    } else {
      field.examples = find_examples(*innermost);
    }
  }
  return fields;
}

Fields name_fields(const Type& owner) {
  Fields fields;
  fields.reserve(owner.fields.size());
  for (const Field& field : owner.fields) {
    fields.push_back({.name = spell_name(field.name),
                      .type = brief_type_name(*field.type),
                      .fields = name_fields(inside_lists(*field.type))});
  }
  return fields;
}

void add(Fields& totals, const Fields& parts) {
  for (std::size_t i = 0; i < totals.size(); ++i) {
    FieldDescription& total = totals[i];
    const FieldDescription& part = parts[i];
    total.values += part.values;
    total.nulls += part.nulls;
    total.absent += part.absent;
    if (!total.elements) {
      total.elements = part.elements;
    } else if (part.elements) {
      total.elements->count += part.elements->count;
      total.elements->fewest = std::min(total.elements->fewest, part.elements->fewest);
      total.elements->most = std::max(total.elements->most, part.elements->most);
    }
    for (const std::string& example : part.examples) add_example(total.examples, example);
    add(total.fields, part.fields);
  }
}

}  // namespace

Description describe(const Input& input, const Settings& settings) {
  InputReader reader(input, settings);
  Description description;
  TypePtr records_type;
  SeenGaps gaps;
  reader.read(
      [&](const TypePtr& type) {
        description = {.fields = name_fields(*type), .saved_schema = write_schema(*type)};
        records_type = type;
        gaps = {};
      },
      [&](const Column& records) {
        return [&description, &gaps, seen = gaps_in(records), size = records.size, fields = describe_fields(records)] {
          description.records += size;
          gaps.add(seen);
          add(description.fields, fields);
        };
      });
  description.json_schema = json_schema_of(*records_type, gaps);
  description.files = reader.files();
  description.warnings = reader.take_warnings();
  return description;
}

}  // namespace treefold
