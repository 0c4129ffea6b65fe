#include "steps/extract/rows.h"

#include "expr/evaluate.h"
#include "values/cast.h"
#include "values/gather.h"
#include "values/path/query.h"

namespace treefold {
namespace {

// The matches in some documents: for each level, arrays of them, and for each value, a column beside its level.
class Harvest {
 public:
  Harvest(const Extraction& extraction, bool all_paths) : extraction_(extraction), levels_(extraction.levels.size()) {
    for (std::size_t level = 1; level < levels_.size(); ++level) {
      levels_[extraction.levels[level].parent].below.push_back(level);
    }
    for (const Extraction::Value& value : extraction.values) {
      levels_[value.level].values.push_back(values_.size());
      values_.push_back({.with_path = all_paths || value.with_path});
    }
  }

  // Says whether an object in it has a key twice.
  bool add(const Column& documents, std::size_t row) {
    query_.load(documents.is_missing(row) ? "null" : documents.text(row));
    try {
      visit(0, documents.is_missing(row) ? kNoNode : kRootNode);
    } catch (BadValue& bad) {
      bad.row = row;
      throw;
    }
    return query_.document().had_repeated_key();
  }

  [[nodiscard]] std::vector<UnfoldArray> arrays() const {
    std::vector<UnfoldArray> arrays;
    for (std::size_t level = 1; level < levels_.size(); ++level) {
      arrays.push_back({extraction_.levels[level].parent, levels_[level].offsets});
    }
    return arrays;
  }

  [[nodiscard]] std::size_t document_of(std::size_t level, std::size_t match) const {
    for (; level != 0; level = extraction_.levels[level].parent) match = segment_of(levels_[level].offsets, match);
    return match;
  }

  Column take_values(std::size_t value) { return std::move(values_[value].json).finish(); }
  Column take_paths(std::size_t value) { return std::move(values_[value].paths).finish(); }

 private:
  struct Level {
    std::vector<std::size_t> below;
    std::vector<std::size_t> values;
    Vec<Offset> offsets{1, 0};
    Vec<NodeId> matches;  // under the parent's current match
  };
  struct Value {
    bool with_path = false;
    ColumnBuilder json{plain_type(Kind::json)};
    ColumnBuilder paths{plain_type(Kind::string)};
  };

  void visit(std::size_t level, NodeId node) {
    for (const std::size_t index : levels_[level].values) {
      Value& value = values_[index];
      const NodeId match = query_.find(node, extraction_.values[index].segments);
      query_.document().push(match, value.json);
      if (!value.with_path) continue;
      if (match == kNoNode) {
        value.paths.push_missing();
      } else {
        value.paths.push(query_.document().path_of(match));
      }
    }
    for (const std::size_t index : levels_[level].below) {
      Level& below = levels_[index];
      below.matches.clear();
      query_.select(node, extraction_.levels[index].segments, below.matches);
      below.offsets.push_back(below.offsets.back() + static_cast<Offset>(below.matches.size()));
      for (const NodeId match : below.matches) visit(index, match);
    }
  }

  const Extraction& extraction_;
  std::vector<Level> levels_;
  std::vector<Value> values_;
  PathQuery query_;
};

Error row_error(const BadValue& bad, const Span& span, const Batch& batch, const Context& context) {
  return error_in_record("bad-value", bad, span, ordinal_at(batch.ordinals, bad.row), context);
}

// Turns a fault in a value's match into one in its document. Paths are costly, so only now are they made.
void locate(BadValue& bad, const Extraction& extraction, std::size_t value, const Column& documents) {
  Harvest again(extraction, true);
  for (std::size_t row = 0; row < documents.size; ++row) again.add(documents, row);
  bad.inside(again.take_paths(value).text(bad.row));
  bad.row = again.document_of(extraction.values[value].level, bad.row);
}

Batch make_rows(const Extraction& extraction, const Batch& batch, Context& context) {
  const Column documents = as_documents(batch.records.children[extraction.kept]);
  Harvest harvest(extraction, false);
  for (std::size_t row = 0; row < documents.size; ++row) {
    if (harvest.add(documents, row)) {
      context.warn(repeated_key_warning(extraction.span), 1, ordinal_at(batch.ordinals, row));
    }
  }
  const std::vector<Rows> rows = unfold(batch.size(), harvest.arrays(), extraction.rules);
  std::vector<Column> columns;
  columns.reserve(extraction.output->fields.size());
  for (std::size_t i = 0; i < extraction.kept; ++i) columns.push_back(gather(batch.records.children[i], rows[0]));
  for (std::size_t i = 0; i < extraction.values.size(); ++i) {
    const Extraction::Value& value = extraction.values[i];
    try {
      columns.push_back(gather(cast(harvest.take_values(i), value.type, CastMode::exact), rows[value.level]));
    } catch (BadValue& bad) {
      locate(bad, extraction, i, documents);
      throw row_error(bad, value.span, batch, context);
    }
    if (value.with_path) columns.push_back(gather(harvest.take_paths(i), rows[value.level]));
  }
  return {struct_column(extraction.output, rows[0].size(), std::move(columns)), gather(batch.ordinals, rows[0])};
}

}  // namespace

Batch extract_rows(const Extraction& extraction, const Batch& batch, Context& context) {
  try {
    return make_rows(extraction, batch, context);
  } catch (const BadValue& bad) {
    throw row_error(bad, extraction.span, batch, context);
  }
}

}  // namespace treefold
