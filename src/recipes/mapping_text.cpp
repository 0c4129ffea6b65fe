#include "recipes/mapping_text.h"

#include <fmt/format.h>

#include "base/strings.h"
#include "base/yaml.h"

namespace treefold {
namespace {

std::string spell(const std::string& text) { return spell_yaml(text); }

std::string spell(const Option::List& list) {
  std::vector<std::string> items;
  items.reserve(list.size());
  for (const std::string& item : list) items.push_back(spell(item));
  return fmt::format("[{}]", join(items, ", "));
}

std::string spell(const Option::Pairs& pairs) {
  std::vector<std::string> items;
  items.reserve(pairs.size());
  for (const auto& [key, value] : pairs) items.push_back(fmt::format("{}: {}", spell(key), spell(value)));
  return fmt::format("{{{}}}", join(items, ", "));
}

std::string entry_text(std::string_view name, const std::string& path, const std::vector<Option>& options) {
  if (options.empty()) return fmt::format("  {}: {}\n", spell_yaml(name), path);
  return fmt::format("  {}:\n    path: {}\n{}", spell_yaml(name), path, options_text(options, 2));
}

}  // namespace

std::string options_text(const std::vector<Option>& options, std::size_t depth) {
  std::string text;
  for (const auto& [key, value] : options) {
    text += fmt::format("{:{}}{}: {}\n", "", depth * 2, spell(key),
                        std::visit([](const auto& form) { return spell(form); }, value));
  }
  return text;
}

std::string source_text(std::string_view name, const Input& input) {
  return entry_text(name, input.paths.size() == 1 ? spell(input.paths.front()) : spell(input.paths), input.options);
}

std::string target_text(std::string_view dataset, const Output& output) {
  return entry_text(dataset, spell(output.path), output.options);
}

}  // namespace treefold
