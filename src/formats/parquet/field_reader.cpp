// The first leaf below a struct or a list tells where that is null, and how long it is. The other leaves must agree.
#include "formats/parquet/field_reader.h"

#include <parquet/arrow/schema.h>
#include <parquet/metadata.h>

#include "base/errors.h"
#include "formats/typed/typed_reader.h"
#include "values/type_text.h"

namespace treefold {
namespace {

using parquet::arrow::SchemaField;

// Picks the slots that start an element of one list, or else a record.
struct RowTest {
  StoredLevel least_definition = 0;
  StoredLevel most_repetition = 0;

  [[nodiscard]] bool passes(StoredLevel definition, StoredLevel repetition) const {
    return static_cast<bool>(static_cast<int>(definition >= least_definition) &
                             static_cast<int>(repetition <= most_repetition));
  }
};

void check_agreement(bool agree) {
  if (!agree) throw DamagedFile("the columns of a nested field do not agree");
}

// Calls `use(definition, repetition)` for each slot of a leaf that has definition levels.
template <class Use>
void each_slot(const LeafLevels& levels, const Use& use) {
  const StoredLevel* repetition = levels.repetitions.data();
  if (levels.repetitions.empty()) {
    for (const StoredLevel definition : levels.definitions) use(definition, StoredLevel{0});
  } else {
    for (const StoredLevel definition : levels.definitions) use(definition, *repetition++);
  }
}

// A row is present from the definition level `present` on.
Buffer states_from(const LeafLevels& levels, RowTest rows, StoredLevel present, std::size_t size) {
  std::uint16_t has_gap = 0;
  for (const StoredLevel level : levels.definitions) {
    has_gap |= static_cast<std::uint16_t>(level >= rows.least_definition) & static_cast<std::uint16_t>(level < present);
  }
  if (has_gap == 0) return {};
  Vec<State> states(size + 1);
  std::size_t row = 0;
  each_slot(levels, [&row, out = states.data(), rows, present, size](StoredLevel definition, StoredLevel repetition) {
    out[std::min(row, size)] = definition >= present ? State::present : State::null;
    row += rows.passes(definition, repetition) ? 1 : 0;
  });
  check_agreement(row == size);
  return states;
}

Vec<Offset> offsets_from(const LeafLevels& levels, RowTest rows, RowTest elements, std::size_t size) {
  Vec<Offset> offsets(size + 1);
  std::size_t row = 0;
  Offset total = 0;
  each_slot(levels, [&row, &total, out = offsets.data(), rows, elements, size](auto definition, auto repetition) {
    out[std::min(row, size)] = total;
    row += rows.passes(definition, repetition) ? 1 : 0;
    total += elements.passes(definition, repetition) ? 1 : 0;
  });
  offsets[size] = total;
  check_agreement(row == size && offsets[0] == 0);
  return offsets;
}

// Whether no row that `column` lacks has something below it.
template <class HasMore>
bool gaps_are_empty(const Column& column, const HasMore& has_more) {
  std::uint8_t is_broken = 0;
  const auto* states = column.states.as<State>();
  for (std::size_t row = 0; states != nullptr && row < column.size; ++row) {
    is_broken |= static_cast<std::uint8_t>(states[row] != State::present) & static_cast<std::uint8_t>(has_more(row));
  }
  return is_broken == 0;
}

// `path` leads from `stored`, whose type is `type`, to the leaf.
bool is_plain_path(const SchemaField& stored, const Type& type, std::span<const std::size_t> path,
                   const parquet::ColumnDescriptor& leaf) {
  if (path.empty()) return has_plain_values(leaf, type);
  const arrow::Type::type id = stored.field->type()->id();
  const SchemaField& child = stored.children[path.front()];
  if (id == arrow::Type::STRUCT && type.kind == Kind::structure) {
    const TypePtr& field = type.fields.empty() ? plain_type(Kind::null) : type.fields[path.front()].type;
    return is_plain_path(child, *field, path.subspan(1), leaf);
  }
  const bool is_list = id == arrow::Type::LIST || id == arrow::Type::LARGE_LIST || id == arrow::Type::MAP;
  return is_list && type.is_list() && is_plain_path(child, *type.element, path.subspan(1), leaf);
}

}  // namespace

// A column that is being read.
struct FieldReader::Place {
  const SchemaField& stored;
  const TypePtr& type;
  std::size_t size = 0;
  RowTest rows;
  std::size_t depth = 0;  // in the paths of the leaves
};

bool FieldReader::can_read(const ParquetFile& file, const FieldSelection& selected) {
  return std::ranges::all_of(selected.leaves, [&](const Leaf& leaf) {
    return is_plain_path(file.stored_field(selected.field), *file.type()->fields[selected.field].type, leaf.path,
                         *file.metadata().schema()->Column(leaf.index));
  });
}

FieldReader::FieldReader(const ParquetFile& file, const FieldSelection& selected, int row_group)
    : file_(file), selected_(selected) {
  for (const Leaf& leaf : selected.leaves) {
    leaves_.emplace_back(*file.metadata().schema()->Column(leaf.index), file.open_pages(row_group, leaf.index));
  }
}

Column FieldReader::read(std::size_t rows) {
  rows_ = rows;
  next_leaf_ = 0;
  return read_value({file_.stored_field(selected_.field), file_.type()->fields[selected_.field].type, rows},
                    leaves_.front().read(rows));
}

Column FieldReader::read_value(const Place& place, const LeafLevels& first_levels) {
  // A list's level is that of its elements.
  const auto present = static_cast<StoredLevel>(place.stored.level_info.def_level - (place.type->is_list() ? 1 : 0));
  Column column{place.type, place.size, states_from(first_levels, place.rows, present, place.size)};
  if (place.stored.is_leaf()) return leaves_[next_leaf_++].values().take(std::move(column));
  if (place.type->is_list()) return read_elements(place, std::move(column), first_levels);
  return read_fields(place, std::move(column), first_levels);
}

Column FieldReader::read_fields(const Place& place, Column structs, const LeafLevels& first_levels) {
  const std::vector<Field>& fields = place.type->fields;
  const auto read_field = [&](std::size_t field, const TypePtr& type, const LeafLevels& levels) {
    return read_value({place.stored.children[field], type, place.size, place.rows, place.depth + 1}, levels);
  };
  if (fields.empty()) {
    read_field(0, plain_type(Kind::null), first_levels);
    return structs;
  }
  structs.children.resize(fields.size(), {.size = place.size});
  const std::size_t first_leaf = next_leaf_;
  const auto way_here = std::span(selected_.leaves[first_leaf].path).first(place.depth);
  while (next_leaf_ < leaves_.size()) {
    const std::span<const std::size_t> path = selected_.leaves[next_leaf_].path;
    if (path.size() <= place.depth || !std::ranges::equal(path.first(place.depth), way_here)) break;
    const std::size_t field = path[place.depth];
    Column& values = structs.children[field];
    try {
      values = next_leaf_ == first_leaf ? read_field(field, fields[field].type, first_levels)
                                        : read_field(field, fields[field].type, leaves_[next_leaf_].read(rows_));
    } catch (BadValue& bad) {
      bad.inside(spell_name(fields[field].name));
      throw;
    }
    check_agreement(gaps_are_empty(structs, [&](std::size_t row) { return !values.is_missing(row); }));
  }
  return structs;
}

Column FieldReader::read_elements(const Place& place, Column lists, const LeafLevels& first_levels) {
  const RowTest elements{place.stored.level_info.def_level, place.stored.level_info.rep_level};
  lists.offsets = offsets_from(first_levels, place.rows, elements, place.size);
  check_agreement(gaps_are_empty(lists, [&](std::size_t row) { return lists.end_of(row) != lists.begin_of(row); }));
  const std::size_t count = lists.begin_of(lists.size);
  check_row_count(count);
  try {
    lists.children.push_back(read_value(
        {place.stored.children.front(), place.type->element, count, elements, place.depth + 1}, first_levels));
  } catch (BadValue& bad) {
    const std::size_t row = segment_of(offsets_of(lists), bad.row);
    bad.inside(fmt::format("[{}]", bad.row - lists.begin_of(row)));
    bad.row = row;
    throw;
  }
  return lists;
}

}  // namespace treefold
