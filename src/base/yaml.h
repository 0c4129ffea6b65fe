// YAML as a tree that knows where each part was written. Mappings and saved schemas are read from it.
// Whatever does not have the form that is asked for throws a mapping error that points at it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/span.h"

namespace treefold {

struct YamlEntry;

struct Yaml {
  enum class Form : std::uint8_t { nothing, scalar, list, map };

  Form form = Form::nothing;
  Text text;                       // a scalar's value; for every form, the place
  bool is_flow = false;            // written in [...] or {...}
  std::vector<Yaml> items;         // list
  std::vector<YamlEntry> entries;  // map, in written order

  [[nodiscard]] const Span& span() const { return text.span; }
  [[nodiscard]] bool is_map() const { return form == Form::map; }
  [[nodiscard]] bool is_scalar() const { return form == Form::scalar; }

  [[nodiscard]] const Text& as_text() const;
  [[nodiscard]] bool as_flag() const;
  [[nodiscard]] std::int64_t as_integer() const;
  [[nodiscard]] std::uint64_t as_count() const;
  // The index of the text among `choices`.
  [[nodiscard]] std::size_t as_choice(std::span<const std::string> choices) const;
  // What takes a list also takes one item.
  [[nodiscard]] std::span<const Yaml> as_list() const;
  [[nodiscard]] std::span<const YamlEntry> as_map() const;

  // For a map. `find` gives null, and `flag` gives `otherwise`, for a key that is not there.
  [[nodiscard]] const Yaml* find(std::string_view key) const;
  [[nodiscard]] const Yaml& require(std::string_view key, std::string_view owner) const;
  [[nodiscard]] bool flag(std::string_view key, bool otherwise = false) const;
  [[nodiscard]] std::span<const Yaml> list(std::string_view key) const;
  // `owner` reads as "a source" or "the step Order".
  void allow_keys(std::span<const std::string> known, std::string_view owner) const;
};

struct YamlEntry {
  Text key;
  Yaml value;
};

// Aliases are expanded, within the size limit of a mapping. A repeated key is an error. An unquoted `null` or `~`
// is a scalar like any other, since it may be an expression; only an empty value is `nothing`.
Yaml parse_yaml(std::string name, std::string text);

Yaml yaml_scalar(Text text);
// `text` as a scalar that reads back the same, in a block and inside [...] or {...}.
std::string spell_yaml(std::string_view text);

}  // namespace treefold
