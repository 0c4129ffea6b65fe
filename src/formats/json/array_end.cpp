#include "formats/json/array_end.h"

#include "base/errors.h"
#include "base/strings.h"
#include "formats/text/text_output.h"
#include "storage/encoding.h"
#include "values/json/encoder.h"

namespace treefold {
namespace {

// Keeps the text's outline: all but its spaces and the inside of its first array.
class Outliner {
 public:
  void take(char c) {
    ++offset_;
    if (!in_string_ && is_space(c)) return;
    const bool was_inside = depth_ > 0;
    follow(c);
    if (depth_ > 0) end_ = {offset_, was_inside};
    if (depth_ > 0) last_inside_ = c;
    if (!was_inside || depth_ == 0) outline_ += c;
  }

  [[nodiscard]] std::string_view outline() const {
    return std::string_view(outline_).substr(outline_.starts_with(kUtf8Mark) ? kUtf8Mark.size() : 0);
  }
  [[nodiscard]] ArrayEnd end() const { return end_; }
  [[nodiscard]] bool ends_in_comma() const { return last_inside_ == ','; }

 private:
  void follow(char c) {
    if (in_string_) {
      in_string_ = is_escaped_ || c != '"';
      is_escaped_ = !is_escaped_ && c == '\\';
    } else if (c == '"') {
      in_string_ = true;
    } else if (c == '[' || (c == '{' && depth_ > 0)) {
      ++depth_;
    } else if ((c == ']' || c == '}') && depth_ > 0) {
      --depth_;
    }
  }

  std::uint64_t offset_ = 0;
  std::uint64_t depth_ = 0;
  bool in_string_ = false;
  bool is_escaped_ = false;
  char last_inside_ = 0;
  std::string outline_;
  ArrayEnd end_;
};

}  // namespace

std::optional<ArrayEnd> find_array_end(InputStream& text, const std::optional<std::string>& block) {
  const std::string wanted = block ? "{" + json_string(*block) + ":[]}" : "[]";
  Outliner outliner;
  for_each_piece(text, [&](std::string_view piece) {
    for (const char c : piece) outliner.take(c);
    return outliner.outline().size() <= wanted.size();
  });
  if (outliner.outline().empty()) return std::nullopt;
  if (outliner.outline() == wanted && !outliner.ends_in_comma()) return outliner.end();
  throw BadValue(block ? fmt::format("it is not one whole array inside {{{}: ...}}", json_string(*block))
                       : "it is not one whole array",
                 "`block` must be as it was when the file was written");
}

}  // namespace treefold
