// Random edits of random YAML in mixed styles: the result reads back, and what was not edited keeps its bytes.
#include "recipes/splice/splice.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "base/strings.h"
#include "property/random.h"
#include "property/seeds.h"
#include "recipes/splice/lines.h"
#include "recipes/splice/match.h"

namespace property {
namespace {

using treefold::Yaml;
using treefold::YamlEntry;
using treefold::splicing::lines_of;
using treefold::splicing::spaces;

// Every key and comment has a number of its own. A comment that belongs to no item says `loose`.
class YamlWriter {
 public:
  explicit YamlWriter(Random& random) : random_(random), crlf_percent_(random.pick<std::size_t>({0, 0, 50, 100})) {}

  std::string document() {
    std::string text = random_.word({"", "", "\xEF\xBB\xBF"});
    if (random_.chance(30)) text += "# " + name("loose") + ending();
    if (random_.chance(20)) text += "---" + ending();
    text += block(true, 0, 2, false);
    if (random_.chance(20)) text.erase(text.find_last_not_of("\r\n") + 1);
    return text;
  }

 private:
  std::string name(const char* stem) { return fmt::format("{}{}_", stem, ++count_); }
  std::string ending() { return random_.chance(crlf_percent_) ? "\r\n" : "\n"; }
  std::string trail() { return random_.chance(30) ? "  # " + name("note") + ending() : ending(); }
  std::string head(int column) { return random_.chance(25) ? spaces(column) + "# " + name("note") + ending() : ""; }

  std::string scalar(int column) {
    std::string word = name("v");
    switch (random_.below(10)) {
      case 0:
        return "'" + word + " it''s # no'";
      case 1:
        return '"' + word + R"(: \"a\", b")";
      case 2:
        return word + " and" + ending() + spaces(column + 3) + name("more");
      case 3:
        return anchors_.empty() ? word : "*" + random_.pick(anchors_);
      default:
        return word;
    }
  }

  std::string flow(int column, int depth) {
    const bool is_map = random_.chance(40);
    const bool is_spread = random_.chance(25);
    const std::string padding = random_.word({"", "", " "});
    std::string text = is_map ? "{" : "[";
    const std::size_t count = random_.below(4);
    for (std::size_t i = 0; i < count; ++i) {
      text += is_spread ? trail() + head(column + 2) + spaces(column + 2) : i == 0 ? padding : " ";
      if (is_map) text += name("k") + ": ";
      if (!is_map && (!is_spread || i + 1 < count) && random_.chance(10)) {
        text += name("k") + ": pair";
      } else {
        text += depth > 0 && random_.chance(25) ? flow(column + 2, depth - 1) : scalar(column + 2);
      }
      if (i + 1 < count) text += ',';
    }
    return text + (is_spread && random_.chance(50) ? trail() + spaces(column + 1) : padding) + (is_map ? "}" : "]");
  }

  // All after the colon or the dash.
  std::string value(bool has_key, int column, int depth) {
    const std::size_t kind = random_.below(depth > 0 ? 14 : 8);
    if (kind == 0) return trail();
    // yaml-cpp cannot read `- &a |`.
    const std::string anchor = (has_key || kind != 1) && random_.chance(8) ? name("a") : "";
    std::string text = anchor.empty() ? "" : " &" + anchor;
    if (kind == 1) {
      text += random_.word({" |", " >", " |-", " >-"}) + trail();
      for (int i = 0; i < 2; ++i) text += spaces(column + 2) + name("line") + " of text" + ending();
    } else if (kind < 4) {
      text += " " + flow(column, 2);
      text += trail();
    } else if (kind < 8) {
      text += random_.word({" ", " ", "   "}) + (anchor.empty() ? scalar(column) : name("v"));
      text += trail();
    } else if (!has_key && anchor.empty() && random_.chance(80)) {
      text += " " + block(random_.chance(85), column + 2, depth - 1, true);
    } else {
      const bool is_map = random_.chance(50);
      text += trail();
      text += block(is_map, column + (has_key && !is_map && random_.chance(30) ? 0 : random_.pick<int>({2, 4})),
                    depth - 1, false);
    }
    if (!anchor.empty()) anchors_.push_back(anchor);
    return text;
  }

  std::string block(bool is_map, int column, int depth, bool is_compact) {
    std::string text;
    for (std::size_t i = 0, count = 1 + random_.below(4); i < count; ++i) {
      if (i > 0 && random_.chance(15)) text += ending();
      if (i > 0 && random_.chance(8)) text += spaces(column) + "# " + name("loose") + "\n" + ending();
      if (i > 0 || !is_compact) text += head(column) + spaces(column);
      text += is_map ? name("k") + ":" : "-";
      text += value(is_map, column, depth);
    }
    return text;
  }

  Random& random_;
  std::size_t crlf_percent_;
  int count_ = 0;
  std::vector<std::string> anchors_;
};

class YamlEditor {
 public:
  YamlEditor(Random& random, Yaml& root) : random_(random), root_(root) {}

  // Says whether all that was there still is.
  bool edit() {
    Yaml& node = pick(false);
    switch (random_.below(7)) {
      case 0:
        if (node.is_scalar()) node.text.value = random_.chance(50) ? node.text.value + " too" : text();
        return true;
      case 1:
        if (!node.entries.empty()) node.entries[random_.below(node.entries.size())].key.value = key();
        return true;
      case 2:
        insert(pick(true), {{.value = key()}, fresh(2)});
        return true;
      case 3:
        return !take(pick(true));
      case 4:
        if (node.is_scalar()) {
          Yaml wrapper = collection();
          insert(wrapper, {{.value = key()}, node});
          node = wrapper;
        }
        return true;
      case 5:
        if (&node == &root_ || (node.items.empty() && node.entries.empty())) return true;
        node = take(node)->value;
        return false;
      default:
        return move();
    }
  }

 private:
  bool move() {
    std::optional<YamlEntry> taken = take(pick(true));
    if (!taken) return true;
    const bool is_nothing = taken->value.form == Yaml::Form::nothing && !taken->key.span.source;
    // The comments of an anchor's node may go with any of its copies.
    std::vector<Yaml*> rest;
    gather(root_, false, rest);
    const bool has_twin = std::ranges::any_of(rest, [&](const Yaml* other) {
      return other->form == taken->value.form && other->span().offset == taken->value.span().offset;
    });
    Yaml& target = pick(true);
    if (taken->key.span.source && !target.is_map()) taken->value = {.form = Yaml::Form::map, .entries = {*taken}};
    if (!is_nothing) insert(target, *taken);
    return !is_nothing && !has_twin;
  }

  static void gather(Yaml& node, bool only_collections, std::vector<Yaml*>& nodes) {
    if (!only_collections || node.is_map() || node.form == Yaml::Form::list) nodes.push_back(&node);
    for (Yaml& item : node.items) gather(item, only_collections, nodes);
    for (YamlEntry& entry : node.entries) gather(entry.value, only_collections, nodes);
  }

  Yaml& pick(bool only_collections) {
    std::vector<Yaml*> nodes;
    gather(root_, only_collections, nodes);
    return *random_.pick(nodes);
  }

  std::string key() { return fmt::format("{}{}", random_.word({"new", "a b", "a: ", "*", ""}), ++count_); }
  std::string text() {
    return random_.word(
        {"x",         "F(a, b) > 2", "role = 'ship'", "'open'", "\"my name\"", "a: b", "*",    "x # y",
         "",          " a",          "null",          "~",      "-",           "- a",  "a\nb", "a\n\n b\n",
         " a\nb\n\n", "\ta\\",       "\r\n",          "é?",     "[",           "a:",   "---"});
  }
  Yaml collection() {
    return {.form = random_.pick<Yaml::Form>({Yaml::Form::list, Yaml::Form::map}), .is_flow = random_.chance(40)};
  }

  Yaml fresh(int depth) {
    if (depth == 0 || random_.chance(60)) return treefold::yaml_scalar({.value = text()});
    Yaml node = collection();
    for (std::size_t count = random_.below(3); count > 0; --count) insert(node, {{.value = key()}, fresh(depth - 1)});
    return node;
  }

  void insert(Yaml& node, YamlEntry entry) {
    if (!node.is_map()) {
      node.items.insert(node.items.begin() + random_.below(node.items.size() + 1), std::move(entry.value));
      return;
    }
    if (entry.key.value.empty() || node.find(entry.key.value) != nullptr) entry.key.value = key();
    node.entries.insert(node.entries.begin() + random_.below(node.entries.size() + 1), std::move(entry));
  }

  std::optional<YamlEntry> take(Yaml& node) {
    const std::size_t count = node.items.size() + node.entries.size();
    if (count == 0) return std::nullopt;
    const std::size_t at = random_.below(count);
    YamlEntry taken = node.is_map() ? node.entries[at] : YamlEntry{.value = node.items[at]};
    if (node.is_map()) node.entries.erase(node.entries.begin() + at);
    if (!node.is_map()) node.items.erase(node.items.begin() + at);
    return taken;
  }

  Random& random_;
  Yaml& root_;
  int count_ = 0;
};

std::multiset<std::string> numbered_comments(std::string_view text) {
  std::multiset<std::string> found;
  for (const char* stem : {"# note", "# loose"}) {
    for (std::size_t at = text.find(stem); at != std::string_view::npos; at = text.find(stem, at + 1)) {
      found.emplace(text.substr(at, text.find('_', at) - at));
    }
  }
  return found;
}

// The lines of the block entries that are as they were, and have not moved, must be in `result`.
void expect_untouched_lines(const Yaml& old, const Yaml& now, std::string_view result) {
  const std::string_view text = old.span().source->text;
  for (std::size_t i = 0; !old.is_flow && i + 1 < old.entries.size(); ++i) {
    const auto& [key, value] = old.entries[i];
    const Yaml* other = now.find(key.value);
    if (other == nullptr || other->span().offset != value.span().offset || !other->span().source) continue;
    const std::size_t begin = key.span.offset;
    const std::string_view own = text.substr(begin, text.rfind('\n', old.entries[i + 1].key.span.offset) + 1 - begin);
    if (own.find('*') != std::string_view::npos) continue;  // an alias changes with its anchor
    if (treefold::splicing::first_difference(value, *other) != nullptr) {
      expect_untouched_lines(value, *other, result);
      continue;
    }
    const std::vector<std::string_view> lines = lines_of(own);
    const auto last = std::ranges::find_if_not(lines.rbegin(), lines.rend(), [](std::string_view line) {
      return treefold::splicing::is_blank(line) || treefold::splicing::is_comment(line);
    });
    const std::string_view kept(own.data(), last->data() + last->size());
    // A text without a last line ending stays so, whichever line is now its last.
    const bool is_last = !text.ends_with('\n') && result.ends_with(treefold::trim(kept));
    EXPECT_TRUE(is_last || result.find(kept) != std::string_view::npos) << kept;
  }
}

TEST(Splice, ChangesOnlyWhatWasEdited) {
  for (const std::uint64_t seed : seeds(400)) {
    Random random(seed);
    const std::string text = YamlWriter(random).document();
    SCOPED_TRACE(fmt::format("seed {}:\n{}", seed, text));
    Yaml original;
    ASSERT_NO_THROW(original = treefold::parse_yaml("", text));
    ASSERT_EQ(splice_yaml(text, original, original), text);
    ASSERT_EQ(splice_yaml(text, original, graft_yaml(original, original)), text);

    Yaml edited = original;
    YamlEditor editor(random, edited);
    bool is_whole = true;
    const std::size_t edits = 1 + random.below(3);
    for (std::size_t i = 0; i < edits; ++i) is_whole &= editor.edit();
    std::string result;
    ASSERT_NO_THROW(result = splice_yaml(text, original, edited));
    SCOPED_TRACE("gave:\n" + result);
    ASSERT_EQ(treefold::splicing::first_difference(edited, treefold::parse_yaml("", result)), nullptr);

    const std::multiset<std::string> before = numbered_comments(text);
    const std::multiset<std::string> after = numbered_comments(result);
    ASSERT_TRUE(is_whole ? before == after : std::ranges::includes(before, after));
    if (edits == 1) expect_untouched_lines(original, edited, result);
    if (HasFailure()) return;
  }
}

}  // namespace
}  // namespace property
