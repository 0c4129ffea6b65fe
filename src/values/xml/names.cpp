#include "values/xml/names.h"

#include <fmt/format.h>
#include <utf8proc.h>
#include "values/xml/expat.h"

#include <array>
#include <bit>
#include <charconv>
#include <map>

#include "base/strings.h"

namespace treefold {
namespace {

constexpr std::string_view kEmptyName = "_x_";
constexpr std::size_t kLeastDigits = 4;
constexpr std::size_t kMostDigits = 6;

// Editions of XML differ on the letters past ASCII. Expat has the strictest list, so it is asked.
bool expat_takes(std::string_view character, bool is_first) {
  thread_local std::map<std::string, bool> answers;
  const auto [known, is_new] = answers.emplace(fmt::format("<{}{}/>", is_first ? "" : "a", character), false);
  if (is_new) {
    XML_Parser expat = XML_ParserCreate("UTF-8");
    if (expat == nullptr) throw std::bad_alloc();
    const std::string& tag = known->first;
    known->second = XML_Parse(expat, tag.data(), static_cast<int>(tag.size()), XML_TRUE) == XML_STATUS_OK;
    XML_ParserFree(expat);
  }
  return known->second;
}

bool looks_escaped(std::string_view text) {
  return text.starts_with("_x") && text.size() >= 2 + kLeastDigits &&
         std::ranges::all_of(text.substr(2, kLeastDigits), [](unsigned char c) { return std::isxdigit(c) != 0; });
}

}  // namespace

void append_xml_name(Bytes& out, std::string_view text) {
  if (text.empty()) return append(out, kEmptyName);
  for (std::size_t at = 0; at < text.size();) {
    const char c = text[at];
    if (is_letter(c) || (at != 0 && (is_digit(c) || c == '-' || c == '.')) ||
        (c == '_' && !looks_escaped(text.substr(at)) && text != kEmptyName)) {
      out.push_back(text[at++]);
      continue;
    }
    const std::string_view character = text.substr(at, std::max(1, std::countl_one(static_cast<unsigned char>(c))));
    if (character.size() > 1 && expat_takes(character, at == 0)) {
      append(out, character);
    } else {
      utf8proc_int32_t code = 0;
      utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(character.data()), std::ssize(character), &code);
      append(out, fmt::format("_x{:0{}X}_", code, code > 0xFFFF ? kMostDigits : kLeastDigits));
    }
    at += character.size();
  }
}

bool is_xml_name(std::string_view text) {
  Bytes name;
  append_xml_name(name, text);
  return view(name) == text;
}

std::string original_name(std::string_view name) {
  std::string text = name == kEmptyName ? "" : without_escapes(name, kMostDigits);
  Bytes again;
  append_xml_name(again, text);
  return view(again) == name ? text : std::string(name);
}

std::string without_escapes(std::string_view text, std::size_t most_digits) {
  std::string plain;
  while (!text.empty()) {
    if (looks_escaped(text)) {
      const std::string_view digits = text.substr(2, most_digits);
      utf8proc_int32_t code = 0;
      const std::size_t end = std::from_chars(digits.data(), digits.data() + digits.size(), code, 16).ptr - text.data();
      if (text.substr(end).starts_with('_') && utf8proc_codepoint_valid(code)) {
        std::array<utf8proc_uint8_t, 4> bytes{};
        plain.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(code, bytes.data()));
        text.remove_prefix(end + 1);
        continue;
      }
    }
    plain += text.front();
    text.remove_prefix(1);
  }
  return plain;
}

}  // namespace treefold
