// A form of the page sends a whole value, without places. This works out which of its parts are the old ones.
#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "base/strings.h"
#include "recipes/splice/splice.h"

namespace treefold {
namespace {

constexpr std::size_t kLongestNewFlowList = 60;

// For each new part, the index of the old one that it stands for.
using Origins = std::vector<std::optional<std::size_t>>;

bool is_list(const Yaml& yaml) { return yaml.form == Yaml::Form::list; }
bool is_one_entry(const Yaml& yaml) { return yaml.is_map() && yaml.entries.size() == 1; }
bool is_empty_value(const Yaml& yaml) { return !is_list(yaml) && !yaml.is_map() && yaml.text.value.empty(); }

void make_new(Yaml& yaml) {
  yaml.text.span = {};
  std::size_t width = 0;
  for (Yaml& item : yaml.items) {
    make_new(item);
    const bool is_short = item.is_scalar() && item.text.value.find('\n') == std::string::npos;
    width += is_short ? item.text.value.size() + 1 : kLongestNewFlowList + 1;
  }
  for (YamlEntry& entry : yaml.entries) {
    entry.key.span = {};
    make_new(entry.value);
  }
  yaml.is_flow = is_list(yaml) && width <= kLongestNewFlowList;
}

// As far as the page can tell, which knows neither the order of keys nor `nothing`.
bool is_alike(const Yaml& a, const Yaml& b) {
  if (is_empty_value(a) && is_empty_value(b)) return true;
  if (a.form != b.form || a.text.value != b.text.value || a.entries.size() != b.entries.size()) return false;
  return std::ranges::equal(a.items, b.items, is_alike) && std::ranges::all_of(a.entries, [&](const YamlEntry& entry) {
           const Yaml* other = b.find(entry.key.value);
           return other != nullptr && is_alike(entry.value, *other);
         });
}

void take_place(Text& text, const Text& old) {
  text.span = old.span;
  text.quoted |= old.quoted;
}

// The scalar in a tree that has this value, or else such a key.
template <class Tree>
auto find_text(Tree& tree, const std::string& value) -> decltype(&tree.text) {
  if (tree.is_scalar()) return tree.text.value == value ? &tree.text : nullptr;
  for (auto& item : tree.items) {
    if (auto* found = find_text(item, value)) return found;
  }
  for (auto& entry : tree.entries) {
    if (auto* found = find_text(entry.value, value)) return found;
  }
  const auto entry = std::ranges::find_if(tree.entries, [&](const YamlEntry& one) { return one.key.value == value; });
  return entry == tree.entries.end() ? nullptr : &entry->key;
}

Origins item_origins(const std::vector<Yaml>& old, const std::vector<Yaml>& next) {
  Origins origins(next.size());
  std::vector<bool> is_taken(old.size());
  // Each search starts after the item before, which is quick and keeps equal items in their order.
  const auto pair_up = [&](std::size_t reach, const auto& fits) {
    std::size_t start = 0;
    for (std::size_t i = 0; i < next.size(); ++i) {
      for (std::size_t step = 0; step < std::min(reach, old.size()) && !origins[i]; ++step) {
        const std::size_t at = (start + step) % old.size();
        if (is_taken[at] || !fits(at, i, start)) continue;
        origins[i] = at;
        is_taken[at] = true;
      }
      if (origins[i]) start = *origins[i] + 1;
    }
  };
  const auto name = [](const Yaml& item) { return is_one_entry(item) ? item.entries[0].key.value : item.text.value; };
  const bool is_same_size = old.size() == next.size();
  for (std::size_t i = 0; is_same_size && i < next.size(); ++i) {
    if (!is_alike(old[i], next[i])) continue;
    origins[i] = i;
    is_taken[i] = true;
  }
  pair_up(old.size(), [&](std::size_t at, std::size_t i, std::size_t) { return is_alike(old[at], next[i]); });
  pair_up(old.size(), [&](std::size_t at, std::size_t i, std::size_t) {
    return !name(next[i]).empty() && name(old[at]) == name(next[i]);
  });
  pair_up(1, [](std::size_t at, std::size_t, std::size_t start) { return at == start; });
  return origins;
}

Origins entry_origins(const std::vector<YamlEntry>& old, const std::vector<YamlEntry>& next) {
  std::map<std::string_view, std::size_t> unused;
  for (std::size_t i = 0; i < old.size(); ++i) unused[old[i].key.value] = i;
  Origins origins(next.size());
  for (std::size_t i = 0; i < next.size(); ++i) {
    if (auto found = unused.extract(next[i].key.value)) origins[i] = found.mapped();
  }
  for (std::size_t i = 0; i < std::min(old.size(), next.size()); ++i) {
    if (!origins[i] && unused.erase(old[i].key.value) > 0) origins[i] = i;
  }
  // JavaScript puts keys that are numbers first, so their position tells nothing.
  const auto is_number = [](const YamlEntry& entry) { return std::ranges::all_of(entry.key.value, is_digit); };
  if (unused.size() == 1 && old.size() == next.size() &&
      (std::ranges::any_of(old, is_number) || std::ranges::any_of(next, is_number))) {
    *std::ranges::find_if(origins, [](const auto& origin) { return !origin; }) = unused.begin()->second;
  }
  return origins;
}

void graft(const Yaml& old, Yaml& next, bool is_fields);

void graft_entries(const Yaml& old, Yaml& next) {
  const Origins origins = entry_origins(old.entries, next.entries);
  std::map<std::size_t, YamlEntry> in_old_order;
  for (std::size_t i = 0; i < origins.size(); ++i) {
    if (!origins[i]) continue;
    const auto& [key, value] = old.entries[*origins[i]];
    take_place(next.entries[i].key, key);
    graft(value, next.entries[i].value, key.value == "fields");
    in_old_order.emplace(*origins[i], std::move(next.entries[i]));
  }
  auto kept = in_old_order.begin();
  for (std::size_t i = 0; i < origins.size(); ++i) {
    if (origins[i]) next.entries[i] = std::move(kept++->second);
  }
}

Origins graft_items(const std::vector<Yaml>& old, std::vector<Yaml>& next) {
  Origins origins = item_origins(old, next);
  for (std::size_t i = 0; i < next.size(); ++i) {
    if (origins[i]) graft(old[*origins[i]], next[i], false);
  }
  return origins;
}

// The page has one item for each field. Those that were written in one map go back into it.
void graft_fields(const Yaml& old, Yaml& next) {
  std::vector<Yaml> fields;
  std::vector<const Yaml*> maps;  // for each field, the map that it shares with others
  for (const Yaml& item : old.as_list()) {
    const bool is_shared = item.entries.size() > 1 || old.is_map();
    if (!is_shared) fields.push_back(item);
    for (std::size_t i = 0; is_shared && i < item.entries.size(); ++i) {
      fields.push_back({.form = Yaml::Form::map, .entries = {item.entries[i]}});
    }
    maps.resize(fields.size(), is_shared ? &item : nullptr);
  }
  const Origins origins = graft_items(fields, next.items);
  std::vector<const Yaml*> wanted(next.items.size(), old.is_map() ? &old : nullptr);
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (origins[i]) wanted[i] = maps[*origins[i]];
  }
  // A new field between two of one map joins them.
  for (std::size_t i = 1; i + 1 < wanted.size(); ++i) {
    if (!origins[i] && wanted[i - 1] == wanted[i + 1]) wanted[i] = wanted[i - 1];
  }
  std::vector<Yaml> items;
  std::set<const Yaml*> placed;
  const Yaml* open = nullptr;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    Yaml& item = next.items[i];
    const Yaml* map = is_one_entry(item) ? wanted[i] : nullptr;
    if (map != nullptr && map == open && items.back().find(item.entries[0].key.value) == nullptr) {
      items.back().entries.push_back(item.entries[0]);
      continue;
    }
    open = map;
    items.push_back(item);
    if (map == nullptr) continue;
    items.back().is_flow = map->is_flow;
    if (placed.insert(map).second) items.back().text.span = map->span();
  }
  if (is_list(old)) {
    next.items = std::move(items);
  } else if (items.size() == 1 && open != nullptr) {
    next = std::move(items.front());
  }
}

// What takes a list also takes one item, so a map may become an item and back.
template <class Items>
auto find_like(Items& items, const Yaml& map) {
  const auto found = std::ranges::find_if(items, [&](const Yaml& item) { return is_alike(item, map); });
  return found != items.end() ? found : std::ranges::find_if(items, &Yaml::is_map);
}

void graft(const Yaml& old, Yaml& next, bool is_fields) {
  if (is_empty_value(old) && is_empty_value(next)) {
    next = old;
    return;
  }
  if (old.form == next.form) {
    take_place(next.text, old.text);
    next.is_flow = old.is_flow;
  }
  const auto has_several = [](const Yaml& item) { return item.entries.size() > 1; };
  if (is_fields && is_list(next) && (is_list(old) || old.is_map()) && std::ranges::none_of(next.items, has_several)) {
    graft_fields(old, next);
  } else if (old.form == next.form) {
    graft_items(old.items, next.items);
    graft_entries(old, next);
  } else if (old.is_scalar()) {
    if (Text* text = find_text(next, old.text.value)) take_place(*text, old.text);
  } else if (next.is_scalar()) {
    if (const Text* text = find_text(old, next.text.value)) take_place(next.text, *text);
  } else if (const auto item = find_like(next.items, old); old.is_map() && item != next.items.end()) {
    graft(old, *item, false);
  } else if (const auto was = find_like(old.items, next); next.is_map() && was != old.items.end()) {
    graft(*was, next, false);
  }
}

// The key under which `node` stands in `tree`.
const Text* key_above(const Yaml& tree, const Yaml& node) {
  for (const Yaml& item : tree.items) {
    if (const Text* key = key_above(item, node)) return key;
  }
  for (const auto& [key, value] : tree.entries) {
    if (value.form == node.form && value.span().offset == node.span().offset) return &key;
    if (const Text* inner = key_above(value, node)) return inner;
  }
  return nullptr;
}

// Only among fields does `[{a: 1}, {b: 2}]` say the same as `{a: 1, b: 2}`: two joins must stay two. A node does not
// know its key, but its text does.
bool may_be_fields(const Yaml& old) {
  if (!old.span().source) return true;
  const Yaml whole = parse_yaml("", old.span().source->text);
  const Text* key = key_above(whole, old);
  return key == nullptr || key->value == "fields";
}

}  // namespace

Yaml graft_yaml(const Yaml& old, Yaml next) {
  make_new(next);
  graft(old, next, is_list(next) && may_be_fields(old));
  return next;
}

}  // namespace treefold
