// A mapping file, taken apart. Sources, steps and targets read their own options.
#pragma once

#include <array>

#include "base/errors.h"
#include "base/warnings.h"
#include "mapping/language.h"
#include "treefold/job.h"

namespace treefold {

inline constexpr std::int64_t kFormatVersion = 1;

// The keys at the top of a mapping, in their usual order.
inline const std::vector<std::string> kSections{"treefold", "description", "strict",  "allow", "state",  "dialect",
                                                "params",   "functions",   "sources", "steps", "targets"};

// A source or a target.
struct EndpointSyntax {
  Text dataset;
  std::vector<Text> paths;     // with params filled in, and ready to open
  Yaml options;                // a map without `path`, or nothing
  std::optional<Error> error;  // kept, so that the rest of the mapping is still checked
  bool is_declared = true;     // false for a table in memory that the text has no entry for
  bool is_redirected = false;  // a target that was given another path than the text's
};

struct MappingSyntax {
  Language language;
  std::vector<EndpointSyntax> sources;
  std::vector<YamlEntry> steps;
  std::vector<EndpointSyntax> targets;
  WarningPolicy policy;
  std::optional<Text> state;
  // Of the keys that binding makes up, so that every process of a run makes up the same.
  std::array<std::uint32_t, 4> seed{};
};

MappingSyntax parse_mapping(const Mapping& mapping);
// With `root` in place of its text.
MappingSyntax parse_mapping(const Mapping& mapping, const Yaml& root);

// An option's text. Empty for anything but a scalar.
std::string text_of(const Yaml& map, std::string_view key);
// Of a source's options.
bool reads_only_new(const Yaml& options);
// Of a target's options: the names of the option `partition_by`.
std::vector<std::string> partition_names(const Yaml& options);

}  // namespace treefold
