#include "recipes/edits/rows.h"

#include <ranges>

#include "base/strings.h"
#include "recipes/edits/link_proposal.h"
#include "values/type_text.h"

namespace treefold::edits {
namespace {

bool is_nested(const MappingPath& node) { return node.size() > 2; }

FieldAddress field_in(FieldAddress rows, const std::string& name) {
  rows.push_back(name);
  return rows;
}

std::string qualified(const Bindings& bindings, const Standing& standing, const FieldAddress& field) {
  const FieldAddress& rows = standing.levels.back();
  const bool uses_alias = !standing.alias.empty() && begins_with(field, rows);
  Words words{uses_alias ? standing.alias : dataset_word(bindings, field.front())};
  words.insert(words.end(), field.begin() + (uses_alias ? std::ssize(rows) : 1), field.end());
  return spell_words(words);
}

struct Tie {
  FieldAddress parent;
  std::vector<std::pair<std::string, std::string>> keys;  // the column of the new dataset, and the parent's
  bool is_one_row = false;
};

// To the nearest rows in sight whose names point to the dataset, or the other way round; or else by values alone.
Tie find_tie(Editor& editor, const MappingPath& node, const std::string& dataset, bool is_one_row) {
  Tie tie;
  FoundLink best;
  const LinkSide own{dataset_word(editor.bindings(), dataset), editor.sample({dataset})};
  for (const Sight& sight : sights_of(editor, node)) {
    for (const FieldAddress& level : sight.standing.levels | std::views::reverse) {
      if (best.is_by_name || !editor.bindings().type_at(level)) continue;
      const std::string name = level.size() > 1 ? level.back() : dataset_word(editor.bindings(), level.front());
      FoundLink found = find_link_either_way({name, editor.sample(level)}, own, is_one_row);
      if (found.keys.empty() || (!best.keys.empty() && !found.is_by_name)) continue;
      best = std::move(found);
      tie = {level, best.keys, best.is_one_row};
    }
  }
  Words pairs;
  for (const auto& [column, parents] : tie.keys)
    pairs.push_back(fmt::format("{}.{} = {}.{}", dataset, column, join(tie.parent, "."), parents));
  editor.note(pairs.empty() ? fmt::format("No link was found: set one for {}.", dataset)
                            : fmt::format("Linked {}, {}.", join(pairs, ", "), best.reason));
  return tie;
}

Words own_columns(const Tie& tie) {
  Words columns;
  for (const auto& [own, parents] : tie.keys) columns.push_back(own);
  return columns;
}

void qualify_wildcards(Editor& editor, const MappingPath& path) {
  Yaml& node = node_at(editor.root(), path);
  if (node.find("fields") == nullptr && holds_fields(node)) set_option(node, "fields", new_list({new_scalar("*")}));
  const std::vector<Item> items = items_of(node);
  for (std::size_t i = 0; i < items.size(); ++i) {
    Yaml& value = *items[i].value;
    if (items[i].is_wildcard()) value.text.value = qualified_wildcard(editor, path, value.text.value);
    if (is_node(value) && inherits_rows(value)) qualify_wildcards(editor, child_path(editor.root(), path, i));
  }
}

void go_deeper(Editor& editor, const MappingPath& path, Serial source, const FieldAddress& rows) {
  qualify_wildcards(editor, path);
  const std::string spelt = spell_source(editor.bindings(), rows);
  for (Yaml* scalar : sources_of(node_at(editor.root(), path))) {
    if (serial_of(scalar->span()) == source) scalar->text.value = spelt;
  }
  editor.note(fmt::format("{} now has a row for each element of {}, and none where there is no element.",
                          is_nested(path) ? item_at(editor.root(), path).name() : path[1], spelt));
}

// Where `*` copies the fields of all sources, the new one's must not clash with those that are there.
void leave_out_clashes(Editor& editor, const MappingPath& path, const std::string& dataset, const Words& taken) {
  Yaml& step = node_at(editor.root(), path);
  const auto copies_all = [](const Item& item) { return item.value->text.value == "*"; };
  if (step.find("fields") != nullptr && std::ranges::none_of(items_of(step), copies_all)) return;
  Words clashes;
  for (const std::string& name : editor.bindings().type_at({dataset})->field_names()) {
    const auto is_shared = [&](const Yaml& key) { return key.text.value == spell_words({{name}}); };
    if (std::ranges::count(taken, name) == 0 ||
        std::ranges::any_of(list_of(list_of(step, "join").back(), "using"), is_shared))
      continue;
    clashes.push_back(spell_words({{dataset_word(editor.bindings(), dataset), name}}));
    append_to(step, "except", new_scalar(clashes.back()));
  }
  if (!clashes.empty()) editor.note(fmt::format("Left out, since their names are taken: {}.", join(clashes, ", ")));
}

Words join_rows(Editor& editor, const MappingPath& node, const FieldAddress& rows, const std::string& kind) {
  const std::vector<Sight> sights = sights_of(editor, node);
  const bool is_beside = rows.size() > 1 && sight_of(editor, node, {rows.front()});
  const Tie tie = is_beside ? Tie() : find_tie(editor, node, rows.front(), /*is_one_row=*/false);
  Yaml join = new_map({{is_beside ? "cross" : kind, new_scalar(spell_source(editor.bindings(), rows))}}, true);
  const bool is_simple = rows.size() == 1 && std::ranges::count(sights, node, &Sight::node) == 1 &&
                         sights.front().standing.levels.back() == tie.parent;
  Words conditions;
  for (const auto& [own, parents] : tie.keys) {
    if (is_simple && own == parents) {
      append_to(join, "using", new_scalar(spell_name(own)));
    } else if (const std::optional<Sight> sight = sight_of(editor, node, tie.parent)) {
      conditions.push_back(fmt::format("{} = {}", spell_words({{dataset_word(editor.bindings(), rows[0]), own}}),
                                       qualified(editor.bindings(), sight->standing, field_in(tie.parent, parents))));
    }
  }
  if (!conditions.empty()) set_option(join, "condition", new_scalar(treefold::join(conditions, " AND ")));
  append_to(node_at(editor.root(), node), "join", std::move(join));
  const std::string name = treefold::join(rows, ".");
  if (is_beside) {
    editor.note(fmt::format("Each element of {} meets each row so far.", name));
  } else if (tie.is_one_row && rows.size() == 1) {
    editor.note(fmt::format("{} is joined, with one row at most for each.", name));
    editor.rules.rows_stay = kind == "left";
  } else {
    editor.note(fmt::format("{} is joined, so a row now comes once for each of its matches there.", name));
  }
  return rows.size() == 1 ? own_columns(tie) : Words();
}

}  // namespace

std::vector<Sight> sights_of(Editor& editor, const MappingPath& node) {
  std::vector<Sight> sights;
  // The binder knows nothing of a node that is new, or whose `key` or `value` is still to come.
  if (!inherits_rows(node_at(editor.root(), node))) {
    const BoundNode* bound = editor.bound_node(node);
    for (const Standing& standing : bound != nullptr ? bound->standings : std::vector<Standing>())
      sights.push_back({standing, node});
  }
  if (is_nested(node)) std::ranges::move(sights_of(editor, parent_of(node)), std::back_inserter(sights));
  return sights;
}

std::optional<Sight> sight_of(Editor& editor, const MappingPath& node, const FieldAddress& rows) {
  for (Sight& sight : sights_of(editor, node)) {
    if (std::ranges::count(sight.standing.levels, rows) > 0) return std::move(sight);
  }
  return std::nullopt;
}

bool has_rows(const Bindings& bindings, const FieldAddress& field) {
  const TypePtr type = bindings.type_at(field);
  return field.size() == 1 || (type && type->is_list());
}

FieldAddress rows_of(const Bindings& bindings, FieldAddress field) {
  if (field.size() > 1) field.pop_back();
  while (!has_rows(bindings, field)) field.pop_back();
  return field;
}

Words names_in(Editor& editor, const MappingPath& node) {
  Words names;
  for (const Item& item : items_of(node_at(editor.root(), node))) names.push_back(item.name());
  const BoundNode* bound = editor.bound_node(node);
  for (const BoundOutput& output : bound != nullptr ? bound->outputs : std::vector<BoundOutput>())
    names.push_back(output.name);
  return names;
}

std::string spell_field(Editor& editor, const MappingPath& node, const FieldAddress& field, const FieldAddress& rows) {
  const std::optional<Sight> sight = sight_of(editor, node, rows);
  if (!sight) throw refused_edit(fmt::format("{} cannot be reached from here", join(field, ".")));
  const Standing& standing = sight->standing;
  const std::span<const std::string> words = std::span(field).subspan(rows.size());
  if (words.empty()) return standing.alias.empty() ? "elem" : spell_name(standing.alias);
  const std::vector<Sight> sights = sights_of(editor, node);
  const bool is_only = rows == standing.levels.back() && sights.front().node == sight->node &&
                       std::ranges::count(sights, sight->node, &Sight::node) == 1;
  // Before a dot, the name of a source or of the step hides that of a column.
  const auto hides_it = [&](const Sight& other) {
    return find_name({{other.standing.alias, dataset_word(editor.bindings(), other.standing.levels[0][0]), node[1]}},
                     words.front())
        .has_value();
  };
  const bool is_hidden = words.size() > 1 && std::ranges::any_of(sights, hides_it);
  return is_only && !is_hidden ? spell_words(words) : qualified(editor.bindings(), standing, field);
}

std::string qualified_wildcard(Editor& editor, const MappingPath& node, const std::string& wildcard) {
  const std::vector<Sight> sights = sights_of(editor, node);
  const bool has_one_source = !sights.empty() && std::ranges::count(sights, sights.front().node, &Sight::node) == 1;
  if (!wildcard.starts_with('*') || !has_one_source) return wildcard;
  const FieldAddress& rows = sights.front().standing.levels.back();
  if (!editor.bindings().type_at(rows)) return wildcard;
  return qualified(editor.bindings(), sights.front().standing, rows) + "." + wildcard;
}

Words stand_on(Editor& editor, const MappingPath& node, const FieldAddress& rows) {
  const MappingPath parent = parent_of(node);
  const YamlEntry* old = node_kind_of(node_at(editor.root(), node));
  const std::string kind = old != nullptr ? old->key.value : "struct";
  Tie tie;
  std::string source = spell_source(editor.bindings(), rows);
  if (const std::optional<Sight> sight = sight_of(editor, parent, {rows.front()}); !sight || rows.size() == 1) {
    tie = find_tie(editor, parent, rows.front(), kind == "struct" || kind == "lookup");
  } else if (sight->standing.hides_dataset) {
    source = qualified(editor.bindings(), sight->standing, rows);
  }
  Yaml link = new_map({}, /*is_flow=*/true);
  for (const auto& [own, parents] : tie.keys) {
    const std::string column =
        spell_words(rows.size() > 1 ? Words{dataset_word(editor.bindings(), rows[0]), own} : Words{own});
    set_option(link, column, new_scalar(spell_field(editor, parent, field_in(tie.parent, parents), tie.parent)));
  }
  Yaml& options = node_at(editor.root(), node);
  if (old == nullptr) options.entries.insert(options.entries.begin(), {{.value = kind}, {}});
  set_option(options, kind, new_scalar(source));
  erase_option(options, "link");
  if (link.entries.size() == 1 && link.entries[0].key.value == link.entries[0].value.text.value)
    link = new_scalar(link.entries[0].key.value);
  if (!tie.keys.empty()) options.entries.insert(options.entries.begin() + 1, {{.value = "link"}, std::move(link)});
  editor.rebind();
  return rows.size() == 1 ? own_columns(tie) : Words();
}

void join_dataset(Editor& editor, const MappingPath& node, const std::string& dataset, const std::string& kind) {
  const Words taken = names_in(editor, node);
  join_rows(editor, node, {dataset}, kind);
  if (kind != "semi" && kind != "anti") leave_out_clashes(editor, node, dataset, taken);
}

Words reach(Editor& editor, const MappingPath& node, const FieldAddress& rows) {
  if (sight_of(editor, node, rows)) return {};
  const std::vector<Sight> sights = sights_of(editor, node);
  const auto above = std::ranges::find_if(sights, [&](const Sight& sight) {
    return sight.node == sights.front().node && begins_with(rows, sight.standing.levels.back());
  });
  Yaml& options = node_at(editor.root(), node);
  const bool is_struct = options.find("struct") != nullptr || node_kind_of(options) == nullptr;
  const bool is_empty = list_of(options, "join").empty() &&
                        (holds_fields(options) ? options.find("fields") != nullptr && items_of(options).empty()
                                               : text_of(options, "value").empty());
  const bool has_own_rows = !sights.empty() && sights.front().node == node;
  const bool is_many = rows.size() > 1 && sight_of(editor, node, {rows.front()});
  Words keys;
  if (has_own_rows && above != sights.end() && !(is_struct && is_nested(node))) {
    go_deeper(editor, node, above->standing.source, rows);
  } else if (is_nested(node) && is_empty && !(is_struct && is_many)) {
    return stand_on(editor, node, rows);
  } else if (!is_nested(node) && (is_empty || sights.empty())) {
    set_option(options, "from", new_scalar(spell_source(editor.bindings(), rows)));
    editor.note(fmt::format("The source of {} is now {}.", node[1], join(rows, ".")));
  } else if (!has_own_rows) {
    return reach(editor, parent_of(node), rows);
  } else if (is_struct && is_many) {
    throw refused_edit(
        fmt::format("{} has one row, and {} has many", item_at(editor.root(), node).name(), join(rows, ".")),
        "add that as a nested array");
  } else {
    qualify_wildcards(editor, node);
    keys = join_rows(editor, node, rows, "left");
  }
  editor.rebind();
  return keys;
}

}  // namespace treefold::edits
