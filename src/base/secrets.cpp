#include "base/secrets.h"

#include <algorithm>

#include "base/strings.h"

namespace treefold {
namespace {

constexpr std::size_t kNone = std::string::npos;

void hide(std::string& text, std::size_t begin, std::size_t end) {
  const std::string_view secret = std::string_view(text).substr(begin, end - begin);
  if (secret.starts_with("${") && secret.find('}') == secret.size() - 1) return;
  text.replace(begin, secret.size(), count_characters(secret), '*');
}

// A password that was not escaped may hold anything, so it reaches to the last @ before the next address.
void hide_passwords(std::string& text) {
  for (std::size_t user = 0; (user = text.find("://", user)) != kNone;) {
    user += 3;
    const std::size_t colon = text.find_first_of(":/ \n", user);
    if (colon == kNone || text[colon] != ':') continue;
    const std::size_t after_port = text.find_first_not_of("0123456789", colon + 1);
    if (after_port == kNone || (after_port > colon + 1 && text[after_port] == '/')) continue;
    const std::size_t at = text.rfind('@', std::min(text.find('\n', colon), text.find("://", colon)));
    if (at != kNone && at > colon) hide(text, colon + 1, at);
  }
}

void hide_values(std::string& text, std::string_view key) {
  for (std::size_t value = 0; (value = text.find(key, value)) != kNone;) {
    value += key.size();
    hide(text, value, std::min(text.find_first_of("&\"' \n", value + 1), text.size()));
  }
}

}  // namespace

std::string hide_secrets(std::string text) {
  hide_passwords(text);
  for (const std::string_view key : {"password=", "?sig=", "&sig="}) hide_values(text, key);
  return text;
}

}  // namespace treefold
