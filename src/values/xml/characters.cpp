#include "values/xml/characters.h"

#include <utf8proc.h>

#include <atomic>
#include <charconv>
#include <string>

#include "values/xml/names.h"

namespace treefold::xml {
namespace {

constexpr std::uint32_t kFirstOfFourBytes = 0x10000;

bool is_allowed(std::uint32_t code) {
  if (code < ' ') return code == '\t' || code == '\n' || code == '\r';
  return code < 0xD800 || (code >= 0xE000 && code < 0xFFFE) || (code >= kFirstOfFourBytes && code <= 0x10FFFF);
}

struct WideCharacter {
  std::uint32_t code = 0;
  std::size_t size = 0;  // 0 for ASCII, and for what is not allowed
};

inline WideCharacter wide_character(const char* at) {
  const auto lead = static_cast<unsigned char>(*at);
  // Under 64 only for a byte that continues a character.
  const auto tail = [&](std::size_t i) { return static_cast<unsigned char>(at[i]) ^ 0x80U; };
  if (lead < 0xC2 || tail(1) >= 64) return {};
  if (lead < 0xE0) return {((lead & 0x1FU) << 6U) | tail(1), 2};
  if (tail(2) >= 64) return {};
  std::uint32_t code = ((lead & 0x0FU) << 12U) | (tail(1) << 6U) | tail(2);
  if (lead < 0xF0) return code >= 0x800 && is_allowed(code) ? WideCharacter{code, 3} : WideCharacter();
  code = (code << 6U) | tail(3);
  return tail(3) < 64 && code >= kFirstOfFourBytes && is_allowed(code) ? WideCharacter{code, 4} : WideCharacter();
}

// Expat decides, once for each character.
bool fits_in_name(const char* at, WideCharacter character, bool is_first) {
  enum Use : std::uint8_t { unknown, nowhere, after_first, anywhere };
  static std::array<std::atomic<Use>, kFirstOfFourBytes> uses;
  if (character.size == 0 || character.code >= uses.size()) return false;
  Use use = uses[character.code].load(std::memory_order_relaxed);
  if (use == unknown) {
    const std::string text(at, character.size);
    use = is_xml_name("a" + text) ? after_first : nowhere;
    if (is_xml_name(text)) use = anywhere;
    uses[character.code].store(use, std::memory_order_relaxed);
  }
  return use >= (is_first ? anywhere : after_first);
}

bool take_character_number(const char*& at, char*& out) {
  const bool is_hex = at[2] == 'x';
  const char* digits = at + (is_hex ? 3 : 2);
  at = find_lane(digits, [](Lanes c) { return (c < '0') | (c == ';') | (c > 'f'); });
  std::uint32_t code = 0;
  const auto [end, error] = std::from_chars(digits, at, code, is_hex ? 16 : 10);
  if (error != std::errc() || end != at || *at != ';' || !is_allowed(code)) return false;
  out += utf8proc_encode_char(static_cast<utf8proc_int32_t>(code), reinterpret_cast<utf8proc_uint8_t*>(out));
  ++at;
  return true;
}

}  // namespace

[[gnu::noinline, gnu::flatten]] const char* skip_wide_characters(const char* at) {
  while (const std::size_t size = wide_character(at).size) at += size;
  return at;
}

[[gnu::noinline]] const char* skip_wide_name(const char* name, const char* at) {
  while (true) {
    const WideCharacter character = wide_character(at);
    if (!fits_in_name(at, character, at == name)) return at;
    at += character.size;
    if (static_cast<signed char>(*at) >= 0) at = skip_ascii_in_name(at);
  }
}

[[gnu::noinline]] bool take_reference(const char*& at, char*& out) {
  if (at[1] == '#') return take_character_number(at, out);
  const auto take = [&](std::string_view reference, char meaning) {
    if (std::memcmp(at, reference.data(), reference.size()) != 0) return false;
    at += reference.size();
    *out++ = meaning;
    return true;
  };
  return take("&amp;", '&') || take("&lt;", '<') || take("&gt;", '>') || take("&quot;", '"') || take("&apos;", '\'');
}

}  // namespace treefold::xml
