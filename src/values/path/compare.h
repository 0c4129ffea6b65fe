// Plain JSON values, given as their text, as the filters of RFC 9535 compare and match them.
#pragma once

#include <compare>
#include <memory>
#include <string>
#include <string_view>

namespace re2 {
class RE2;
}

namespace treefold {

// Numbers by their exact value, and strings by code point. Any others are equal or unordered.
std::partial_ordering compare_plain_json(std::string_view a, std::string_view b);

// The text of a JSON string.
std::string unquote_json(std::string_view json);

// An I-Regexp (RFC 9485). One that is not valid matches nothing.
class PathPattern {
 public:
  explicit PathPattern(std::string_view json);

  [[nodiscard]] const std::string& json() const { return json_; }
  [[nodiscard]] bool matches(std::string_view text, bool whole) const;

 private:
  std::string json_;
  std::shared_ptr<const re2::RE2> regex_;
};

}  // namespace treefold
