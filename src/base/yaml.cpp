#include "base/yaml.h"

#include <algorithm>
#include <charconv>

#include "base/errors.h"
#include "base/strings.h"

namespace treefold {
namespace {

[[noreturn]] void throw_wrong_form(const Yaml& yaml, std::string_view wanted) {
  std::string found = "nothing";
  if (yaml.is_scalar()) found = excerpt(yaml.text.value);
  if (yaml.form == Yaml::Form::list) found = "a list";
  if (yaml.is_map()) found = "keys and values";
  throw mapping_error("wrong-form", yaml.span(), fmt::format("expected {} here, but found {}", wanted, found));
}

}  // namespace

const Text& Yaml::as_text() const {
  if (!is_scalar()) throw_wrong_form(*this, "one value");
  return text;
}

bool Yaml::as_flag() const {
  if (is_scalar() && equal_ignoring_case(text.value, "true")) return true;
  if (is_scalar() && equal_ignoring_case(text.value, "false")) return false;
  throw_wrong_form(*this, "true or false");
}

std::int64_t Yaml::as_integer() const {
  std::int64_t number = 0;
  const char* const end = text.value.data() + text.value.size();
  const auto parsed = std::from_chars(text.value.data(), end, number);
  if (!is_scalar() || parsed.ec != std::errc() || parsed.ptr != end) throw_wrong_form(*this, "a whole number");
  return number;
}

std::uint64_t Yaml::as_count() const {
  const std::int64_t number = as_integer();
  if (number < 0) throw_wrong_form(*this, "a number from 0 up");
  return static_cast<std::uint64_t>(number);
}

std::size_t Yaml::as_choice(std::span<const std::string> choices) const {
  const std::string& name = as_text().value;
  const auto found =
      std::ranges::find_if(choices, [&](const auto& choice) { return equal_ignoring_case(choice, name); });
  if (found != choices.end()) return static_cast<std::size_t>(found - choices.begin());
  throw unknown_name_error("unknown-choice", span(), fmt::format("{} is not a choice here", excerpt(name)), name,
                           choices);
}

std::span<const Yaml> Yaml::as_list() const {
  if (form == Form::nothing) throw_wrong_form(*this, "one item or a list");
  return form == Form::list ? std::span(items) : std::span(this, 1);
}

std::span<const YamlEntry> Yaml::as_map() const {
  if (!is_map()) throw_wrong_form(*this, "keys and values");
  return entries;
}

const Yaml* Yaml::find(std::string_view key) const {
  const auto found = std::ranges::find_if(entries, [&](const YamlEntry& entry) { return entry.key.value == key; });
  return found == entries.end() ? nullptr : &found->value;
}

const Yaml& Yaml::require(std::string_view key, std::string_view owner) const {
  if (const Yaml* value = find(key)) return *value;
  throw mapping_error("missing-key", span(), fmt::format("{} needs '{}'", owner, key));
}

bool Yaml::flag(std::string_view key, bool otherwise) const {
  const Yaml* value = find(key);
  return value == nullptr ? otherwise : value->as_flag();
}

std::span<const Yaml> Yaml::list(std::string_view key) const {
  const Yaml* value = find(key);
  return value == nullptr ? std::span<const Yaml>() : value->as_list();
}

void Yaml::allow_keys(std::span<const std::string> known, std::string_view owner) const {
  if (form == Form::nothing) return;
  ErrorList errors;
  for (const auto& [key, value] : as_map()) {
    if (std::ranges::find(known, key.value) != known.end()) continue;
    const std::string message = fmt::format("{} has no option {}", owner, excerpt(key.value));
    if (is_flow && value.form == Form::nothing) {
      errors.add(mapping_error("unknown-key", key.span, message)
                     .with_hint("inside {...} or [...] a comma ends a value: put a value that has commas in quotes"));
    } else {
      errors.add(unknown_name_error("unknown-key", key.span, message, key.value, known));
    }
  }
  errors.raise();
}

Yaml yaml_scalar(Text text) { return {.form = Yaml::Form::scalar, .text = std::move(text)}; }

std::string spell_yaml(std::string_view text) {
  const auto is_plain_byte = [](char c) {
    return static_cast<unsigned char>(c) < 0x80 &&
           (is_word_byte(c) || std::string_view(" ./-()=$*").find(c) != std::string_view::npos);
  };
  const bool starts_plainly = !text.empty() && (is_word_byte(text.front()) || text.front() == '.' ||
                                                text.front() == '/' || text.front() == '$');
  if (starts_plainly && text.back() != ' ' && std::ranges::all_of(text, is_plain_byte) &&
      !equal_ignoring_case(text, "null")) {
    return std::string(text);
  }
  const auto is_control = [](char c) { return static_cast<unsigned char>(c) < ' ' || c == '\x7F'; };
  if (text.find_first_of("\"\\") != std::string_view::npos && std::ranges::none_of(text, is_control)) {
    return enclose(text, '\'');
  }
  std::string spelt = "\"";
  for (const char c : text) {
    if (is_control(c)) {
      spelt += fmt::format("\\x{:02x}", static_cast<int>(c));
      continue;
    }
    if (c == '"' || c == '\\') spelt += '\\';
    spelt += c;
  }
  return spelt + '"';
}

}  // namespace treefold
