// Reads JSON token by token, without a document tree.
//
// simdjson finds the tokens and checks the UTF-8. The grammar is checked here, also in what is skipped, and
// numbers are handed out as they were written, so that no digit passes through a double.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "base/errors.h"
#include "base/vec.h"
#include "values/json/key.h"

namespace treefold {

struct BadJson : BadValue {
  BadJson(std::string reason, std::size_t byte, std::string remedy = {})
      : BadValue(std::move(reason), std::move(remedy)), offset(byte) {}
  std::size_t offset;  // in the cursor's text
};

// Every member throws BadJson where the text is not JSON.
class JsonCursor {
 public:
  // `text` must outlive the cursor. It gets a zero byte after its end.
  explicit JsonCursor(Bytes& text);
  // For one value: copies the text.
  explicit JsonCursor(std::string_view text);
  JsonCursor(const JsonCursor&) = delete;
  JsonCursor& operator=(const JsonCursor&) = delete;
  ~JsonCursor();

  // The first byte of the next token, or 0 at the end.
  [[nodiscard]] char peek() const { return text_[*token_]; }
  [[nodiscard]] bool at_end() const { return *token_ == size_; }
  [[nodiscard]] std::size_t offset() const { return *token_; }
  // Where the token before the next one starts.
  [[nodiscard]] std::size_t previous_offset() const { return token_[-1]; }
  void expect_end() const;

  bool accept(char punctuation) {
    const bool found = peek() == punctuation;
    token_ += found ? 1 : 0;
    return found;
  }
  void expect(char punctuation) {
    if (peek() != punctuation) [[unlikely]]
      fail_expecting(punctuation);
    ++token_;
  }
  // After a member or an element: whether another follows, or else `closer`.
  bool more(char closer) {
    const char next = peek();
    if (next != ',' && next != closer) [[unlikely]]
      fail_expecting(',', closer);
    ++token_;
    return next == ',';
  }

  // The next token as it is written, unchecked. It lies in padded memory.
  [[nodiscard, gnu::always_inline]] std::string_view raw() const {
    const char* end = text_ + token_[1];
    while (end > text_ + *token_ && is_blank(end[-1])) --end;
    return {text_ + *token_, end};
  }
  void advance() { ++token_; }

  // A place to come back to.
  struct Mark {
    const std::uint32_t* token;
    const char* next_backslash;
  };
  [[nodiscard]] Mark mark() const { return {token_, next_backslash_}; }
  void rewind(const Mark& mark) {
    token_ = mark.token;
    next_backslash_ = mark.next_backslash;
  }

  // Takes a key and its colon, if the key is written exactly so.
  bool accept_key(const JsonKey& key) {
    if (!key.starts({text_ + *token_, text_ + size_})) return false;
    ++token_;
    expect(':');
    return true;
  }

  // Unescaped, in padded memory, and valid until the next string.
  std::string_view string() {
    const std::string_view text = raw_string();
    const std::string_view plain = has_escapes(text) ? unescape(text) : text;
    ++token_;
    return plain;
  }
  [[gnu::always_inline]] void append_string(Bytes& out) {
    const std::string_view text = raw_string();
    char* const to = out.room(text.size());
    out.end_at(has_escapes(text) ? unescape(text, to) : copy_padded<kPadding>(to, text.data(), text.size()));
    ++token_;
  }
  // The next token must be a string. Only its escapes are left to check.
  void skip_string() {
    if (text_ + token_[1] > next_backslash_) unescape(raw_string());
    ++token_;
  }
  // What stands between the quotes of the next token.
  [[nodiscard]] std::string_view raw_string() const {
    if (peek() != '"') [[unlikely]]
      fail_expecting('"');
    const std::string_view quoted = raw();
    return {quoted.data() + 1, quoted.size() - 2};
  }
  std::string_view key() {
    const std::string_view name = string();
    expect(':');
    return name;
  }
  // A number, true, false or null, checked.
  std::string_view scalar();

  // Both count `depth` against the nesting limit.
  void skip(std::size_t depth = 0);
  // Appends the next value without its spaces.
  void copy(Bytes& out, std::size_t depth = 0);
  void check_depth(std::size_t depth) const;

  // Call `visit(key)` or `visit()` with the cursor on each value, which `visit` must consume.
  template <class Visit>
  void each_member(const Visit& visit) {
    expect('{');
    for (bool next = !accept('}'); next; next = more('}')) visit(key());
  }
  template <class Visit>
  void each_element(const Visit& visit) {
    expect('[');
    for (bool next = !accept(']'); next; next = more(']')) visit();
  }

  [[noreturn]] void fail(std::string_view expected) const;

 private:
  struct Tokenizer;

  static bool is_blank(char c) {
    return static_cast<unsigned char>(c) <= ' ' && (c == ' ' || c == '\n' || c == '\r' || c == '\t');
  }
  void tokenize(Bytes& text);
  [[nodiscard]] bool has_escapes(std::string_view text) const { return text.data() + text.size() > next_backslash_; }
  std::string_view unescape(std::string_view text);
  // No escape is shorter than what it stands for, so `to` needs room for the text.
  char* unescape(std::string_view text, char* to);
  [[noreturn]] void fail_expecting(char wanted, char other = 0) const;

  std::unique_ptr<Tokenizer> tokenizer_;
  const char* text_ = nullptr;
  std::size_t size_ = 0;
  const std::uint32_t* token_ = nullptr;
  const char* next_backslash_ = nullptr;
};

inline JsonCursor parse_json(std::string_view text) { return JsonCursor(text); }

}  // namespace treefold
