#include "mapping/mapping.h"

#include <random>
#include <ranges>

#include "base/confinement.h"
#include "base/database_address.h"
#include "base/memory_address.h"
#include "base/strings.h"

namespace treefold {
namespace {

void check_version(const Yaml& root) {
  const Yaml* version = root.find("treefold");
  if (version == nullptr) {
    throw mapping_error("no-version", root.span(), "a mapping must give its format version")
        .with_hint(fmt::format("start it with the line 'treefold: {}'", kFormatVersion));
  }
  if (version->as_integer() == kFormatVersion) return;
  throw mapping_error(
      "unknown-version", version->span(),
      fmt::format("this Treefold reads format version {}, not {}", kFormatVersion, version->text.value));
}

// Null for one that is missing or empty.
const Yaml* section(const Yaml& root, std::string_view name) {
  const Yaml* found = root.find(name);
  return found == nullptr || found->form == Yaml::Form::nothing ? nullptr : found;
}

std::span<const YamlEntry> entries(const Yaml& root, std::string_view name) {
  const Yaml* found = section(root, name);
  return found == nullptr ? std::span<const YamlEntry>() : found->as_map();
}

WarningPolicy policy_of(const Yaml& root) {
  WarningPolicy policy;
  if (root.flag("strict")) policy.be_strict();
  if (const Yaml* codes = section(root, "allow")) {
    for (const Yaml& code : codes->as_list()) policy.allow(code.as_text());
  }
  return policy;
}

class EndpointReader {
 public:
  EndpointReader(const Mapping& mapping, const Params& params) : mapping_(&mapping), params_(&params) {}

  [[nodiscard]] EndpointSyntax source(const YamlEntry& entry) const {
    EndpointSyntax source = without_paths(entry.key, entry.value);
    for (YamlEntry& option : source.options.entries) {
      if (option.key.value == "rejects") option.value.text = locate(option.value, PathUse::source);
      if (option.key.value == "table") option.value.text = params_->fill(option.value.as_text(), PathUse::source);
    }
    if (const auto given = mapping_->sources.find(entry.key.value); given != mapping_->sources.end()) {
      for (const std::string& path : given->second) source.paths.push_back({.value = path});
      return without_table_if_file(std::move(source));
    }
    const std::string owner = "the source " + entry.key.value;
    for (const Yaml& path : paths_of(entry.value, owner).as_list()) {
      source.paths.push_back(locate(path, PathUse::source));
    }
    check_database(source, entry.value);
    return source;
  }

  [[nodiscard]] EndpointSyntax target(const Text& dataset, const Yaml& yaml) const {
    EndpointSyntax target = without_paths(dataset, yaml);
    for (YamlEntry& option : target.options.entries) {
      if (option.key.value == "nest_mapping") option.value.text = locate(option.value, PathUse::target);
      if (option.key.value == "schema" || option.key.value == "rejects")
        option.value.text = locate(option.value, PathUse::source);
      if (option.key.value == "table" || option.key.value == "sheet")
        option.value.text = params_->fill(option.value.as_text(), PathUse::target);
    }
    const auto given = mapping_->targets.find(dataset.value);
    if (given != mapping_->targets.end()) {
      target.paths.push_back({.value = given->second});
      target.is_redirected = true;
      return without_table_if_file(std::move(target));
    }
    target.paths.push_back(
        locate(paths_of(yaml, "the target " + dataset.value), PathUse::target, partition_names(yaml)));
    check_database(target, yaml);
    return target;
  }

  [[nodiscard]] YamlEntry step(YamlEntry entry) const {
    for (YamlEntry& option : entry.value.entries) {
      if (option.key.value == "rejects") option.value.text = file(option.value);
    }
    return entry;
  }

  [[nodiscard]] Text file(const Yaml& path) const { return locate(path, PathUse::source); }

 private:
  static EndpointSyntax without_paths(const Text& dataset, const Yaml& yaml) {
    EndpointSyntax endpoint{.dataset = dataset, .options = yaml.is_map() ? yaml : Yaml{.text = {.span = yaml.span()}}};
    std::erase_if(endpoint.options.entries,
                  [](const YamlEntry& option) { return option.key.value == "path" || option.key.value == "database"; });
    return endpoint;
  }

  static bool is_about_table(const YamlEntry& option) {
    constexpr std::array<std::string_view, 6> kKeys{"table",       "query",       "mode",
                                                    "new_columns", "primary_key", "foreign_keys"};
    return std::ranges::count(kKeys, option.key.value) != 0;
  }

  // A file that is given from outside may stand in for a table.
  static EndpointSyntax without_table_if_file(EndpointSyntax endpoint) {
    if (std::ranges::none_of(endpoint.paths, is_database_address, &Text::value)) {
      std::erase_if(endpoint.options.entries, is_about_table);
    }
    return endpoint;
  }

  static void check_database(const EndpointSyntax& endpoint, const Yaml& yaml) {
    if (endpoint.paths.empty() || is_database_address(endpoint.paths.front().value)) return;
    if (yaml.find("database") == nullptr && yaml.find("table") == nullptr && yaml.find("query") == nullptr) return;
    throw mapping_error("bad-address", endpoint.paths.front().span,
                        "a table or a query needs the address of a database")
        .with_hint("write sqlite:FILE or postgresql://USER@HOST/DATABASE");
  }

  static const Yaml& paths_of(const Yaml& yaml, const std::string& owner) {
    const Yaml* database = yaml.find("database");
    if (database == nullptr) return yaml.is_map() ? yaml.require("path", owner) : yaml;
    if (yaml.find("path") == nullptr) return *database;
    throw mapping_error("bad-option", database->span(), fmt::format("{} has both `path` and `database`", owner));
  }

  [[nodiscard]] Text locate(const Yaml& yaml, PathUse use, std::span<const std::string> more_names = {}) const {
    Text path = params_->fill(yaml.as_text(), use, more_names);
    if (path.value.empty()) throw mapping_error("bad-path", path.span, "the path is empty");
    const std::filesystem::path folder =
        use == PathUse::target ? plain_target_text(mapping_->folder) : mapping_->folder.string();
    path.value = from_folder(folder, path.value);
    check_confinement(path.value, path.span);
    return path;
  }

  const Mapping* mapping_;
  const Params* params_;
};

// Tables in memory need no entry in the text.
std::vector<EndpointSyntax> undeclared_sources(const Mapping& mapping, const Yaml& root) {
  std::vector<EndpointSyntax> sources;
  const Yaml* declared = section(root, "sources");
  for (const auto& [name, paths] : mapping.sources) {
    if (declared != nullptr && declared->find(name) != nullptr) continue;
    if (std::ranges::none_of(paths, is_memory_address)) continue;
    EndpointSyntax& source = sources.emplace_back(EndpointSyntax{.dataset = {.value = name}, .is_declared = false});
    for (const std::string& path : paths) source.paths.push_back({.value = path});
  }
  return sources;
}

void check_dataset_names(const Mapping& mapping, const Yaml& root) {
  std::vector<std::string> sources;
  for (const YamlEntry& source : entries(root, "sources")) sources.push_back(source.key.value);
  for (const EndpointSyntax& source : undeclared_sources(mapping, root)) sources.push_back(source.dataset.value);
  for (const std::string& name : mapping.sources | std::views::keys) {
    if (std::ranges::count(sources, name) > 0) continue;
    throw unknown_name_error("unknown-dataset", {}, fmt::format("the mapping has no source '{}'", name), name, sources);
  }
  for (const YamlEntry& step : entries(root, "steps")) {
    if (std::ranges::count(sources, step.key.value) == 0) continue;
    throw mapping_error("repeated-dataset", step.key.span, fmt::format("'{}' is a source and a step", step.key.value))
        .with_hint("sources and steps share their names: rename one of them");
  }
}

template <class Add>
void add_or_keep_error(std::vector<EndpointSyntax>& endpoints, const Text& dataset, const Add& add) {
  try {
    add();
  } catch (const Error& error) {
    endpoints.push_back({.dataset = dataset, .error = error});
  }
}

void check_needs_no_state(const MappingSyntax& mapping) {
  const auto refuse = [](const Yaml& options, std::string_view key) {
    throw mapping_error("missing-key", options.find(key)->span(), fmt::format("`{}` needs a file to remember in", key))
        .with_hint("add a line such as 'state: state.json' to the mapping");
  };
  for (const EndpointSyntax& source : mapping.sources) {
    if (reads_only_new(source.options)) refuse(source.options, "only_new");
  }
  for (const YamlEntry& step : mapping.steps) {
    if (step.value.find("sequence") != nullptr && step.value.flag("remember")) refuse(step.value, "remember");
  }
}

void refuse_standard_input(std::span<const EndpointSyntax> sources) {
  for (const EndpointSyntax& source : sources) {
    const auto path = std::ranges::find(source.paths, "-", &Text::value);
    if (path == source.paths.end()) continue;
    throw mapping_error("bad-path", path->span,
                        fmt::format("standard input holds the mapping, so it cannot hold {} too", source.dataset.value))
        .with_hint("give one of them as a file");
  }
}

}  // namespace

std::string text_of(const Yaml& map, std::string_view key) {
  const Yaml* value = map.find(key);
  return value != nullptr && value->is_scalar() ? value->text.value : "";
}

bool reads_only_new(const Yaml& options) {
  const Yaml* option = options.find("only_new");
  return option != nullptr && !equal_ignoring_case(option->text.value, "false");
}

std::vector<std::string> partition_names(const Yaml& options) {
  std::vector<std::string> names;
  for (const Yaml& item : options.list("partition_by")) {
    if (!item.is_map()) names.push_back(item.text.value);
    for (const YamlEntry& entry : item.entries) names.push_back(entry.key.value);
  }
  return names;
}

MappingSyntax parse_mapping(const Mapping& mapping) {
  return parse_mapping(mapping, parse_yaml(mapping.name, mapping.text));
}

MappingSyntax parse_mapping(const Mapping& mapping, const Yaml& root) {
  check_version(root);
  root.allow_keys(kSections, "a mapping");
  check_dataset_names(mapping, root);

  const Yaml* named = section(root, "dialect");
  const auto dialect = named != nullptr
                           ? static_cast<Dialect>(named->as_choice(std::vector<std::string>{"treefold", "informatica"}))
                           : Dialect::treefold;
  MappingSyntax syntax{
      .language = {Params(section(root, "params"), mapping.params), section(root, "functions"), dialect}};
  syntax.policy = policy_of(root);
  std::random_device random;
  std::ranges::generate(syntax.seed, std::ref(random));
  const EndpointReader reader(mapping, syntax.language.params());
  for (const YamlEntry& entry : entries(root, "sources")) {
    add_or_keep_error(syntax.sources, entry.key, [&] { syntax.sources.push_back(reader.source(entry)); });
  }
  if (mapping.name == Mapping::kStandardInput) refuse_standard_input(syntax.sources);
  std::ranges::move(undeclared_sources(mapping, root), std::back_inserter(syntax.sources));
  const std::span<const YamlEntry> steps = entries(root, "steps");
  for (const YamlEntry& step : steps) syntax.steps.push_back(reader.step(step));
  if (const Yaml* state = section(root, "state")) syntax.state = reader.file(*state);
  if (!syntax.state) check_needs_no_state(syntax);
  for (const EndpointSyntax& source : syntax.sources) syntax.language.add_dataset(source.dataset.value);
  for (const YamlEntry& step : steps) syntax.language.add_dataset(step.key.value);

  std::map<std::string, std::string> added = mapping.targets;
  for (const YamlEntry& entry : entries(root, "targets")) {
    add_or_keep_error(syntax.targets, entry.key, [&] {
      // A path that is given from outside takes the place of all that the dataset has.
      const bool is_replaced = added.erase(entry.key.value) > 0;
      const std::span<const Yaml> places = entry.value.as_list();
      for (const Yaml& place : places | std::views::take(is_replaced ? 1 : places.size())) {
        syntax.targets.push_back(reader.target(entry.key, place));
      }
    });
  }
  for (const auto& [dataset, path] : added) {
    syntax.targets.push_back({.dataset = {.value = dataset}, .paths = {{.value = path}}});
  }
  return syntax;
}

}  // namespace treefold
