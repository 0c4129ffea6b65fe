// Arrow's arrays as columns. Arrow allows what column.h does not: values under a null struct, elements in a null
// list, and elements that no list uses. They are left out here.
#include <arrow/array/array_dict.h>
#include <arrow/array/array_nested.h>
#include <arrow/array/array_run_end.h>
#include <arrow/extension_type.h>
#include <arrow/record_batch.h>
#include <arrow/util/ree_util.h>

#include "base/errors.h"
#include "formats/arrow/bridge.h"
#include "formats/arrow/plain_values.h"
#include "formats/arrow/status.h"
#include "formats/typed/foreign_types.h"
#include "values/gather.h"
#include "values/type_text.h"

namespace treefold {
namespace {

Column convert(const arrow::Array& array, const TypePtr& type, const Usage& usage, const Buffer& parent_states);

Buffer states_of(const arrow::Array& array, const Buffer& parent_states) {
  if (array.null_count() == 0 || array.null_bitmap_data() == nullptr) return parent_states;
  Vec<State> states(static_cast<std::size_t>(array.length()));
  const std::uint8_t* bits = array.null_bitmap_data();
  const auto first = static_cast<std::size_t>(array.offset());
  const auto* parent = parent_states.as<State>();
  for (std::size_t row = 0; row < states.size(); ++row) {
    const bool present = arrow::bit_util::GetBit(bits, first + row) && (!parent || parent[row] == State::present);
    states[row] = present ? State::present : State::null;
  }
  return states;
}

Column structs(const arrow::StructArray& array, Column column, const Usage& usage) {
  int stored = 0;
  for (const Field& field : column.type->fields) {
    const Usage* field_usage = usage.field(column.children.size());
    if (field_usage == nullptr) {
      column.children.push_back({.size = column.size});
      continue;
    }
    if (stored == array.num_fields()) throw ArrowFailure(fmt::format("the field {} has no values", field.name));
    try {
      column.children.push_back(convert(*array.field(stored++), field.type, *field_usage, column.states));
    } catch (BadValue& bad) {
      bad.inside(spell_name(field.name));
      throw;
    }
  }
  return column;
}

// Moves a fault from an element to the list that holds it.
template <class Array>
void blame_list(const Array& array, std::int64_t element, BadValue& bad) {
  bad.row = 0;
  for (std::int64_t row = 0; row < array.length(); ++row) {
    const std::int64_t index = element - array.value_offset(row);
    if (index < 0 || index >= array.value_length(row)) continue;
    bad.row = static_cast<std::size_t>(row);
    bad.inside(fmt::format("[{}]", index));
    return;
  }
}

template <class Array>
Column lists(const arrow::Array& untyped, Column column, const Usage& usage) {
  const auto& array = static_cast<const Array&>(untyped);
  Vec<Offset> offsets(column.size + 1);
  offsets[0] = 0;
  // The stretch of the elements that is used, and whether the lists follow one another in it.
  Offset begin = array.values()->length();
  Offset end = 0;
  bool in_sequence = true;
  for (std::size_t row = 0; row < column.size; ++row) {
    const Offset length = column.is_missing(row) ? 0 : array.value_length(row);
    offsets[row + 1] = offsets[row] + length;
    if (length == 0) continue;
    const Offset start = array.value_offset(row);
    in_sequence &= offsets[row] == 0 || start == end;
    begin = std::min(begin, start);
    end = std::max(end, start + length);
  }
  begin = std::min(begin, end);
  Column elements;
  try {
    elements = convert(*array.values()->Slice(begin, end - begin), column.type->element,
                       column.type->kind == Kind::map ? Usage::everything() : usage, {});
  } catch (BadValue& bad) {
    blame_list(array, begin + static_cast<Offset>(bad.row), bad);
    throw;
  }
  if (!in_sequence) {
    check_row_count(elements.size);
    Rows rows;
    for (std::size_t row = 0; row < column.size; ++row) {
      const Offset start = array.value_offset(row) - begin;
      for (Offset i = 0; i < offsets[row + 1] - offsets[row]; ++i) rows.push_back(static_cast<Row>(start + i));
    }
    elements = gather(elements, rows);
  }
  column.offsets = std::move(offsets);
  column.children.push_back(std::move(elements));
  return column;
}

// Converts only the stretch that `rows` lie in.
Column values_at(const arrow::Array& array, Rows& rows, const TypePtr& type, const Usage& usage) {
  Row begin = kNoRow;
  Row end = 0;
  for (const Row row : rows) {
    begin = std::min(begin, row);
    end = std::max<Row>(end, row + 1);  // kNoRow wraps to 0
  }
  begin = std::min(begin, end);
  for (Row& row : rows) row -= row == kNoRow ? 0 : begin;
  try {
    return gather(convert(*array.Slice(begin, end - begin), type, usage, {}), rows);
  } catch (BadValue& bad) {
    const Row* first_use = std::ranges::find(rows, bad.row);
    bad.row = first_use == rows.end() ? 0 : static_cast<std::size_t>(first_use - rows.begin());
    throw;
  }
}

Column looked_up(const arrow::DictionaryArray& array, const Column& column, const Usage& usage) {
  const arrow::Array& dictionary = *array.dictionary();
  Rows rows(column.size, kNoRow);
  for (std::size_t row = 0; row < column.size; ++row) {
    if (column.is_missing(row)) continue;
    const std::int64_t index = array.GetValueIndex(static_cast<std::int64_t>(row));
    if (index < 0 || index >= dictionary.length()) throw ArrowFailure("an index lies outside its dictionary");
    rows[row] = static_cast<Row>(index);
  }
  return values_at(dictionary, rows, column.type, usage);
}

Column runs(const arrow::RunEndEncodedArray& array, const Column& column, const Usage& usage) {
  const arrow::ArraySpan span(*array.data());
  Rows rows(column.size, kNoRow);
  for (std::size_t row = 0; row < column.size; ++row) {
    if (column.is_missing(row)) continue;
    rows[row] = static_cast<Row>(arrow::ree_util::FindPhysicalIndex(span, static_cast<std::int64_t>(row), span.offset));
  }
  return values_at(*array.values(), rows, column.type, usage);
}

Column alternatives(const arrow::UnionArray& array, const Column& column) {
  std::vector<Rows> used(static_cast<std::size_t>(array.num_fields()));
  Vec<std::size_t> choices(column.size);
  for (std::size_t row = 0; row < column.size; ++row) {
    const auto at = static_cast<std::int64_t>(row);
    const bool is_dense = array.mode() == arrow::UnionMode::DENSE;
    const std::int64_t index = is_dense ? static_cast<const arrow::DenseUnionArray&>(array).value_offset(at) : at;
    choices[row] = static_cast<std::size_t>(array.child_id(at));
    used[choices[row]].push_back(column.is_missing(row) ? kNoRow : static_cast<Row>(index));
  }
  std::vector<Column> branches;
  for (int i = 0; i < array.num_fields(); ++i) {
    try {
      branches.push_back(values_at(*array.field(i), used[branches.size()], from_arrow_field(*array.type()->field(i)),
                                   Usage::everything()));
    } catch (BadValue& bad) {
      bad.row = row_of_branch_value(choices, branches.size(), bad.row);
      throw;
    }
  }
  return merge_branches(column.type, std::move(branches), choices);
}

Column convert(const arrow::Array& array, const TypePtr& type, const Usage& usage, const Buffer& parent_states) {
  if (array.type_id() == arrow::Type::EXTENSION) {
    return convert(*static_cast<const arrow::ExtensionArray&>(array).storage(), type, usage, parent_states);
  }
  const Column column{
      .type = type, .size = static_cast<std::size_t>(array.length()), .states = states_of(array, parent_states)};
  switch (array.type_id()) {
    case arrow::Type::STRUCT:
      return structs(static_cast<const arrow::StructArray&>(array), column, usage);
    case arrow::Type::LIST:
    case arrow::Type::MAP:
      return lists<arrow::ListArray>(array, column, usage);
    case arrow::Type::LARGE_LIST:
      return lists<arrow::LargeListArray>(array, column, usage);
    case arrow::Type::FIXED_SIZE_LIST:
      return lists<arrow::FixedSizeListArray>(array, column, usage);
    case arrow::Type::LIST_VIEW:
      return lists<arrow::ListViewArray>(array, column, usage);
    case arrow::Type::LARGE_LIST_VIEW:
      return lists<arrow::LargeListViewArray>(array, column, usage);
    case arrow::Type::DICTIONARY:
      return looked_up(static_cast<const arrow::DictionaryArray&>(array), column, usage);
    case arrow::Type::RUN_END_ENCODED:
      return runs(static_cast<const arrow::RunEndEncodedArray&>(array), column, usage);
    case arrow::Type::SPARSE_UNION:
    case arrow::Type::DENSE_UNION:
      return alternatives(static_cast<const arrow::UnionArray&>(array), column);
    default:
      return plain_from_arrow(array, column);
  }
}

}  // namespace

Column from_arrow(const arrow::Array& array, const TypePtr& type, const Usage& usage) {
  return convert(array, type, usage, {});
}

Column from_arrow_batch(const arrow::RecordBatch& batch, const TypePtr& type, const Usage& usage) {
  Column records = struct_column(type, static_cast<std::size_t>(batch.num_rows()), {});
  int loaded = 0;
  for (const Field& field : type->fields) {
    try {
      const bool is_used = usage.field(records.children.size()) != nullptr;
      records.children.push_back(is_used ? from_arrow(*batch.column(loaded++), field.type)
                                         : Column{.size = records.size});
    } catch (BadValue& bad) {
      bad.inside(spell_name(field.name));
      throw;
    }
  }
  return records;
}

}  // namespace treefold
