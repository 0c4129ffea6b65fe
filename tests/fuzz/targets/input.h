// Taking a fuzzer's input apart.
#pragma once

#include <map>

#include "base/yaml.h"
#include "unit/storage/scratch.h"

namespace treefold::fuzz {

// Removes the next part from `input`.
inline std::string_view take_part(std::string_view& input, char separator = '\0') {
  const std::string_view part = input.substr(0, input.find(separator));
  input.remove_prefix(std::min(part.size() + 1, input.size()));
  return part;
}

inline std::map<std::string_view, std::string_view> files_in(std::string_view input) {
  std::map<std::string_view, std::string_view> files;
  while (!input.empty()) {
    std::string_view file = take_part(input);
    const std::string_view name = take_part(file, '\n');
    files[name] = file;
  }
  return files;
}

inline Text located(std::string_view text) {
  return {std::string(text), {std::make_shared<const SourceText>("input", std::string(text)), 0, text.size()}};
}

inline void drop_options_with_paths(Yaml& options) {
  constexpr std::array<std::string_view, 4> kKeys{"schema", "rejects", "on_error", "nest_mapping"};
  std::erase_if(options.entries, [&](const YamlEntry& entry) { return std::ranges::count(kKeys, entry.key.value); });
}

inline const Scratch& folder() {
  static const Scratch scratch;
  return scratch;
}

// Gives the path. A file is removed first, since ext4 flushes one that is cut short and written again.
inline std::string save(std::string_view name, std::string_view bytes) {
  std::filesystem::remove(folder().path(name));
  folder().write(name, bytes);
  return folder().path(name);
}

}  // namespace treefold::fuzz
