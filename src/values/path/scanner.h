// The characters and literals of a document path.
#pragma once

#include "base/errors.h"
#include "base/span.h"

namespace treefold {

class PathScanner {
 public:
  // `text` must outlive the scanner.
  explicit PathScanner(const Text& text) : text_(text), rest_(text.value) {}

  [[nodiscard]] std::size_t offset() const { return text_.value.size() - rest_.size(); }
  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  [[nodiscard]] char peek() const { return rest_.empty() ? '\0' : rest_.front(); }
  void rewind(std::size_t offset) { rest_ = std::string_view(text_.value).substr(offset); }

  void skip_blanks();
  bool accept(std::string_view token);
  // Takes the token with the blanks around it, or else nothing.
  bool accept_spaced(std::string_view token);
  void expect(std::string_view token);

  // Letters, digits and `_`; empty if there are none.
  std::string_view word();
  // The text before `closer`, which is taken too.
  std::string_view until(std::string_view closer);
  std::optional<std::int64_t> integer();
  std::optional<std::string_view> number();
  std::optional<std::string> quoted();

  // About the text from `start` to here, or the next character if that is empty.
  [[nodiscard]] Error error(std::size_t start, std::string_view message, std::string hint = {}) const;
  [[nodiscard]] Error expected(std::string_view what, std::string hint = {}) const;

 private:
  std::string_view take(std::size_t size);
  [[nodiscard]] std::string_view next_character() const;
  void unescape(std::string_view quote, std::string& out);

  const Text& text_;
  std::string_view rest_;
};

}  // namespace treefold
