// Functions that make and read arrays, structs and maps.
#include <array>

#include "expr/functions/by_row.h"
#include "expr/functions/families.h"
#include "expr/functions/lists.h"
#include "expr/sequence.h"
#include "expr/typing.h"
#include "ops/group.h"
#include "values/gather.h"
#include "values/json/cursor.h"
#include "values/print.h"

namespace treefold {
namespace {

std::int64_t list_size(Cell list) {
  return static_cast<std::int64_t>(list.column.end_of(list.row) - list.column.begin_of(list.row));
}

std::int64_t json_size(Cell json) {
  JsonCursor cursor(json.column.text(json.row));
  std::int64_t size = 0;
  const auto count = [&](auto...) {
    cursor.skip();
    ++size;
  };
  if (cursor.peek() == '{') {
    cursor.each_member(count);
  } else if (cursor.peek() == '[') {
    cursor.each_element(count);
  } else {
    throw BadValue(fmt::format("{} is neither an array nor an object", show_value(json.column, json.row)));
  }
  return size;
}

ExprPtr bind_size(CallSite& call) {
  call.args[0] = as_sequence(call.args[0]);
  if (call.type(0).kind == Kind::json) return bind_rows(call, json_size);
  if (call.type(0).kind == Kind::structure) call.need_map(0);
  if (call.type(0).kind != Kind::map) call.need_array(0);
  return bind_rows(call, list_size);
}

// The first row of each of `args`, then the second of each, and so on.
Column interleave(const TypePtr& type, std::span<const Column> args, std::size_t size) {
  if (args.empty()) return missing_column(type, 0);
  check_row_count(size * args.size());
  const Stack stack(args);
  Rows rows(size * args.size());
  for (std::size_t row = 0; row < size; ++row) {
    for (std::size_t arg = 0; arg < args.size(); ++arg) rows[(row * args.size()) + arg] = stack.row_of(arg, row);
  }
  return gather(stack.values(), rows);
}

Column lists_of_length(const TypePtr& type, std::size_t length, std::size_t size, Column elements) {
  Vec<Offset> offsets(size + 1);
  for (std::size_t row = 0; row <= size; ++row) offsets[row] = static_cast<Offset>(row * length);
  return list_column(type, std::move(offsets), std::move(elements));
}

ExprPtr bind_array(CallSite& call) {
  const TypePtr type = array_type(unify(call.args, Purpose::results, call.span));
  return call.finish(type, [type](const Call& in) {
    return lists_of_length(type, in.args.size(), in.size, interleave(type->element, in.args, in.size));
  });
}

// Its alias, or else the name of the field that it copies.
std::string member_name(const CallSite& call, std::size_t arg) {
  if (arg < call.aliases.size() && !call.aliases[arg].empty()) return call.aliases[arg];
  const Expr& value = *call.args[arg];
  if (value.form != Expr::Form::member) throw call.misuse(fmt::format("needs a name for its argument {}", arg + 1));
  return inside_arrays(*value.args[0]->type).fields[value.index].name;
}

ExprPtr bind_struct(CallSite& call) {
  std::vector<Field> fields;
  for (std::size_t arg = 0; arg < call.args.size(); ++arg) {
    std::string name = member_name(call, arg);
    if (std::ranges::count(fields, name, &Field::name) != 0) throw call.misuse(fmt::format("has '{}' twice", name));
    fields.push_back(
        {.name = std::move(name), .type = call.args[arg]->type, .may_repeat = may_repeat(*call.args[arg])});
  }
  const TypePtr type = struct_type(std::move(fields));
  return call.finish(type, [type](const Call& in) {
    Column result = struct_column(type, in.size, {});
    for (std::size_t arg = 0; arg < in.args.size(); ++arg) result.children.push_back(expand(in, arg));
    return result;
  });
}

// Each map has `length` of the keys.
void check_keys(const Column& keys, std::size_t length) {
  Rows owners(keys.size);
  for (std::size_t i = 0; i < keys.size; ++i) owners[i] = static_cast<Row>(i / length);
  const Grouping grouping = group_rows(std::array{keys}, keys.size, owners);
  for (std::size_t i = 0; i < keys.size; ++i) {
    if (!keys.is_missing(i) && grouping.first_rows[grouping.group_of[i]] == i) continue;
    BadValue bad(keys.is_missing(i) ? "a map's key is null"
                                    : fmt::format("the key {} comes twice", show_value(keys, i)));
    bad.row = owners[i];
    throw BadValue(bad);
  }
}

ExprPtr bind_map(CallSite& call) {
  if (call.args.size() % 2 != 0) throw call.misuse("needs a value for each key");
  std::array<std::vector<ExprPtr>, 2> sides;
  for (std::size_t arg = 0; arg < call.args.size(); ++arg) {
    if (arg % 2 == 0 && call.type(arg).is_nested()) throw call.misfit(arg, "a plain value as a key");
    if (arg % 2 == 0 && (call.type(arg).kind == Kind::json || call.type(arg).kind == Kind::null)) call.need_text(arg);
    sides[arg % 2].push_back(call.args[arg]);
  }
  auto& [keys, values] = sides;
  const TypePtr type = map_type(unify(keys, Purpose::results, call.span), unify(values, Purpose::results, call.span));
  call.args = keys;
  call.args.insert(call.args.end(), values.begin(), values.end());
  return call.finish(type, [type, length = keys.size()](const Call& in) {
    Column entries = struct_column(type->element, in.size * length,
                                   {interleave(type->key_type(), in.args.first(length), in.size),
                                    interleave(type->value_type(), in.args.last(length), in.size)});
    check_keys(entries.children[0], length);
    return lists_of_length(type, length, in.size, std::move(entries));
  });
}

// The keys are side 0, and the values side 1.
template <std::size_t Side>
ExprPtr bind_map_side(CallSite& call) {
  const TypePtr type = array_type(call.need_map(0)->element->fields[Side].type);
  return call.finish(type, [type](const Call& in) {
    Column result = expand(in, 0);
    result.type = type;
    result.children = {absent_as_null(result.elements().children[Side])};
    return result;
  });
}

ExprPtr bind_concat_array(CallSite& call) {
  call.need_text(0);
  call.need_array(1);
  call.args[1] = make_cast(call.args[1], array_type(plain_type(Kind::string)), CastMode::rounding, call.span);
  return bind_rows(call, [](Bytes& out, std::string_view separator, Cell array) {
    const Column& texts = array.column.elements();
    std::string_view before;
    for (std::size_t i = array.column.begin_of(array.row); i < array.column.end_of(array.row); ++i) {
      if (texts.is_missing(i)) continue;
      append(out, std::exchange(before, separator));
      append(out, texts.text(i));
    }
  });
}

ExprPtr bind_contains(CallSite& call) {
  if (call.type(0).kind == Kind::structure) call.need_map(0);
  if (call.type(0).kind == Kind::string && !may_repeat(*call.args[0])) {
    throw call.misfit(0, "an array or a map").with_hint("INSTR(text, part) > 0 or LIKE looks inside a text");
  }
  if (call.type(0).kind != Kind::map) call.need_array(0);
  make_searchable(call);
  return call.finish(plain_type(Kind::boolean), [](const Call& in) {
    Vec<bool> results(in.size);
    std::ranges::transform(find_elements(in), results.begin(), [](Row row) { return row != kNoRow; });
    return flat_column(plain_type(Kind::boolean), std::move(results), null_where_any(in.args, in.size));
  });
}

bool has_values(const Column& column, std::size_t row) {
  if (column.is_missing(row)) return false;
  if (column.type->is_list()) return column.begin_of(row) != column.end_of(row);
  return column.type->kind != Kind::structure ||
         std::ranges::any_of(column.children, [&](const Column& field) { return has_values(field, row); });
}

ExprPtr bind_has_values(CallSite& call) {
  return call.finish(plain_type(Kind::boolean), [](const Call& in) {
    Vec<bool> results(in.size);
    for (std::size_t row = 0; row < in.size; ++row) results[row] = has_values(in.args[0], row_in(in.args[0], row));
    return flat_column(plain_type(Kind::boolean), std::move(results));
  });
}

constexpr auto kNestedFunctions = std::to_array<Function>({
    {"SIZE", "SIZE(a)", "The number of elements of an array or a map.", "SIZE(ARRAY(1, NULL, 3))", "3", 1, 1, bind_size,
     kAllArgs, kNeverFails | kReadsOutline},
    {"ARRAY", "ARRAY(a, ...)", "An array of the values.", "ARRAY(1, 2.5)", "[1,2.5]", 0, kAnyCount, bind_array, 0,
     kNeverFails},
    {"STRUCT", "STRUCT(x AS name, ...)", "A struct of the values. A field that is copied keeps its name without AS.",
     "STRUCT(1 AS id, 'Ann' AS name)", R"({"id":1,"name":"Ann"})", 0, kAnyCount, bind_struct, 0,
     kNeverFails | kNamesArgs},
    {"MAP", "MAP(key, value, ...)", "A map. A null or repeated key is an error.", "MAP('a', 1, 'b', 2)",
     R"({"a":1,"b":2})", 2, kAnyCount, bind_map},
    {"MAP_KEYS", "MAP_KEYS(m)", "The array of the keys of a map or an object.", "MAP_KEYS(MAP('a', 1, 'b', 2))",
     R"(["a","b"])", 1, 1, bind_map_side<0>, kAllArgs, kNeverFails},
    {"MAP_VALUES", "MAP_VALUES(m)", "The array of the values of a map or an object.", "MAP_VALUES(MAP('a', 1, 'b', 2))",
     "[1,2]", 1, 1, bind_map_side<1>, kAllArgs, kNeverFails},
    {"CONCAT_ARRAY", "CONCAT_ARRAY(separator, a)", "The elements joined as text. Nulls are skipped.",
     "CONCAT_ARRAY('-', ARRAY(1, NULL, 3))", R"("1-3")", 2, 2, bind_concat_array, 2},
    {"CONTAINS", "CONTAINS(a, x)", "Whether x is an element of an array, or a key of a map.",
     "CONTAINS(ARRAY('a', 'b'), 'b')", "true", 2, 2, bind_contains, 1, kNeverFails},
    {"HAS_VALUES", "HAS_VALUES(x)",
     "False for null, an empty array or map, and a struct of nothing but these. Never null.",
     "HAS_VALUES(STRUCT(NULL AS name, ARRAY() AS tags))", "false", 1, 1, bind_has_values, kAllArgs},
});

}  // namespace

std::span<const Function> nested_functions() { return kNestedFunctions; }

}  // namespace treefold
