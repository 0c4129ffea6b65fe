// Matches nodes by their spans, in three passes: what is still in its place, what has moved, and which aliases hold.
// The expansion of an alias has the spans of its anchor, so only its place tells the two apart.
#include "recipes/splice/match.h"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_set>
#include <utility>

namespace treefold::splicing {
namespace {

bool lies_in(const WrittenNode& node, const WrittenNode* outer) {
  return &node == outer || (node.is_alias && node.target == outer) ||
         (node.home != nullptr && lies_in(*node.home->parent, outer));
}

class Matcher {
 public:
  Matcher(const WrittenDocument& written, std::shared_ptr<const SourceText> source, std::deque<Yaml>& extra_nodes)
      : source_(std::move(source)), extra_nodes_(extra_nodes) {
    for (const WrittenNode& node : written.nodes) by_span_.emplace(std::pair(node.offset, node.form), &node);
  }

  MatchedNode match(const WrittenNode& written, const Yaml& edited) {
    MatchedNode root = unmatched(edited);
    take_if_same(root, written);
    find_moved(root);
    if (root.written == nullptr && written.is_collection() && !taken_.contains(&written)) root.layout = &written;
    check_aliases(root);
    return root;
  }

 private:
  MatchedNode unmatched(const Yaml& yaml) {
    MatchedNode node{.yaml = &yaml};
    if (yaml.form == Yaml::Form::list) {
      for (const Yaml& item : yaml.items) node.items.push_back({.value = unmatched(item)});
    } else if (yaml.is_map()) {
      for (const YamlEntry& entry : yaml.entries) node.items.push_back(unmatched(entry.key, entry.value));
    }
    return node;
  }

  MatchedItem unmatched(const Text& key, const Yaml& value) {
    return {.key = unmatched(extra_nodes_.emplace_back(yaml_scalar(key))), .value = unmatched(value)};
  }

  template <class Fits>
  [[nodiscard]] const WrittenNode* find_free(const Yaml& yaml, Fits fits) const {
    if (yaml.span().source != source_) return nullptr;
    for (auto [at, end] = by_span_.equal_range({yaml.span().offset, yaml.form}); at != end; ++at) {
      if (!taken_.contains(at->second) && fits(*at->second)) return at->second;
    }
    return nullptr;
  }

  void take_if_same(MatchedNode& node, const WrittenNode& written) {
    const Yaml& yaml = *node.yaml;
    if (yaml.form != written.form || taken_.contains(&written)) return;
    // These two have the span of a key that is not their own.
    const bool only_merges = !written.items.empty() && std::ranges::all_of(written.items, &WrittenItem::is_merge);
    if (yaml.form == Yaml::Form::nothing ||
        (yaml.span().source == source_ && (yaml.span().offset == written.offset || only_merges))) {
      take(node, written);
    }
  }

  // Takes `written`, and all that is still in its place below it.
  void take(MatchedNode& node, const WrittenNode& written) {
    node.origin = node.written = &written;
    taken_.insert(&written);
    if (!written.is_collection()) return;
    node.layout = &written;
    for (MatchedItem& item : node.items) {
      const WrittenNode* found = find_free(*(item.key ? item.key->yaml : item.value.yaml), [&](const WrittenNode& one) {
        return one.home != nullptr && one.home->parent == &written && (!item.key || one.home->key == &one);
      });
      if (found != nullptr) take(item, *found->home);
    }
  }

  void take(MatchedItem& item, const WrittenItem& written) {
    item.home = &written;
    if (item.key) take(*item.key, *written.key);
    take_if_same(item.value, *written.value);
  }

  // Takes nothing that lies in `copied`.
  void find_moved(MatchedNode& node, const WrittenNode* copied = nullptr) {
    const auto is_allowed = [&](const WrittenNode& one) { return !lies_in(one, copied); };
    if (node.written == nullptr && node.yaml->form != Yaml::Form::nothing) {
      if (const WrittenNode* found = find_free(*node.yaml, is_allowed)) take(node, *found);
    }
    if (node.written != nullptr && node.written->is_alias) return;
    for (MatchedItem& item : node.items) {
      const WrittenNode* key = item.key && item.home == nullptr ? find_free(*item.key->yaml, is_allowed) : nullptr;
      if (key != nullptr && key->home != nullptr && key->home->key == key) {
        take(item, *key->home);
      } else if (key != nullptr) {
        take(*item.key, *key);
      }
      find_moved(item.value, copied);
    }
  }

  // Goes in the order of the new text, so `anchors_` has what a parser would know by then.
  void check_aliases(MatchedNode& node) {
    if (node.written != nullptr && node.written->is_alias) {
      const auto anchor = anchors_.find(node.written->anchor);
      if (anchor != anchors_.end() && first_difference(*node.yaml, *anchor->second) == nullptr) return;
      // It is written out as new text, but for what was moved into it.
      find_moved(node, std::exchange(node.written, nullptr)->target);
    }
    if (node.written != nullptr) restore_merge(node);
    for (MatchedItem& item : node.items) {
      if (item.key) check_aliases(*item.key);
      check_aliases(item.value);
    }
    if (node.written != nullptr && !node.written->anchor.empty()) anchors_[node.written->anchor] = node.yaml;
  }

  // What the value of a `<<` gives now, if its anchors are still there. Its pieces become free again.
  std::optional<Yaml> merged_value(const WrittenNode& written) {
    taken_.erase(&written);
    Yaml yaml{.form = written.form, .text = {.value = written.value}};
    if (written.is_alias) {
      if (!anchors_.contains(written.anchor)) return std::nullopt;
      yaml = *anchors_.at(written.anchor);
    }
    yaml.text.span = {source_, written.offset};
    for (const WrittenItem* item : written.items) {
      std::optional<Yaml> value = merged_value(*item->value);
      const std::optional<Yaml> key = item->key != nullptr ? merged_value(*item->key) : Yaml();
      if (!value || !key) return std::nullopt;
      if (item->key != nullptr) {
        yaml.entries.push_back({key->text, std::move(*value)});
      } else {
        yaml.items.push_back(std::move(*value));
      }
    }
    return yaml;
  }

  // Whether a map with its first `count` entries and a merge of `maps` reads as `map`. Merged entries come last.
  static bool merge_gives(const Yaml& map, std::size_t count, const Yaml& maps) {
    std::set<std::string_view> keys;
    for (std::size_t i = 0; i < count; ++i) keys.insert(map.entries[i].key.value);
    for (const Yaml& merged : maps.as_list()) {
      for (const auto& [key, value] : merged.entries) {
        if (!keys.insert(key.value).second) continue;
        if (count == map.entries.size() || map.entries[count].key.value != key.value) return false;
        if (first_difference(map.entries[count++].value, value) != nullptr) return false;
      }
    }
    return count == map.entries.size();
  }

  // Puts a `<<` back in place of as many of the last entries as it can give.
  void restore_merge(MatchedNode& node) {
    const auto found = std::ranges::find_if(node.written->items, &WrittenItem::is_merge);
    if (found == node.written->items.end()) return;
    const WrittenItem& merge = **found;
    std::optional<Yaml> maps = merged_value(*merge.value);
    if (!maps) return;
    const auto is_own = [&](const MatchedItem& item) {
      return item.home != nullptr && item.home->parent == node.written;
    };
    std::size_t count = node.items.size();
    while (count > 0 && !is_own(node.items[count - 1])) --count;
    while (count <= node.items.size() && !merge_gives(*node.yaml, count, *maps)) ++count;
    if (count > node.items.size()) return;
    node.items.resize(count);
    MatchedItem item = unmatched({.value = "<<"}, extra_nodes_.emplace_back(std::move(*maps)));
    take(item, merge);
    const auto next = std::ranges::find_if(
        node.items, [&](const MatchedItem& other) { return !is_own(other) || other.home->index > merge.index; });
    node.items.insert(next, std::move(item));
  }

  std::shared_ptr<const SourceText> source_;
  std::deque<Yaml>& extra_nodes_;
  std::multimap<std::pair<std::size_t, Yaml::Form>, const WrittenNode*> by_span_;
  std::unordered_set<const WrittenNode*> taken_;
  std::map<std::string, const Yaml*> anchors_;
};

}  // namespace

MatchedDocument match(const WrittenDocument& written, const Yaml& original, const Yaml& edited) {
  MatchedDocument matched;
  matched.root = Matcher(written, original.span().source, matched.extra_nodes).match(*written.root, edited);
  hand_out_comments(matched.root);
  return matched;
}

std::vector<bool> staying_items(const MatchedNode& node) {
  // The longest increasing subsequence: `ends[n]` is the item that ends the best one of n + 1 items.
  const std::size_t none = node.items.size();
  const auto old_index = [&](std::size_t item) { return node.items[item].position->index; };
  std::vector<std::size_t> ends;
  std::vector<std::size_t> previous(node.items.size(), none);
  for (std::size_t i = 0; i < node.items.size(); ++i) {
    if (node.items[i].position == nullptr) continue;
    const auto length =
        static_cast<std::size_t>(std::ranges::lower_bound(ends, old_index(i), {}, old_index) - ends.begin());
    if (length > 0) previous[i] = ends[length - 1];
    if (length == ends.size()) ends.emplace_back();
    ends[length] = i;
  }
  std::vector<bool> stays(node.items.size());
  for (std::size_t i = ends.empty() ? none : ends.back(); i != none; i = previous[i]) stays[i] = true;
  return stays;
}

const Yaml* first_difference(const Yaml& wanted, const Yaml& found) {
  if (wanted.form != found.form) return &wanted;
  if (wanted.is_scalar()) return wanted.text.value == found.text.value ? nullptr : &wanted;
  if (wanted.form == Yaml::Form::list) {
    if (wanted.items.size() != found.items.size()) return &wanted;
    for (std::size_t i = 0; i < wanted.items.size(); ++i) {
      if (const Yaml* inner = first_difference(wanted.items[i], found.items[i])) return inner;
    }
  } else if (wanted.is_map()) {
    if (wanted.entries.size() != found.entries.size()) return &wanted;
    for (std::size_t i = 0; i < wanted.entries.size(); ++i) {
      if (wanted.entries[i].key.value != found.entries[i].key.value) return &wanted;
      if (const Yaml* inner = first_difference(wanted.entries[i].value, found.entries[i].value)) return inner;
    }
  }
  return nullptr;
}

}  // namespace treefold::splicing
