// LIKE and regular expressions, both in time that is linear in the text.
#include <re2/re2.h>

#include <array>

#include "expr/functions/by_row.h"
#include "expr/functions/characters.h"
#include "expr/functions/families.h"

namespace treefold {
namespace {

using View = std::string_view;

// A replacement can name the groups 0 to 9.
constexpr int kNamedGroups = 10;

class Regex : public RE2 {
 public:
  explicit Regex(View pattern) : RE2(pattern, RE2::Quiet) {
    if (ok()) return;
    throw BadValue(fmt::format("{} is not a regular expression: {}", excerpt(pattern), error()),
                   "the syntax is RE2's, which has no lookaround and no backreferences");
  }

  void check_group(std::int64_t group) const {
    if (group >= 0 && group <= NumberOfCapturingGroups()) return;
    throw BadValue(fmt::format("the pattern {} has no group {}", excerpt(pattern()), group));
  }
};

class LikePattern {
 public:
  // The escape character comes first, then a NUL and the pattern. Without one, the text starts with the NUL.
  explicit LikePattern(View escape_and_pattern) {
    const View escape = escape_and_pattern.substr(0, escape_and_pattern.find('\0'));
    if (length_of(escape) > 1) throw BadValue(fmt::format("ESCAPE takes one character, not {}", excerpt(escape)));
    std::string wildcards;
    for (View rest = escape_and_pattern.substr(escape.size() + 1); !rest.empty();) {
      View character = take_first(rest);
      if (character == escape) {
        if (rest.empty()) throw BadValue("a LIKE pattern may not end in its escape character");
        character = take_first(rest);
      } else if (character == "%" || character == "_") {
        wildcards += character;
        pieces_.emplace_back();
        continue;
      }
      pieces_.back() += character;
    }
    if (wildcards.find('_') == std::string::npos) return;
    std::string regex = "(?s)" + RE2::QuoteMeta(pieces_.front());
    for (std::size_t i = 0; i < wildcards.size(); ++i)
      regex += (wildcards[i] == '_' ? "." : ".*") + RE2::QuoteMeta(pieces_[i + 1]);
    regex_.emplace(regex);
  }

  [[nodiscard]] bool matches(View text) const {
    if (regex_) return RE2::FullMatch(text, *regex_);
    if (pieces_.size() == 1) return text == pieces_.front();
    if (!text.starts_with(pieces_.front())) return false;
    text.remove_prefix(pieces_.front().size());
    for (const std::string& piece : std::span(pieces_).subspan(1, pieces_.size() - 2)) {
      const std::size_t at = text.find(piece);
      if (at == View::npos) return false;
      text.remove_prefix(at + piece.size());
    }
    return text.ends_with(pieces_.back());
  }

 private:
  std::vector<std::string> pieces_{1};  // between the wildcards
  std::optional<Regex> regex_;          // only for a pattern with _
};

bool matches_whole(View text, const Regex& regex) { return RE2::FullMatch(text, regex); }

std::optional<View> extract(View text, const Regex& regex, std::optional<std::int64_t> given_group,
                            std::optional<bool> from_start) {
  const std::int64_t group = given_group.value_or(std::min(1, regex.NumberOfCapturingGroups()));
  regex.check_group(group);
  thread_local std::vector<View> groups;
  groups.resize(static_cast<std::size_t>(group) + 1);
  const bool found = regex.Match(text, 0, text.size(), from_start.value_or(false) ? RE2::ANCHOR_START : RE2::UNANCHORED,
                                 groups.data(), static_cast<int>(groups.size()));
  return found && groups.back().data() != nullptr ? std::optional(groups.back()) : std::nullopt;
}

// $1 or \1 is a group, and a backslash makes any other character plain.
class Replacement {
 public:
  explicit Replacement(View text) {
    for (std::size_t at = 0; at < text.size(); ++at) {
      const bool has_next = at + 1 < text.size();
      if ((text[at] == '$' || text[at] == '\\') && has_next && is_digit(text[at + 1])) {
        parts_.push_back({.group = text[++at] - '0'});
        last_group_ = std::max(last_group_, parts_.back().group);
      } else {
        parts_.back().then += text[text[at] == '\\' && has_next ? ++at : at];
      }
    }
  }

  [[nodiscard]] int last_group() const { return last_group_; }

  void write(Bytes& out, std::span<const View> groups) const {
    for (const Part& part : parts_) {
      if (part.group >= 0) append(out, groups[static_cast<std::size_t>(part.group)]);
      append(out, part.then);
    }
  }

 private:
  struct Part {
    int group = -1;
    std::string then;
  };

  std::vector<Part> parts_{1};
  int last_group_ = 0;
};

void replace(Bytes& out, View text, const Regex& regex, const Replacement& replacement,
             std::optional<std::int64_t> most) {
  regex.check_group(replacement.last_group());
  const std::size_t start = out.size();
  std::array<View, kNamedGroups> groups;
  std::size_t copied = 0;
  std::int64_t count = 0;
  for (std::size_t at = 0; at <= text.size() && (most.value_or(0) <= 0 || count < *most); ++count) {
    if (!regex.Match(text, at, text.size(), RE2::UNANCHORED, groups.data(), replacement.last_group() + 1)) break;
    const auto found = static_cast<std::size_t>(groups[0].data() - text.data());
    append(out, text.substr(copied, found - copied));
    replacement.write(out, groups);
    check_text_size(out.size() - start);
    at = copied = found + groups[0].size();
    if (groups[0].empty()) at += std::max<std::size_t>(1, skip_characters(text.substr(at), 1));
  }
  append(out, text.substr(copied));
}

constexpr auto kPatternFunctions = std::to_array<Function>({
    {"REG_MATCH", "REG_MATCH(text, pattern)", "Whether the regular expression matches the whole text.",
     R"(REG_MATCH('AB-123', '[A-Z]+-\d+'))", "true", 2, 2, by_row<matches_whole>, 0, kFailsByLaterArgs},
    {"REG_EXTRACT", "REG_EXTRACT(text, pattern[, group[, from_start]])",
     "A group of the first match, or null. The default is group 1, or the whole match if there are no groups.",
     R"(REG_EXTRACT('order 66 of 70', '(\d+) of (\d+)', 2))", R"("70")", 2, 4, by_row<extract>},
    {"REG_REPLACE", "REG_REPLACE(text, pattern, new[, count])",
     R"(With all matches replaced, or the first count. In new, `$1` or `\1` is a group.)",
     R"(REG_REPLACE('Lee, Ann', '(\w+), (\w+)', '$2 $1'))", R"("Ann Lee")", 3, 4, by_row<replace>},
});

}  // namespace

ExprPtr bind_like(CallSite& call) {
  call.default_to(2, text_constant(""));
  // One text holds both the pattern and its escape, so that they are prepared together.
  CallSite pattern{call.function, {call.args[1], call.args[2]}, call.args[1]->span};
  call.args = {call.args[0], bind_rows(pattern, [](Bytes& out, View text, View escape) {
                 append(out, escape);
                 out.push_back('\0');
                 append(out, text);
               })};
  return bind_rows(call, [](View text, const LikePattern& like) { return like.matches(text); });
}

std::span<const Function> pattern_functions() { return kPatternFunctions; }

}  // namespace treefold
