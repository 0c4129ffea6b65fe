#include "steps/modify/layout.h"

#include <list>
#include <numeric>

#include "base/limits.h"
#include "ops/group.h"
#include "values/gather.h"
#include "values/json/encoder.h"

namespace treefold {
namespace {

// A place in the documents, which some of a group's rows write to.
struct Spot {
  enum class Form : std::uint8_t {
    unused,
    value,    // the last row's
    members,  // with keys that the paths spell
    by_key,   // a member for each key that the rows have
    by_row,   // an element for each row
  };

  Form form = Form::unused;
  std::string key;  // in its parent, or the column that has the keys
  Column column;    // the values, or the keys
  std::list<Spot> below;
};

std::size_t longest_text(const Column& column) {
  std::size_t longest = 0;
  for (std::size_t row = 0; row < column.size; ++row) longest = std::max(longest, column.text(row).size());
  return longest;
}

bool has_missing(const Column& column) {
  return column.states && std::any_of(column.states.as<State>(), column.states.as<State>() + column.size,
                                      [](State state) { return state != State::present; });
}

// The spot that the edit's next segment leads to, or null. `path` leads to its parent, and `earlier` is the whole
// path of the edit before.
Spot* next_spot(const Edit& edit, std::span<Spot* const> path, std::span<Spot* const> earlier,
                std::span<const Column> columns) {
  using enum PathSelector::Form;
  const std::size_t depth = path.size() - 1;
  const PathSegment& segment = edit.path.segments[depth];
  const PathSelector& selector = segment.selectors.front();
  Spot& parent = *path.back();
  const bool is_new = parent.form == Spot::Form::unused;
  if (segment.takes_one) return nullptr;
  if (segment.is(key) && (is_new || parent.form == Spot::Form::members)) {
    parent.form = Spot::Form::members;
    const auto member = std::ranges::find(parent.below, selector.name, &Spot::key);
    return member != parent.below.end() ? &*member : &parent.below.emplace_back(Spot{.key = selector.name});
  }
  if (segment.is(append) && is_new) {
    parent.form = Spot::Form::by_row;
    return &parent.below.emplace_back();
  }
  if (segment.is(key_from_row) && is_new && !has_missing(columns[edit.from_row[depth]])) {
    parent.form = Spot::Form::by_key;
    parent.column = columns[edit.from_row[depth]];
    return &parent.below.emplace_back(Spot{.key = selector.name});
  }
  if (segment.is(key_from_row) && parent.form == Spot::Form::by_key && parent.below.front().key == selector.name) {
    return &parent.below.front();
  }
  const bool repeats_earlier = segment.is(parent.form == Spot::Form::by_row ? earlier_index : earlier_key) &&
                               std::cmp_equal(selector.index, path.size()) && path.size() < earlier.size() &&
                               earlier[depth] == &parent;
  return repeats_earlier ? earlier[depth + 1] : nullptr;
}

bool lay_out(Spot& root, std::span<const Edit> edits, std::span<const Column> columns) {
  std::vector<Spot*> earlier;
  for (const Edit& edit : edits) {
    if (edit.action != Edit::Action::set || edit.condition || edit.is_query) return false;
    std::vector<Spot*> path{&root};
    while (path.size() <= edit.path.segments.size()) {
      path.push_back(next_spot(edit, path, earlier, columns));
      if (path.back() == nullptr) return false;
    }
    Spot& spot = *path.back();
    if (!spot.below.empty()) return false;
    spot.form = Spot::Form::value;
    spot.column = columns[edit.value].type->is_nested() ? encode_json(columns[edit.value]) : columns[edit.value];
    // Each level of a value takes two bytes.
    const std::size_t most_levels = spot.column.type->kind == Kind::json ? longest_text(spot.column) / 2 : 0;
    if (path.size() + most_levels > kMaxNesting) return false;
    earlier = std::move(path);
  }
  return true;
}

Column nest_spot(const Spot& spot, RowSpan rows, std::span<const Offset> groups);

Column nest_by_key(const Spot& spot, RowSpan rows, std::span<const Offset> groups) {
  const Column keys = gather(spot.column, rows);
  const Rows owners = segment_numbers(groups);
  const Grouping members = group_rows({&keys, 1}, rows.size(), owners);
  const std::size_t count = members.first_rows.size();
  Segments of_member = segment_rows(members.group_of, count);
  for (Row& row : of_member.rows) row = rows[row];
  Rows member_owners(count);
  std::ranges::transform(members.first_rows, member_owners.begin(), [&](Row row) { return owners[row]; });
  Column values = nest_spot(spot.below.front(), of_member.rows, of_member.offsets);
  const TypePtr type = map_type(keys.type, values.type);
  return list_column(type, segment_offsets(member_owners, groups.size() - 1),
                     struct_column(type->element, count, {gather(keys, members.first_rows), std::move(values)}));
}

Column nest_by_row(const Spot& spot, RowSpan rows, std::span<const Offset> groups) {
  Vec<Offset> each_alone(rows.size() + 1);
  std::iota(each_alone.begin(), each_alone.end(), 0);
  Column elements = nest_spot(spot.below.front(), rows, each_alone);
  Vec<Offset> offsets;
  offsets.append(groups);
  const TypePtr type = array_type(elements.type);
  return list_column(type, std::move(offsets), std::move(elements));
}

// A value for each group of `rows`. No group is empty.
Column nest_spot(const Spot& spot, RowSpan rows, std::span<const Offset> groups) {
  const std::size_t count = groups.size() - 1;
  if (spot.form == Spot::Form::by_key) return nest_by_key(spot, rows, groups);
  if (spot.form == Spot::Form::by_row) return nest_by_row(spot, rows, groups);
  if (spot.form == Spot::Form::value) {
    Rows last(count);
    std::ranges::transform(groups.subspan(1), last.begin(), [&](Offset end) { return rows[end - 1]; });
    return absent_as_null(gather(spot.column, last));
  }
  std::vector<Field> fields;
  std::vector<Column> members;
  for (const Spot& member : spot.below) {
    fields.push_back({member.key, members.emplace_back(nest_spot(member, rows, groups)).type});
  }
  return struct_column(struct_type(std::move(fields)), count, std::move(members));
}

}  // namespace

std::optional<Column> build_documents(std::span<const Edit> edits, const Column& documents,
                                      std::span<const Column> columns, std::span<const Offset> groups) {
  if (documents.all_bytes().size() != 2 * documents.size) return std::nullopt;
  Spot root;
  if (!lay_out(root, edits, columns) || root.below.empty()) return std::nullopt;
  for (std::size_t group = 0; group < documents.size; ++group) {
    if (documents.text(group) != (root.form == Spot::Form::by_row ? "[]" : "{}")) return std::nullopt;
  }
  Column built = encode_json(nest_spot(root, row_range(0, groups.back()), groups));
  return longest_text(built) <= kMaxRecordBytes ? std::optional(std::move(built)) : std::nullopt;
}

}  // namespace treefold
