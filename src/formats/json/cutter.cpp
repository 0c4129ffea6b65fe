#include "formats/json/cutter.h"

#include <utility>

#include "base/byte_masks.h"

namespace treefold {
namespace {

// Takes a text's blocks in order, and gives the bytes that lie in strings.
class StringScanner {
 public:
  std::uint64_t block(const char* bytes) {
    std::uint64_t escaped = std::exchange(ended_in_backslash_, 0);
    for (std::uint64_t backslashes = match_block(bytes, '\\') & ~escaped; backslashes != 0; backslashes &= ~escaped) {
      const std::uint64_t backslash = std::uint64_t{1} << take_lowest_bit(backslashes);
      escaped |= backslash << 1U;
      ended_in_backslash_ = backslash >> 63U;
    }
    const std::uint64_t inside = running_parity(match_block(bytes, '"') & ~escaped) ^ in_string_;
    in_string_ = -(inside >> 63U);
    return inside;
  }

 private:
  std::uint64_t ended_in_backslash_ = 0;
  std::uint64_t in_string_ = 0;  // all bits or none
};

// Follows the containers that may be cut. Of a record, and of all else that must stay whole, it counts only the depth.
class Cutter {
 public:
  Cutter(std::string_view text, const JsonSelection& selection, JsonFrames& frames)
      : text_(text), selection_(selection), open_(frames), at_cut_(frames) {}

  std::size_t find() {
    StringScanner strings;
    std::size_t whole_depth = 0;
    for (std::size_t at = 0; at < text_.size(); at += kBlockBytes) {
      const char* const bytes = text_.data() + at;
      const std::uint64_t outside = ~strings.block(bytes) & bits_inside(at, text_.size());
      const std::uint64_t openers = match_block(bytes, '{', '[') & outside;
      std::uint64_t brackets = openers | (match_block(bytes, '}', ']') & outside);
      for (std::uint64_t passed = 0;;) {
        if (whole_depth == 0) {
          const std::uint64_t stretch = outside & ~passed & (brackets - 1) & ~brackets;  // up to the next bracket
          pass_separators(at, match_block(bytes, open_.empty() ? '\n' : ',') & stretch);
        }
        if (brackets == 0) break;
        passed = brackets ^ (brackets - 1);
        const std::size_t bit = take_lowest_bit(brackets);
        const std::size_t opens = (openers >> bit) & 1U;
        if (whole_depth != 0) {
          whole_depth += (2 * opens) - 1;
          if (whole_depth == 0 && open_.empty()) cut_at(at + bit + 1);
        } else if (opens == 0) {
          leave(at + bit);
        } else if (!enter(at + bit)) {
          whole_depth = 1;
        }
      }
    }
    return cut_;
  }

 private:
  void pass_separators(std::size_t at, std::uint64_t separators) {
    if (separators == 0) return;
    if (!open_.empty()) open_.back().index += static_cast<std::uint64_t>(std::popcount(separators));
    child_ = at + after_highest_bit(separators);
    cut_at(child_);
  }

  void cut_at(std::size_t offset) {
    cut_ = offset;
    at_cut_ = open_;
  }

  // Says false for a container that must stay whole.
  bool enter(std::size_t offset) {
    constexpr std::size_t kMostFrames = 64;  // each place copies them
    const PathMatcher& path = selection_.split;
    PathMatcher::States states = selection_.at_root(text_[offset]);
    if (!open_.empty()) {
      const JsonFrame& parent = open_.back();
      if (open_.size() == kMostFrames || path.needs_value(parent.states)) return false;
      PathMatcher::Child child{.index = parent.index};
      if (parent.closer == '}' && parent.states != 0) child.key = key_before(offset);
      states = path.below(parent.states, child);
    }
    if (path.matches(states) || (text_[offset] == '[' && path.needs_length(states))) return false;
    open_.push_back({closer_of(text_[offset]), states});
    child_ = offset + 1;
    return true;
  }

  void leave(std::size_t offset) {
    if (!open_.empty()) open_.pop_back();
    if (open_.empty()) cut_at(offset + 1);
    child_ = offset + 1;
  }

  std::string_view key_before(std::size_t value) {
    const std::string_view written = text_.substr(child_, value - child_);
    if (written.find('\\') == std::string_view::npos) {
      const std::size_t begin = written.find('"') + 1;
      return written.substr(begin, written.rfind('"') - begin);
    }
    try {
      return key_ = JsonCursor(written).key();
    } catch (const BadJson&) {
      return {};  // whoever parses the chunk says where
    }
  }

  std::string_view text_;
  const JsonSelection& selection_;
  JsonFrames open_;
  JsonFrames& at_cut_;
  std::size_t cut_ = 0;
  std::size_t child_ = 0;  // where the innermost frame's present child starts
  std::string key_;
};

}  // namespace

std::size_t find_json_cut(std::string_view text, const JsonSelection& selection, JsonFrames& frames) {
  return Cutter(text, selection, frames).find();
}

}  // namespace treefold
