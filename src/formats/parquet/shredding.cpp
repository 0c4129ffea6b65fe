// Levels are worked out once for each node, and are shared by all below it that add no gap of their own.
#include "formats/parquet/shredding.h"

#include "base/byte_masks.h"
#include "base/errors.h"

namespace treefold {
namespace {

// The slots as far as the way has been followed.
struct Slots {
  std::size_t count = 0;
  Buffer repetitions;
  Buffer definitions;       // `kDefined` where the way goes on
  std::size_t defined = 0;  // how many those are
  // The slots that are `kDefined` here are the rows of the column, in order. None if all slots are.
  Buffer rows;
};

// How far the way has come.
struct Depth {
  Level definition = 0;
  Level repetition = 0;
};

std::size_t count_present(const Column& column) {
  return column.type->kind == Kind::null ? 0 : count_rows(column, State::present);
}

// Ends the way at `level` where `column` is missing. A slot that ended earlier has a lower level, and keeps it.
Slots without_missing(Slots slots, const Column& column, Level level) {
  const std::size_t present = count_present(column);
  // What is missing in a struct is missing in its fields, so equal counts mean equal gaps.
  if (present == std::exchange(slots.defined, present)) return slots;
  const std::size_t count = slots.count;
  Vec<Level> levels(count, level);
  Level* out = levels.data();
  const auto* states = column.states.as<State>();
  if (const auto* rows = slots.rows.as<Level>(); present != 0 && rows != nullptr) {
    for (std::size_t at = 0; at < count; at += kBlockBytes) {
      std::uint64_t found = match_block(reinterpret_cast<const char*>(rows + at), static_cast<char>(kDefined));
      for (found &= bits_inside(at, count); found != 0;)
        out[at + take_lowest_bit(found)] = *states++ == State::present ? kDefined : level;
    }
  } else if (present != 0) {
    for (std::size_t slot = 0; slot < count; ++slot) out[slot] = states[slot] == State::present ? kDefined : level;
  }
  if (const auto* earlier = slots.definitions.as<Level>()) {
    for (std::size_t slot = 0; slot < count; ++slot) out[slot] = std::min(out[slot], earlier[slot]);
  }
  slots.definitions = std::move(levels);
  return slots;
}

// Gives each element a slot. `depth` is that of the elements.
Slots of_elements(Slots outer, const Column& lists, Depth depth) {
  if (outer.defined == 0) {
    outer.rows = outer.definitions;
    return outer;
  }
  const std::size_t elements = lists.elements().size;
  Vec<Level> repetitions(outer.count + elements, depth.repetition);
  Vec<Level> definitions(outer.count + elements, kDefined);
  Level* repetition = repetitions.data();
  Level* definition = definitions.data();
  const auto* outer_repetitions = outer.repetitions.as<Level>();
  const auto* outer_definitions = outer.definitions.as<Level>();
  const auto* rows = outer.rows.as<Level>();
  const auto* offset = lists.offsets.as<Offset>();
  const Level empty = depth.definition - 1;
  std::size_t at = 0;
  for (std::size_t slot = 0, count = outer.count; slot < count; ++slot) {
    const Offset begin = *offset;
    offset += rows == nullptr || rows[slot] == kDefined ? 1 : 0;
    const auto length = static_cast<std::size_t>(*offset - begin);
    const Level ended = outer_definitions == nullptr ? empty : std::min(outer_definitions[slot], empty);
    repetition[at] = outer_repetitions == nullptr ? 0 : outer_repetitions[slot];
    definition[at] = length == 0 ? ended : kDefined;
    at += std::max<std::size_t>(length, 1);
  }
  const Buffer gaps = at == elements ? Buffer() : Buffer(std::move(definitions));
  return {.count = at, .repetitions = std::move(repetitions), .definitions = gaps, .defined = elements, .rows = gaps};
}

// The items of the rows that are present, with room for one more.
template <class T>
Vec<T> present_items(const Column& column, const T* items, std::size_t count) {
  Vec<T> kept(count + 1);
  T* out = kept.data();
  for (std::size_t at = 0; at < column.size; at += kBlockBytes) {
    std::uint64_t present = match_block(column.states.as<char>() + at, static_cast<char>(State::present));
    for (present &= bits_inside(at, column.size); present != 0;) *out++ = items[at + take_lowest_bit(present)];
  }
  return kept;
}

LeafPart leaf_part(Slots slots, const Column& column) {
  LeafPart part{slots.count, std::move(slots.repetitions), std::move(slots.definitions), slots.defined};
  if (part.count == 0) return part;
  if (part.count == column.size) {
    part.values = column.values;
    part.offsets = column.offsets;
  } else if (column.offsets) {
    Vec<Offset> offsets = present_items(column, column.offsets.as<Offset>(), part.count);
    offsets[part.count] = offsets_of(column).back();
    part.values = column.values;
    part.offsets = std::move(offsets);
  } else {
    with_value_type(*column.type,
                    [&]<class T>(T) { part.values = present_items(column, column.values.as<T>(), part.count); });
  }
  return part;
}

void shred_value(const Column& column, const Slots& outer, Depth depth, std::vector<LeafPart>& parts);

void shred_fields(const Column& structs, const Slots& slots, Depth depth, std::vector<LeafPart>& parts) {
  if (structs.children.empty()) shred_value({plain_type(Kind::null), structs.size}, slots, depth, parts);
  for (const Column& field : structs.children) shred_value(field, slots, depth, parts);
}

void shred_value(const Column& column, const Slots& outer, Depth depth, std::vector<LeafPart>& parts) {
  Slots slots = without_missing(outer, column, depth.definition++);
  if (!column.type->is_nested()) return parts.push_back(leaf_part(std::move(slots), column));
  if (!column.type->is_list()) return shred_fields(column, slots, depth, parts);
  if (column.type->packs_struct) {
    slots.rows = slots.definitions;
    return shred_fields(column.elements(), slots, depth, parts);
  }
  ++depth.definition;
  ++depth.repetition;
  slots = of_elements(std::move(slots), column, depth);
  if (column.type->kind == Kind::array) return shred_value(column.elements(), slots, depth, parts);
  // Neither an entry nor its key is optional, so they take no level.
  const Column& keys = column.elements().children.front();
  if (count_present(keys) != keys.size) throw BadValue("a key of a map is null");
  parts.push_back(leaf_part(slots, keys));
  shred_value(column.elements().children.back(), slots, depth, parts);
}

void add_leaf_types(const TypePtr& type, std::vector<TypePtr>& leaves) {
  if (type->is_list()) return add_leaf_types(type->element, leaves);
  if (type->fields.empty()) leaves.push_back(type->is_nested() ? plain_type(Kind::null) : type);
  for (const Field& field : type->fields) add_leaf_types(field.type, leaves);
}

}  // namespace

std::vector<TypePtr> leaf_types(const TypePtr& records) {
  std::vector<TypePtr> leaves;
  add_leaf_types(records, leaves);
  return leaves;
}

std::vector<LeafPart> shred(const Column& records) {
  std::vector<LeafPart> parts;
  shred_fields(records, {.count = records.size, .defined = records.size}, {}, parts);
  return parts;
}

}  // namespace treefold
