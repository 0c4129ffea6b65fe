#include "values/json/cursor.h"

#include <utf8proc.h>

#include <array>
#include <charconv>
#include <vector>

#include "base/byte_masks.h"
#include "base/limits.h"
#include "base/strings.h"
#include "values/json/structural_index.h"
#include "values/padded_number.h"

namespace treefold {

struct JsonCursor::Tokenizer {
  StructuralIndex index;
  Bytes copy;
  Bytes unescaped;
  std::array<std::uint32_t, 2> no_tokens{};

  // Token tables are large, so each thread keeps the ones it has used.
  static std::vector<std::unique_ptr<Tokenizer>>& spares() {
    thread_local std::vector<std::unique_ptr<Tokenizer>> kept;
    return kept;
  }

  static std::unique_ptr<Tokenizer> borrow() {
    if (spares().empty()) return std::make_unique<Tokenizer>();
    auto tokenizer = std::move(spares().back());
    spares().pop_back();
    return tokenizer;
  }
};

namespace {

// simdjson says that a text is bad, but not where.
BadJson locate_fault(std::string_view text) {
  if (const auto invalid = find_invalid_utf8(text)) {
    return {"the bytes here are not UTF-8", *invalid, "name the file's character set with the option `encoding`"};
  }
  std::size_t opened = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (in_string && (c == '\n' || c == '\r')) break;
    if (in_string && static_cast<unsigned char>(c) < ' ') {
      return {"invalid JSON: a string holds a control character that is not escaped", at};
    }
    if (c == '\\' && at + 1 < text.size() && (text[at + 1] == '"' || text[at + 1] == '\\')) ++at;
    if (c == '"') {
      in_string = !in_string;
      opened = at;
    }
  }
  return {"invalid JSON: a string is not closed on its line", opened};
}

// Or the end of the text, which lies in padded memory. Where there is one escape, the next is often near.
const char* find_backslash(std::string_view text) {
  const std::uint64_t near = match_block(text.data(), '\\');
  if (near != 0 || text.size() <= kBlockBytes)
    return text.data() + std::min<std::size_t>(std::countr_zero(near), text.size());
  return text.data() + std::min(text.find('\\'), text.size());
}

// 0 for any but the escapes of one letter.
char meaning_of_escape(char letter) {
  static constexpr auto kMeanings = [] {
    constexpr std::string_view kLetters = "\"\\/bfnrt";
    std::array<char, 256> meanings{};
    for (std::size_t i = 0; i < kLetters.size(); ++i)
      meanings[static_cast<unsigned char>(kLetters[i])] = "\"\\/\b\f\n\r\t"[i];
    return meanings;
  }();
  return kMeanings[static_cast<unsigned char>(letter)];
}

// Takes the four hex digits after a \u. Negative if they are none.
std::int32_t take_hex(std::string_view& text) {
  std::uint32_t code = 0;
  if (text.size() < 4 || std::from_chars(text.data(), text.data() + 4, code, 16).ptr != text.data() + 4) return -1;
  text.remove_prefix(4);
  return static_cast<std::int32_t>(code);
}

std::int32_t take_code_point(std::string_view& text) {
  constexpr std::int32_t kHighSurrogates = 0xD800;
  constexpr std::int32_t kLowSurrogates = 0xDC00;
  constexpr std::int32_t kSurrogatesEnd = 0xE000;
  const std::int32_t first = take_hex(text);
  if (first < kHighSurrogates || first >= kSurrogatesEnd) return first;
  if (first >= kLowSurrogates || !text.starts_with("\\u")) return -1;
  text.remove_prefix(2);
  const std::int32_t second = take_hex(text);
  if (second < kLowSurrogates || second >= kSurrogatesEnd) return -1;
  return 0x10000 + ((first - kHighSurrogates) * 0x400) + (second - kLowSurrogates);
}

}  // namespace

JsonCursor::JsonCursor(Bytes& text) : tokenizer_(Tokenizer::borrow()) { tokenize(text); }

JsonCursor::JsonCursor(std::string_view text) : tokenizer_(Tokenizer::borrow()) {
  tokenizer_->copy.clear();
  append(tokenizer_->copy, text);
  tokenize(tokenizer_->copy);
}

JsonCursor::~JsonCursor() { Tokenizer::spares().push_back(std::move(tokenizer_)); }

void JsonCursor::tokenize(Bytes& text) {
  text.reserve(0);
  *text.end() = 0;
  text_ = text.data();
  size_ = text.size();
  next_backslash_ = text_ + std::min(view(text).find('\\'), size_);
  const simdjson::error_code error = size_ == 0 ? simdjson::EMPTY : tokenizer_->index.build(view(text));
  if (error == simdjson::EMPTY) {
    tokenizer_->no_tokens.fill(static_cast<std::uint32_t>(size_));
    token_ = tokenizer_->no_tokens.data();
    return;
  }
  if (error == simdjson::MEMALLOC || error == simdjson::CAPACITY) throw std::bad_alloc();
  if (error != simdjson::SUCCESS) throw locate_fault(view(text));
  token_ = tokenizer_->index.tokens();
}

std::string_view JsonCursor::unescape(std::string_view text) {
  Bytes& out = tokenizer_->unescaped;
  out.clear();
  out.end_at(unescape(text, out.room(text.size())));
  return view(out);
}

char* JsonCursor::unescape(std::string_view text, char* to) {
  next_backslash_ = find_backslash({text.data() + text.size(), text_ + size_});
  std::size_t done = 0;
  for (std::size_t block = 0; block < text.size(); block += kBlockBytes) {
    std::uint64_t backslashes = match_block(text.data() + block, '\\') & bits_inside(block, text.size());
    while (backslashes != 0) {
      const std::size_t at = block + take_lowest_bit(backslashes);
      if (at < done) continue;
      to = copy_padded<kPadding>(to, text.data() + done, at - done);
      done = at + 2;
      if (const char meaning = meaning_of_escape(text[at + 1])) {
        *to++ = meaning;
        continue;
      }
      std::string_view rest = text.substr(done);
      const std::int32_t code = text[at + 1] == 'u' ? take_code_point(rest) : -1;
      if (code < 0) {
        throw BadJson(
            fmt::format("invalid JSON: the escape in {} stands for no character", excerpt(text.substr(at, 6))),
            static_cast<std::size_t>(text.data() + at - text_));
      }
      to += utf8proc_encode_char(code, reinterpret_cast<std::uint8_t*>(to));
      done = text.size() - rest.size();
    }
  }
  return copy_padded<kPadding>(to, text.data() + done, text.size() - done);
}

std::string_view JsonCursor::scalar() {
  constexpr int kUsualPlaces = 6;
  const std::string_view text = raw();
  std::int64_t digits = 0;
  if (!parse_padded_number(text, kUsualPlaces, '.', digits) && text != "null" && text != "true" && text != "false" &&
      !scan_numeral(text, NumberGrammar::json)) {
    fail("a value");
  }
  ++token_;
  return text;
}

void JsonCursor::skip(std::size_t depth) {
  const char first = peek();
  if (first == '"') {
    skip_string();
  } else if (first == '{') {
    check_depth(depth);
    each_member([&](std::string_view) { skip(depth + 1); });
  } else if (first == '[') {
    check_depth(depth);
    each_element([&] { skip(depth + 1); });
  } else {
    scalar();
  }
}

void JsonCursor::copy(Bytes& out, std::size_t depth) {
  const std::uint32_t* first = token_;
  skip(depth);
  const std::uint32_t* last = std::exchange(token_, first);
  char* to = out.room(*last - *first);
  for (; token_ != last; ++token_) {
    const std::string_view text = raw();
    to = copy_padded(to, text.data(), text.size());
  }
  out.end_at(to);
}

void JsonCursor::check_depth(std::size_t depth) const {
  if (depth >= kMaxNesting)
    throw BadJson("values nest deeper than the limit of " + counted(kMaxNesting, "level"), offset());
}

void JsonCursor::expect_end() const {
  if (!at_end()) fail("the end of the text");
}

void JsonCursor::fail(std::string_view expected) const {
  throw BadJson(fmt::format("invalid JSON: expected {}, but {}", expected,
                            at_end() ? "the text ends" : "found " + excerpt(raw())),
                offset());
}

void JsonCursor::fail_expecting(char wanted, char other) const {
  if (wanted == '"') fail("a string in double quotes");
  fail(other == 0 ? fmt::format("'{}'", wanted) : fmt::format("'{}' or '{}'", wanted, other));
}

}  // namespace treefold
