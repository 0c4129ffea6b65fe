#include "steps/modify/documents.h"

#include "expr/evaluate.h"
#include "expr/functions/compare.h"
#include "physical/groups.h"
#include "steps/modify/layout.h"
#include "steps/modify/matches.h"
#include "values/cast.h"
#include "values/gather.h"

namespace treefold {
namespace {

constexpr std::size_t kRowsBetweenCancelChecks = 256;

Column edit_documents(const Modification& modification, const Column& documents, const Batch& rows, RowSpan first_rows,
                      Context& context) {
  std::vector<Column> columns = rows.records.children;
  for (const Edit& edit : modification.edits) {
    if (edit.sets() && !edit.is_query)
      columns[edit.value] = cast(columns[edit.value], plain_type(Kind::json), CastMode::exact);
  }
  PathQuery query;
  Document& document = query.document();
  // A query reads a document without edits, so that is written out and loaded again.
  Column loaded;
  std::vector<Column> new_values;
  bool had_repeated_key = false;
  const auto run_query = [&](const Edit& edit, std::size_t row) {
    ColumnBuilder text(plain_type(Kind::json));
    document.push(kRootNode, text);
    had_repeated_key |= document.had_repeated_key();
    loaded = std::move(text).finish();
    query.load(loaded.is_missing(0) ? "null" : loaded.text(0));
    new_values = edit_matches(edit, document, find_matches(query, edit.path), rows, static_cast<Row>(row), context);
  };
  Editor editor(modification.edits, columns, document, run_query);
  ColumnBuilder edited(plain_type(Kind::json));
  for (std::size_t group = 0; group < first_rows.size(); ++group) {
    const std::size_t end = group + 1 < first_rows.size() ? first_rows[group + 1] : rows.size();
    std::size_t row = first_rows[group];
    document.reset(documents.is_missing(group) ? "null" : documents.text(group));
    try {
      for (; row < end; ++row) {
        if (row % kRowsBetweenCancelChecks == 0) context.check_cancel();
        editor.apply(row);
      }
      if (documents.is_missing(group) && document.is_null(kRootNode)) {
        edited.push_missing(documents.state(group));
      } else {
        document.push(kRootNode, edited);
      }
    } catch (const BadValue& bad) {
      throw error_in_record("bad-value", bad, row < end ? editor.edit().path.text.span : modification.span,
                            ordinal_at(rows.ordinals, std::min(row, end - 1)), context);
    }
    if (std::exchange(had_repeated_key, false) || document.had_repeated_key()) {
      context.warn(repeated_key_warning(modification.span), 1, ordinal_at(rows.ordinals, first_rows[group]));
    }
  }
  return std::move(edited).finish();
}

// A group's edits start from its first row's document. A later row may have none.
void warn_of_other_documents(const Modification& modification, const Batch& rows, RowSpan first_rows,
                             Context& context) {
  const Column& documents = rows.records.children[modification.document];
  Rows first_of(rows.size());
  for (std::size_t row = 0, group = 0; row < rows.size(); ++row) {
    if (group < first_rows.size() && first_rows[group] == row) ++group;
    first_of[row] = first_rows[group - 1];
  }
  const Column firsts = gather(documents, first_of);
  const bool is_text = documents.type->layout() == Layout::bytes;
  const Vec<std::int8_t> orders = is_text ? Vec<std::int8_t>() : compare_rows(documents, firsts, rows.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (documents.is_missing(row)) continue;
    if (!firsts.is_missing(row) && (is_text ? documents.text(row) == firsts.text(row) : orders[row] == 0)) continue;
    context.warn(warning("ungrouped-column", modification.span,
                         "the rows of a group differ in this document, and only the first row's is edited and kept",
                         "add what tells them apart to `group_by`"),
                 1, ordinal_at(rows.ordinals, row));
  }
}

// A group runs from one of `first_rows` to the next.
Column make_records(const Modification& modification, const Batch& rows, RowSpan first_rows, Context& context) {
  std::vector<Column> fields;
  fields.reserve(modification.output->fields.size());
  for (const Column& field : std::span(rows.records.children).first(modification.output->fields.size())) {
    fields.push_back(first_rows.size() == rows.size() ? field : gather(field, first_rows));
  }
  Column& documents = fields[modification.document];
  try {
    documents = as_documents(documents);
  } catch (const BadValue& bad) {
    throw error_in_record("bad-value", bad, modification.span, ordinal_at(rows.ordinals, first_rows[bad.row]), context);
  }
  Vec<Offset> groups(first_rows.size() + 1, static_cast<Offset>(rows.size()));
  std::ranges::copy(first_rows, groups.begin());
  std::optional<Column> built = build_documents(modification.edits, documents, rows.records.children, groups);
  documents = built ? std::move(*built) : edit_documents(modification, documents, rows, first_rows, context);
  return struct_column(modification.output, first_rows.size(), std::move(fields));
}

}  // namespace

Batch modify_documents(const Modification& modification, const Batch& batch, Context& context) {
  if (!modification.is_grouped) {
    return {make_records(modification, batch, row_range(0, batch.size()), context), batch.ordinals};
  }
  const Column& groups = batch.records.children[kGroupRows];
  const Batch rows{groups.elements(), batch.records.children[kGroupOrdinals].elements()};
  Rows first_rows(groups.size);
  for (std::size_t group = 0; group < groups.size; ++group)
    first_rows[group] = static_cast<Row>(groups.begin_of(group));
  warn_of_other_documents(modification, rows, first_rows, context);
  return {make_records(modification, rows, first_rows, context), batch.ordinals};
}

}  // namespace treefold
