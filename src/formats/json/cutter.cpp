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

}  // namespace

JsonCut find_json_cut(std::string_view text, bool in_array) {
  JsonCut cut;
  StringScanner strings;
  std::size_t depth = in_array ? 1 : 0;
  for (std::size_t at = 0; at < text.size(); at += kBlockBytes) {
    const char* const bytes = text.data() + at;
    std::uint64_t ahead = ~strings.block(bytes) & bits_inside(at, text.size());
    std::uint64_t brackets = match_block(bytes, '{', '}', '[', ']') & ahead;
    while (true) {
      const std::uint64_t stretch = ahead & (brackets - 1) & ~brackets;  // up to the next bracket
      if (depth == (in_array ? 1 : 0)) {
        const std::uint64_t between = match_block(bytes, in_array ? ',' : '\n') & stretch;
        if (between != 0) cut = {at + after_highest_bit(between), in_array};
      }
      if (brackets == 0) break;
      ahead &= ~stretch;
      const std::size_t bit = take_lowest_bit(brackets);
      if (bytes[bit] == '{' || bytes[bit] == '[') {
        if (depth++ == 0) in_array = bytes[bit] == '[';
      } else if (depth > 1) {
        --depth;
      } else {
        depth = 0;
        in_array = false;
        cut = {at + bit + 1, false};
      }
    }
  }
  return cut;
}

}  // namespace treefold
