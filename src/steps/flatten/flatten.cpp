// The `flatten` step: a column for each plain value on the picked paths, and the arrays on the way to them.
#include "base/strings.h"
#include "steps/flatten/operator.h"
#include "steps/kinds.h"
#include "steps/observer.h"
#include "steps/tables/names.h"
#include "steps/unfold_rules.h"

namespace treefold {
namespace {

class FlatColumns {
 public:
  FlatColumns(const YamlEntry& step, Dataset input, Catalog& catalog)
      : step_(&step),
        input_(std::move(input)),
        renamings_(step.key.span, catalog),
        separator_(separator_of(step.value)) {
    if (const Yaml* rows = step.value.find("rows")) rows_ = find_path(input_, rows->as_text()).route;
  }

  void add_all() {
    for (std::size_t i = 0; i < input_.type->fields.size(); ++i) add_below(descend({input_.type}, i));
  }

  void add_path(const Text& path, const Text* name) {
    const FoundPath found = find_path(input_, path);
    item_ = path.span;
    Place place{input_.type};
    for (const std::size_t child : found.route) {
      if (stays_whole(place)) {
        throw mapping_error("bad-option", path.span,
                            fmt::format("{} lies in the array {}, which is not on the way to `rows`",
                                        excerpt(path.value), join(place.words, ".")))
            .with_hint("name that array itself, which gives its JSON text, or leave `rows` out");
      }
      place = descend(place, child);
    }
    place.words.insert(place.words.end(), found.beyond.begin(), found.beyond.end());
    if (name != nullptr) place.words = {name->value};
    if (found.beyond.empty()) {
      add_below(place);
    } else {
      add_column(place.words, plain_type(Kind::null), {});
    }
  }

  Flattening finish(const UnfoldRules& rules) && {
    // There is a row for each element even if no column lies in it.
    Place place{input_.type};
    for (const std::size_t child : rows_.value_or(Route())) place = descend(place, child);
    if (place.type->is_list()) descend(place, 0);
    return {input_.type,    struct_type(std::move(fields_)), std::move(arrays_), std::move(values_), rules,
            step_->key.span};
  }

 private:
  struct Place {
    TypePtr type;
    Route route;
    std::vector<std::string> words;  // of its columns' names
    std::size_t level = 0;
  };

  Place descend(const Place& from, std::size_t child) {
    Place place{child_type(*from.type, child), extended(from.route, child), from.words, from.level};
    if (from.type->is_list()) {
      const auto [level, is_new] = levels_.emplace(from.route, arrays_.size() + 1);
      if (is_new) arrays_.push_back({from.route, from.level, from.words.empty() ? "value" : join(from.words, ".")});
      place.level = level->second;
    } else if (const Field& field = from.type->fields[child]; !field.inlined || field.type->kind != Kind::map) {
      place.words.push_back(field.name);
    }
    return place;
  }

  [[nodiscard]] bool stays_whole(const Place& place) const {
    return rows_ && place.type->is_list() && !begins_with(*rows_, place.route);
  }

  void add_below(const Place& place) {
    if (stays_whole(place)) return add_column(place.words, plain_type(Kind::string), {place.route, place.level, true});
    const std::size_t children = place.type->is_list() ? 1 : place.type->fields.size();
    if (children == 0) add_column(place.words, place.type, {place.route, place.level});
    for (std::size_t child = 0; child < children; ++child) add_below(descend(place, child));
  }

  void add_column(const std::vector<std::string>& words, TypePtr type, Flattening::Value value) {
    const std::string wanted = words.empty() ? "value" : join(words, separator_);
    fields_.push_back({namer_.claim(wanted), std::move(type)});
    if (BindObserver* observer = BindObserver::current())
      observer->flat_column(step_->key.value, fields_.back().name, item_, value.route.value_or(Route()));
    values_.push_back(std::move(value));
    check_column_count(fields_.size(), step_->key.value, step_->key.span);
    renamings_.note("column", wanted, fields_.back().name);
  }

  const YamlEntry* step_;
  Dataset input_;
  Renamings renamings_;
  std::string separator_;
  std::optional<Route> rows_;
  Span item_;  // of `fields`, whose columns are being added
  Namer namer_;
  std::map<Route, std::size_t> levels_;
  std::vector<Flattening::Array> arrays_;
  std::vector<Flattening::Value> values_;
  std::vector<Field> fields_;
};

void warn_of_crossing(const Flattening& flattening, Catalog& catalog) {
  std::map<std::size_t, std::string> first_at_level;
  for (const Flattening::Array& array : flattening.arrays) {
    const auto [first, is_new] = first_at_level.emplace(array.parent, array.path);
    if (is_new) continue;
    constexpr std::size_t kMostNamed = 8;
    std::vector<std::string> paths;
    for (const Flattening::Array& one : flattening.arrays) {
      if (paths.size() < kMostNamed && std::ranges::count(paths, one.path) == 0) paths.push_back(one.path);
    }
    catalog.warn(warning("crossed-arrays", flattening.span,
                         fmt::format("the arrays {} and {} lie side by side, so every element of one meets every "
                                     "element of the other",
                                     excerpt(first->second), excerpt(array.path)),
                         fmt::format("for a row for each element of one array, set `rows` to one of {}; or set "
                                     "`siblings` to cross, zip or stack",
                                     join(paths, ", "))));
    return;
  }
}

void bind_flatten(const YamlEntry& step, Catalog& catalog) {
  const Yaml& options = step.value;
  const UnfoldRules rules = unfold_rules(options);
  const Dataset input = catalog.dataset(options.find("flatten")->as_text());

  FlatColumns columns(step, input, catalog);
  if (options.list("fields").empty()) columns.add_all();
  ErrorList errors;
  for (const Yaml& item : options.list("fields")) {
    if (!item.is_map()) errors.attempt([&] { columns.add_path(item.as_text(), nullptr); });
    for (const YamlEntry& entry : item.entries) {
      errors.attempt([&] { columns.add_path(entry.value.as_text(), &entry.key); });
    }
  }
  errors.raise();

  Flattening flattening = std::move(columns).finish(rules);
  if (options.find("siblings") == nullptr) warn_of_crossing(flattening, catalog);
  const TypePtr type = flattening.output;
  catalog.add_output(
      {step.key.value, type, {input.name}, LogicalExtension{make_flatten_operator(std::move(flattening))}});
}

}  // namespace

StepKind flatten_step() {
  using enum OptionSpec::Type;
  OptionSpecs options = {
      required({"flatten", rows, "The dataset that it reads."}),
      {"fields", columns, "Paths to keep, each of which may have a new name.", "all", {"--fields PATH,..."}},
      {"rows", text, "The array whose elements give the rows; others stay JSON text.", "all arrays", {"--rows PATH"}},
      {"keep_empty",
       flag,
       "An empty or null array leaves one row, with nulls.",
       "true",
       {"--no-keep-empty: give no row for an empty array"}},
      {"siblings",
       choice,
       "How arrays side by side are combined.",
       "cross",
       {"--siblings MODE"},
       {"cross", "zip", "stack"}},
      {"separator", text, "Between the parts of a name.", "__", {"--separator TEXT"}},
  };
  return {{"flatten", "Flatten", "Documents to one table.", std::move(options)}, bind_flatten, {}, kCanReject};
}

}  // namespace treefold
