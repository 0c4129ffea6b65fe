// What stands before and after the root element. Only its usual forms are known here, and expat gets the others.
#include "base/strings.h"
#include "values/xml/characters.h"
#include "values/xml/tokenizer.h"

namespace treefold {

// As one step, so that expat gets a document with a doubtful prolog from its first byte.
[[gnu::noinline]] XmlTokenizer::Step XmlTokenizer::take_prolog_and_root() {
  constexpr std::string_view kDoctype = "<!DOCTYPE";
  const char* at = xml::stands_at(at_, kUtf8Mark) ? at_ + kUtf8Mark.size() : at_;
  if (xml::stands_at(at, "<?xml ")) at = skip_declaration(at);
  for (bool has_doctype = false; at != nullptr;) {
    at = xml::skip_spaces(at);
    if (*at != '<') return stuck_at(at);
    if (!xml::opens_comment_or_instruction(at)) {
      begin_ = at;
      return take_start_tag(at);
    }
    const bool is_doctype = xml::stands_at(at, kDoctype) && !std::exchange(has_doctype, true);
    at = is_doctype ? skip_doctype(at + kDoctype.size()) : skip_comment_or_instruction(at);
  }
  return Step::stuck;
}

[[gnu::noinline]] XmlTokenizer::Step XmlTokenizer::take_epilog() {
  if (xml::opens_comment_or_instruction(at_)) return pass_to(skip_comment_or_instruction(at_));
  const char* at = xml::skip_spaces(at_);
  // A line feed may follow, and the two are one line break.
  if (at != at_ && at == buffer_.end() && at[-1] == '\r' && !has_read_all_) --at;
  return at != at_ ? pass_to(at) : stuck_at(at);
}

// The encoding that it names has been dealt with: the text is UTF-8 by now.
const char* XmlTokenizer::skip_declaration(const char* at) {
  at += std::strlen("<?xml");
  const char* furthest = at;
  // Gives an empty value, and stays where it is, if the setting is not there in its usual form.
  const auto setting = [&](std::string_view opener) -> std::string_view {
    const char* name = xml::skip_spaces(at);
    if (name == at || !xml::stands_at(name, opener)) return {};
    const char* quote = name + opener.size();
    if (*quote != '"' && *quote != '\'') return {};
    furthest = xml::skip_ascii_in_name(quote + 1);
    if (*furthest != *quote || furthest == quote + 1) return {};
    at = furthest + 1;
    return {quote + 1, furthest};
  };
  const std::string_view version = setting("version=");
  const std::string_view encoding = setting("encoding=");
  const std::string_view standalone = setting("standalone=");
  at = xml::skip_spaces(at);
  const bool is_usual = version == "1.0" &&
                        (encoding.empty() || (is_letter(encoding[0]) && std::ranges::count(encoding, ':') == 0)) &&
                        (standalone.empty() || standalone == "yes" || standalone == "no") && xml::stands_at(at, "?>");
  is_standalone_ = standalone == "yes";
  return is_usual ? at + 2 : null_at(std::max(at, furthest));
}

// Only one that declares nothing itself. The DTD that it names is never read.
const char* XmlTokenizer::skip_doctype(const char* at) {
  const char* name = xml::skip_spaces(at);
  if (name == at) return null_at(at);
  at = xml::skip_name(name);
  if (at == name) return null_at(at);
  at = xml::skip_spaces(at);
  const bool is_public = xml::stands_at(at, "PUBLIC");
  names_dtd_ = is_public || xml::stands_at(at, "SYSTEM");
  if (names_dtd_) at += std::strlen("SYSTEM");
  if (is_public) at = skip_identifier(at, true);
  if (names_dtd_ && at != nullptr) at = skip_identifier(at, false);
  if (at == nullptr) return nullptr;
  at = xml::skip_spaces(at);
  return *at == '>' ? at + 1 : null_at(at);
}

// Spaces, and then a text in quotes.
const char* XmlTokenizer::skip_identifier(const char* at, bool is_public) {
  const char* quote = xml::skip_spaces(at);
  if (quote == at || (*quote != '"' && *quote != '\'')) return null_at(quote);
  at = skip_until(quote + 1, {quote, 1});
  const auto fits_public = [](char c) {
    return is_letter(c) || is_digit(c) || std::string_view(" -()+,./:_").find(c) != std::string_view::npos;
  };
  return at == nullptr || !is_public || std::all_of(quote + 1, at - 1, fits_public) ? at : null_at(quote);
}

}  // namespace treefold
