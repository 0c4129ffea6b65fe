// The buffer ends in a zero byte, which fits no rule. So no step checks for the end: one that meets it gets stuck, as
// it does at bad XML. If that happened near the end, more is read and the step is taken again.
#include "values/xml/tokenizer.h"

#include <algorithm>

#include "base/strings.h"
#include "values/xml/characters.h"

namespace treefold {
namespace {

// No step looks further than this past the place where it gets stuck.
constexpr std::ptrdiff_t kMostLookahead = 16;
// A longer tag or comment is left to expat, which knows the limits.
constexpr std::size_t kMostTokenBytes = std::size_t{4} << 20;

constexpr std::string_view kCdataOpener = "<![CDATA[";
constexpr std::string_view kCdataCloser = "]]>";

// Also up to a `]` that starts `]]>`, or that may do so when more has been read.
template <class... Chars>
const char* skip_text(const char* at, const char* end, Chars... stops) {
  while (true) {
    at = xml::skip_characters(at, ']', stops...);
    if (*at != ']' || end - at < std::ssize(kCdataCloser) || xml::stands_at(at, kCdataCloser)) return at;
    ++at;
  }
}

// Expat turns CR LF into LF.
inline const char* skip_return_of_pair(const char* at) { return xml::stands_at(at, "\r\n") ? at + 1 : at; }

}  // namespace

XmlTokenizer::XmlTokenizer(XmlParser::Read read) : read_(std::move(read)) {
  *buffer_.room(piece_bytes_) = 0;
  begin_ = at_ = line_begin_ = next_break_ = buffer_.data();
}

XmlTokenizer::Token XmlTokenizer::next() {
  while (true) {
    begin_ = at_;
    switch (step()) {
      case Step::start:
        return Token::start;
      case Step::end:
        return Token::end;
      case Step::text:
        return Token::text;
      case Step::passed:
        break;
      case Step::stuck:
        begin_ = at_;
        if (buffer_.end() - stuck_ < kMostLookahead && read_more()) break;
        return has_read_all_ && at_ == buffer_.end() && has_root_ && name_sizes_.empty() ? Token::finished
                                                                                         : Token::doubt;
    }
  }
}

inline XmlTokenizer::Step XmlTokenizer::step() {
  if (is_in_empty_element_) return close_element();
  if (name_sizes_.empty()) return has_root_ ? take_epilog() : take_prolog_and_root();
  if (is_in_cdata_) return take_cdata();
  if (at_[0] != '<') return take_text();
  if (at_[1] == '/') return take_end_tag();
  if (!xml::opens_comment_or_instruction(at_)) return take_start_tag(at_);
  is_in_cdata_ = xml::stands_at(at_, kCdataOpener);
  return pass_to(is_in_cdata_ ? at_ + kCdataOpener.size() : skip_comment_or_instruction(at_));
}

XmlTokenizer::Step XmlTokenizer::take_start_tag(const char* tag) {
  const char* at = xml::skip_name(tag + 1);
  const std::size_t size = at - (tag + 1);
  if (size == 0) return stuck_at(at);
  value_ = {tag + 1, size};
  attributes_.clear();
  if (*at != '>') {
    at = read_attributes(at);
    if (at == nullptr) return Step::stuck;
    is_in_empty_element_ = *at == '/';
    if (is_in_empty_element_) ++at;
  }
  attributes_.push_back(nullptr);
  copy_padded(open_names_.extend(size), tag + 1, size);
  name_sizes_.push_back(size);
  has_root_ = true;
  at_ = at + 1;
  return Step::start;
}

inline XmlTokenizer::Step XmlTokenizer::take_end_tag() {
  const std::string_view name = innermost();
  const char* at = at_ + 2;
  if (static_cast<std::size_t>(buffer_.end() - at) < name.size()) return stuck_at(buffer_.end());
  if (!xml::equal_padded(name, {at, name.size()})) return stuck_at(at);
  at += name.size();
  if (*at != '>') at = xml::skip_spaces(at);
  if (*at != '>') return stuck_at(at);
  at_ = at + 1;
  return close_element();
}

inline XmlTokenizer::Step XmlTokenizer::take_text() {
  if (*at_ != '&') {
    const char* from = skip_return_of_pair(at_);
    return give_text(from, skip_text(from, buffer_.end(), '<', '&'));
  }
  const char* at = at_;
  char* out = decoded_.data();
  if (!xml::take_reference(at, out)) return stuck_at(at);
  value_ = {decoded_.data(), out};
  at_ = at;
  return Step::text;
}

[[gnu::noinline]] XmlTokenizer::Step XmlTokenizer::take_cdata() {
  is_in_cdata_ = !xml::stands_at(at_, kCdataCloser);
  if (!is_in_cdata_) return pass_to(at_ + kCdataCloser.size());
  const char* from = skip_return_of_pair(at_);
  return give_text(from, skip_text(from, buffer_.end()));
}

inline XmlTokenizer::Step XmlTokenizer::give_text(const char* from, const char* to) {
  if (from != to) [[likely]] {
    value_ = {from, to};
    at_ = to;
    return Step::text;
  }
  // A carriage return without a line feed is one.
  if (*from != '\r' || from + 1 == buffer_.end()) return stuck_at(from);
  value_ = "\n";
  ++at_;
  return Step::text;
}

inline XmlTokenizer::Step XmlTokenizer::close_element() {
  value_ = innermost();
  open_names_.end_at(value_.data());
  name_sizes_.end_at(name_sizes_.end() - 1);
  is_in_empty_element_ = false;
  return Step::end;
}

XmlTokenizer::Step XmlTokenizer::pass_to(const char* to) {
  if (to == nullptr) return Step::stuck;
  at_ = to;
  return Step::passed;
}

XmlTokenizer::Step XmlTokenizer::stuck_at(const char* place) { return pass_to(null_at(place)); }

const char* XmlTokenizer::null_at(const char* place) {
  stuck_ = place;
  return nullptr;
}

// Up to the tag's `>` or `/>`.
[[gnu::noinline, gnu::flatten]] const char* XmlTokenizer::read_attributes(const char* at) {
  char* out = decoded_.data();
  attribute_names_.clear();
  while (true) {
    const char* name = xml::skip_spaces(at);
    if (*name == '>' || xml::stands_at(name, "/>")) return has_repeated_attribute() ? null_at(name) : name;
    if (name == at) return null_at(at);
    at = xml::skip_name(name);
    if (at == name) return null_at(at);
    attribute_names_.push_back({name, at});
    attributes_.push_back(out);
    out = copy_padded(out, name, at - name);
    *out++ = 0;
    at = xml::skip_spaces(at);
    if (*at != '=') return null_at(at);
    attributes_.push_back(out);
    at = read_value(xml::skip_spaces(at + 1), out);
    if (at == nullptr) return nullptr;
    *out++ = 0;
  }
}

// From its opening quote. A tab or a line break becomes a space, unless a reference spells it.
inline const char* XmlTokenizer::read_value(const char* at, char*& out) {
  const char quote = *at;
  if (quote != '"' && quote != '\'') return null_at(at);
  for (++at;;) {
    const char* stop = xml::skip_characters(at, quote, '<', '&', '\n', '\t');
    out = copy_padded(out, at, stop - at);
    at = stop;
    if (*at == quote) return at + 1;
    if (*at == '\n' || *at == '\t' || *at == '\r') {
      at = skip_return_of_pair(at) + 1;
      *out++ = ' ';
    } else if (*at != '&' || !xml::take_reference(at, out)) {
      return null_at(at);
    }
  }
}

bool XmlTokenizer::has_repeated_attribute() {
  constexpr std::size_t kMostCompared = 32;
  Vec<std::string_view>& names = attribute_names_;
  if (names.size() > kMostCompared) {
    std::ranges::sort(names, {}, [](std::string_view name) { return std::pair(name.size(), name); });
    return std::ranges::adjacent_find(names) != names.end();
  }
  // A name is compared with the earlier ones only if one of them has its hash.
  std::uint64_t hashes = 0;
  for (const std::string_view& name : names) {
    const std::uint64_t hash = std::uint64_t{1}
                               << (((name.size() * 7) + (std::size_t{3} * name.front()) + name.back()) % 64);
    const auto is_same = [&](std::string_view earlier) { return xml::equal_padded(earlier, name); };
    if ((hashes & hash) != 0 && std::any_of(std::as_const(names).begin(), &name, is_same)) return true;
    hashes |= hash;
  }
  return false;
}

[[gnu::noinline]] const char* XmlTokenizer::skip_comment_or_instruction(const char* at) {
  if (at[1] == '!') {
    if (!xml::stands_at(at, "<!--")) return null_at(at);
    at = skip_until(at + std::strlen("<!--"), "--");
    if (at == nullptr) return nullptr;
    return *at == '>' ? at + 1 : null_at(at);
  }
  const char* name = at + 2;
  at = xml::skip_name(name);
  if (at == name || equal_ignoring_case({name, at}, "xml")) return null_at(at);
  return xml::stands_at(at, "?>") || xml::skip_spaces(at) != at ? skip_until(at, "?>") : null_at(at);
}

// And past it.
const char* XmlTokenizer::skip_until(const char* at, std::string_view closer) {
  for (;; ++at) {
    at = xml::skip_characters(at, closer[0]);
    if (xml::stands_at(at, closer)) return at + closer.size();
    if (*at != closer[0] && *at != '\r') return null_at(at);
  }
}

inline std::string_view XmlTokenizer::innermost() const {
  return {open_names_.end() - name_sizes_.back(), name_sizes_.back()};
}

// It at least doubles what is left over, so that a long token is not read again for each piece.
[[gnu::noinline]] bool XmlTokenizer::read_more() {
  const std::size_t left = buffer_.end() - at_;
  if (has_read_all_ || left > kMostTokenBytes) return false;
  dropped_columns_ = column();
  dropped_ = begin_offset();
  std::memmove(buffer_.data(), at_, left);
  buffer_.resize(left);
  do {
    const std::size_t got = read_({buffer_.room(piece_bytes_), piece_bytes_});
    buffer_.extend(got);
    piece_bytes_ = XmlParser::next_piece_bytes(piece_bytes_, got);
    has_read_all_ = got == 0;
  } while (!has_read_all_ && buffer_.size() < 2 * left);
  *buffer_.end() = 0;
  decoded_.reserve(buffer_.size());
  begin_ = at_ = line_begin_ = buffer_.data();
  find_line_break();
  return true;
}

inline void XmlTokenizer::find_line_break() {
  next_break_ = xml::find_lane(line_begin_, [](xml::Lanes c) { return (c == '\n') | (c == '\r') | (c == 0); });
}

[[gnu::noinline]] void XmlTokenizer::pass_line_break() {
  ++line_;
  line_begin_ = skip_return_of_pair(next_break_) + 1;
  dropped_columns_ = 0;
  find_line_break();
}

std::uint64_t XmlTokenizer::column() {
  line();
  return dropped_columns_ + count_characters({line_begin_, begin_});
}

std::string XmlTokenizer::lead_in() const {
  if (name_sizes_.empty()) return has_root_ ? "<a/>" : "";
  // These two decide what an unknown entity means.
  std::string markup = is_standalone_ ? "<?xml version='1.0' standalone='yes'?>" : "";
  if (names_dtd_) markup += "<!DOCTYPE a SYSTEM 'a'>";
  const char* name = open_names_.data();
  for (const std::size_t size : name_sizes_) {
    markup.append("<").append(name, size).append(">");
    name += size;
  }
  if (is_in_cdata_) markup += kCdataOpener;
  return markup;
}

std::size_t XmlTokenizer::read_rest(std::span<char> out) {
  if (at_ == buffer_.end()) return has_read_all_ ? 0 : read_(out);
  const std::size_t size = std::string_view(at_, buffer_.end() - at_).copy(out.data(), out.size());
  at_ += size;
  return size;
}

}  // namespace treefold
