// The `unnest` step: a stage for each table, all of which take the batches of one scan.
#include "base/strings.h"
#include "steps/batchwise.h"
#include "steps/kinds.h"
#include "steps/tables/names.h"
#include "steps/unnest/families.h"
#include "steps/unnest/gaps.h"
#include "steps/unnest/operator.h"
#include "steps/unnest/trees.h"

namespace treefold {
namespace {

const std::vector<std::string> kKeyKinds{"number", "uuid"};
const std::vector<std::string> kNameKinds{"long", "short"};

// What is done to the records before a first table and those below it are made of them.
struct Preparation {
  std::optional<Family> family;
  std::optional<TreeFolding> trees;

  [[nodiscard]] Batch apply(const Batch& batch) const {
    Batch own = family ? family->of(batch) : batch;
    if (trees) own.records = trees->apply(std::move(own.records));
    return own;
  }
};

std::string table_separator(const Yaml& options) {
  std::string separator = separator_of(options);
  if (separator.find_first_of("/\\$*?[") == std::string::npos) return separator;
  throw mapping_error("bad-option", options.find("separator")->span(),
                      "`separator` goes into the names of files, so it cannot hold any of / \\ $ * ? [");
}

// Gives each root the paths of the option that its records have. What lies below a value that the data says nothing
// about has no route.
void find_routes(const Yaml& options, std::string_view key, const std::string& input, std::span<LayoutRoot> roots,
                 std::vector<Route> LayoutRoot::* routes, ErrorList& errors) {
  for (const Yaml& item : options.list(key)) {
    std::vector<Error> misses;
    for (LayoutRoot& root : roots) {
      try {
        FoundPath found = find_path({input, root.records}, item.as_text());
        if (key == "carry" && found.beyond.empty() && type_at(*root.records, found.route).is_list()) {
          errors.add(mapping_error(
                         "bad-option", item.span(),
                         fmt::format("{} has many values for a row, so it cannot be carried", excerpt(item.text.value)))
                         .with_hint("name a plain value or an object"));
        }
        (root.*routes).push_back(found.beyond.empty() ? std::move(found.route) : extended(std::move(found.route), 0));
      } catch (const Error& error) {
        misses.push_back(error);
        (root.*routes).push_back({root.records->fields.size()});  // which is no field's
      }
    }
    if (misses.size() == roots.size()) errors.add(misses.front());
  }
}

void find_names(const Yaml& names, const std::string& input, std::span<LayoutRoot> roots, ErrorList& errors) {
  for (const auto& [path, name] : names.as_map()) {
    std::vector<Error> misses;
    for (LayoutRoot& root : roots) {
      try {
        const FoundPath found = find_path({input, root.records}, path);
        if (!found.beyond.empty()) continue;
        if (type_at(*root.records, found.route).kind == Kind::structure) {
          throw mapping_error("bad-option", path.span,
                              fmt::format("{} is an object, and so no column or table", excerpt(path.value)))
              .with_hint("name its members one by one");
        }
        root.names[found.route] = name.as_text().value;
      } catch (const Error& error) {
        misses.push_back(error);
      }
    }
    if (misses.size() == roots.size()) errors.add(misses.front());
  }
}

LayoutRules rules_of(const Yaml& options) {
  LayoutRules rules{.separator = table_separator(options)};
  if (const Yaml* keys = options.find("keys")) rules.has_uuids = kKeyKinds[keys->as_choice(kKeyKinds)] == "uuid";
  if (const Yaml* names = options.find("names"))
    rules.has_short_names = kNameKinds[names->as_choice(kNameKinds)] == "short";
  if (const Yaml* depth = options.find("max_depth")) {
    rules.max_depth = depth->as_count();
    if (options.flag("recursive"))
      throw mapping_error("bad-option", depth->span(),
                          "`recursive` puts all depths into one table, so it cannot go with `max_depth`")
          .with_hint("leave out one of the two");
  }
  return rules;
}

std::vector<LayoutRoot> roots_of(const Yaml& options, const Dataset& input, std::span<Preparation> preparations) {
  const Yaml* name = options.find("name");
  std::vector<LayoutRoot> roots;
  for (auto& [family, trees] : preparations) {
    LayoutRoot& root =
        roots.emplace_back(name != nullptr ? name->as_text().value : input.name, family ? family->type : input.type);
    if (family && !family->value.empty()) root.name = family->value;
    if (!options.flag("recursive")) continue;
    const TreeFolding& folding = trees.emplace(root.records);
    root.records = folding.type();
    root.tree_depth = folding.depth();
  }
  ErrorList errors;
  find_routes(options, "include", input.name, roots, &LayoutRoot::include, errors);
  find_routes(options, "exclude", input.name, roots, &LayoutRoot::exclude, errors);
  find_routes(options, "carry", input.name, roots, &LayoutRoot::carry, errors);
  if (const Yaml* names = options.find("rename")) find_names(*names, input.name, roots, errors);
  errors.raise();
  return roots;
}

// Gives the dataset of the prepared records.
std::string add_preparation(const Preparation& preparation, const LinkedTable& first, const std::string& step,
                            const Dataset& input, Catalog& catalog) {
  if (!preparation.family && !preparation.trees) return input.name;
  std::string output = fmt::format("{} (records of {})", step, first.name);
  catalog.add_inner_node(
      make_batchwise_node(output, first.records, input.name,
                          {preparation.family ? "take the records of one kind" : "list the nodes of each tree",
                           [preparation](const Batch& batch, Context& /*context*/) { return preparation.apply(batch); },
                           preparation.family.has_value()}));
  return output;
}

void bind_unnest(const YamlEntry& step, Catalog& catalog) {
  const std::string& name = step.key.value;
  const Dataset input = catalog.dataset(step.value.find("unnest")->as_text());
  const LayoutRules rules = rules_of(step.value);
  const Yaml* by = step.value.find("by");
  std::vector<Preparation> preparations(by == nullptr ? 1 : 0);
  for (Family& family : by != nullptr ? find_families(name, input, by->as_text(), catalog) : std::vector<Family>())
    preparations.push_back({std::move(family)});
  const auto layout = std::make_shared<TableLayout>(
      input.type, lay_out_tables(roots_of(step.value, input, preparations), rules, step.key.span, catalog),
      by != nullptr, rules.has_short_names);
  foresee_gaps(
      *layout, input,
      [&](std::size_t root, const Column& records) {
        return preparations[root].apply({records, missing_column(plain_type(Kind::integer), records.size)}).records;
      },
      catalog);
  std::string records;
  for (std::size_t i = 0, roots = 0; i < layout->tables.size(); ++i) {
    const LinkedTable& table = layout->tables[i];
    if (!table.parent) records = add_preparation(preparations[roots++], table, name, input, catalog);
    catalog.add_output({name + "." + table.name,
                        struct_type(table.columns),
                        {records},
                        LogicalExtension{make_unnest_operator(layout, i)}},
                       layout);
  }
}

}  // namespace

StepKind unnest_step() {
  using enum OptionSpec::Type;
  OptionSpecs options = {
      required({"unnest", rows, "The dataset that it reads."}),
      {"name", text, "Of the root table.", "the dataset's", {"--name NAME"}},
      {"by", text, "Each value at this path gets tables of its own.", "", {"--by PATH"}},
      {"recursive", flag, "An array that holds itself is one table.", "false", {"--recursive"}},
      {"names",
       choice,
       "A short one is the shortest ending that no other table has.",
       "long",
       {"--names KIND"},
       kNameKinds},
      {"separator", text, "Between the parts of a name.", "__", {"--separator TEXT"}},
      {"keys", choice, "What the row ids are; a uuid is unique across runs.", "number", {"--keys KIND"}, kKeyKinds},
      {"carry", texts, "Paths that are copied into every table below.", "", {"--carry PATH,..."}},
      {"max_depth", integer, "Deeper values stay JSON.", "", {"--max-depth N"}},
      {"include", texts, "Paths to keep.", "", {"--include PATH,..."}},
      {"exclude", texts, "Paths to leave out.", "", {"--exclude PATH,..."}},
      {"rename", named_texts, "A name for the column or the table of a path.", "", {"--rename PATH=NAME,..."}},
  };
  return {{"unnest", "Unnest", "Documents to linked tables.", std::move(options)}, bind_unnest};
}

}  // namespace treefold
