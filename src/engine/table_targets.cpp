#include "engine/table_targets.h"

#include "base/database_address.h"
#include "base/strings.h"
#include "formats/format_choice.h"
#include "formats/target_path.h"
#include "formats/xlsx/xlsx.h"
#include "steps/tables/names.h"
#include "steps/unnest/rebuild.h"
#include "values/xml/spelling.h"

namespace treefold {
namespace {

constexpr std::string_view kTable = "${table}";
constexpr std::string_view kNestMapping = "nest_mapping";

bool names_tables(const Text& text) { return text.value.find(kTable) != std::string::npos; }

void fill(Text& text, std::string_view table) {
  for (std::size_t at = 0; (at = text.value.find(kTable, at)) != std::string::npos; at += table.size()) {
    text.value.replace(at, kTable.size(), table);
  }
}

// `Step.output` is the table `output`. No name leads out of the target's folder.
std::string table_name(const Dataset& dataset, const Catalog& catalog) {
  const std::string name = dataset.name.substr(catalog.spelling(dataset.name) ? 0 : dataset.name.find('.') + 1);
  return name.starts_with('.') || name.find_first_of("/\\$") != std::string::npos ? file_safe(name) : name;
}

// A dot would name a schema.
Text database_table(const EndpointSyntax& target, const Dataset& dataset, const Catalog& catalog) {
  const Yaml* option = target.options.find("table");
  Text table = option != nullptr ? option->as_text() : Text{std::string(kTable), target.paths.front().span};
  const std::string name = table_name(dataset, catalog);
  fill(table, name.find_first_of(".\"") == std::string::npos ? name : file_safe(name));
  return table;
}

void set_option(Yaml& options, const std::string& key, Yaml value) {
  options.form = Yaml::Form::map;
  std::erase_if(options.entries, [&](const YamlEntry& option) { return option.key.value == key; });
  options.entries.push_back({{key}, std::move(value)});
}

// Rows that are added to an earlier day's must mean by each name and each key what those do.
void check_mode(const Yaml& mode, const TableLayout& layout, const LinkedTable& table) {
  const bool upserts = mode.text.value == "upsert";
  if (!upserts && mode.text.value != "append") return;
  if (upserts && !table.contested.empty()) {
    throw mapping_error("repeated-field", mode.span(),
                        fmt::format("two fields would be stored as {}, and which one is would change from day to day",
                                    excerpt(table.contested)))
        .with_hint("give `unnest` another `separator`, or rename one in a step before it");
  }
  if (layout.has_short_names) {
    throw mapping_error(
        "bad-option", mode.span(),
        fmt::format("a short name depends on the day's other tables, so it cannot go with `{}`", mode.text.value))
        .with_hint("leave out `names: short`");
  }
  if (table.tree_depth != 0 && (upserts || !table.uuid_seed)) {
    throw mapping_error("bad-option", mode.span(),
                        fmt::format("the rows of {} hang from two tables, so `{}` cannot follow their ids", table.name,
                                    mode.text.value))
        .with_hint("leave out `recursive`, or append with `keys: uuid`");
  }
}

std::vector<TableEndpoint> database_tables(const EndpointSyntax& model, Catalog& catalog) {
  const Yaml* table = model.options.find("table");
  const bool names_one = table != nullptr && !names_tables(table->as_text());
  const std::vector<Dataset> datasets =
      names_one ? std::vector{catalog.dataset(model.dataset)} : datasets_of(model.dataset, catalog);
  std::vector<TableEndpoint> targets(datasets.size(), {model});
  for (std::size_t i = 0; i < datasets.size(); ++i) {
    targets[i].dataset.value = datasets[i].name;
    set_option(targets[i].options, "table", yaml_scalar(database_table(model, datasets[i], catalog)));
    const auto& layout = datasets[i].layout;
    if (!layout || layout->tables.size() != datasets.size()) continue;
    const auto parent = layout->tables[i].parent;
    targets[i].linked = {parent ? database_table(model, datasets[*parent], catalog).value : "",
                         !layout->tables[i].uuid_seed, layout->tables[i].tree_depth != 0, layout->tables[i].mixtures};
    if (const Yaml* mode = model.options.find("mode")) check_mode(*mode, *layout, layout->tables[i]);
  }
  return targets;
}

bool has_sheets(const EndpointSyntax& target) {
  return (target.options.find("format") != nullptr || format_of_path(target.paths.front().value) != nullptr) &&
         format_of_target(target).has_sheets;
}

// Each output of a step is a sheet, unless `sheet` names just one.
std::vector<TableEndpoint> sheets(const EndpointSyntax& model, Catalog& catalog) {
  const Yaml* option = model.options.find("sheet");
  if (option != nullptr && !names_tables(option->as_text())) return {{model}};
  std::vector<TableEndpoint> targets;
  std::vector<std::string> names;
  for (const Dataset& dataset : datasets_of(model.dataset, catalog)) {
    TableEndpoint& one = targets.emplace_back(TableEndpoint{model});
    one.dataset.value = dataset.name;
    fill(one.paths.front(), table_name(dataset, catalog));
    Text sheet = option != nullptr ? option->as_text() : Text{std::string(kTable), model.paths.front().span};
    fill(sheet, table_name(dataset, catalog));
    sheet.value = names.emplace_back(nearest_sheet_name(sheet.value, names));
    set_option(one.options, "sheet", yaml_scalar(sheet));
  }
  return targets;
}

std::filesystem::path whole_path(const std::string& path) {
  return has_scheme(path) ? path : std::filesystem::absolute(path).lexically_normal().string();
}

// The tables must be read as they were written, and whole.
TableFiles reading_rules(const EndpointSyntax& target) {
  static const std::vector<std::string> kAlsoForReading{"format", "compression", "delimiter", "encoding"};
  static const std::vector<std::string> kHarmless{"create_parents", "pretty", "sheet", std::string(kNestMapping)};
  static const std::map<std::string_view, std::string> kDelimiters{{"csv", ","}, {"tsv", "tab"}, {"psv", "|"}};
  const Format& format = format_of_target(target);
  TableFiles files{.lose_types = format.has_sheets || (format.is_text && !format.name.ends_with("json")),
                   .has_header = format.has_sheets};
  for (const auto& [key, value] : target.options.entries) {
    if (std::ranges::count(kHarmless, key.value) != 0) continue;
    if (std::ranges::count(kAlsoForReading, key.value) == 0) {
      throw mapping_error(
          "bad-option", key.span,
          fmt::format("`{}` cannot go with `{}`, which must read the tables back", key.value, kNestMapping));
    }
    if (format.is_text || key.value == "format") files.options.emplace_back(key.value, value.as_text().value);
  }
  // Nothing is left to a guess.
  if (const auto usual = kDelimiters.find(format.name); usual != kDelimiters.end()) {
    if (target.options.find("delimiter") == nullptr) files.options.emplace_back("delimiter", usual->second);
    files.has_header = true;
  }
  return files;
}

// The address of a server may hold a password, and so is not written into a file.
TableFiles sqlite_tables(const EndpointSyntax& target, const std::string& mapping, Catalog& catalog,
                         const Context& context) {
  const Text& address = target.paths.front();
  if (!address.value.starts_with(kSqlitePrefix)) {
    throw mapping_error("bad-option", address.span, fmt::format("`{}` needs files or SQLite", kNestMapping));
  }
  if (const Yaml* mode = target.options.find("mode"); mode != nullptr && mode->text.value == "upsert") {
    throw mapping_error("bad-option", mode->span(),
                        fmt::format("`{}` knows only this run's columns, so it cannot go with `upsert`", kNestMapping))
        .with_hint("leave it out");
  }
  const auto filled = [&](std::string_view text) { return TargetPath(text, context.run_start, false).of_part(0); };
  const std::filesystem::path file = whole_path(filled(address.value.substr(kSqlitePrefix.size())));
  TableFiles files{.database = std::string(kSqlitePrefix) +
                               file.lexically_proximate(whole_path(mapping).parent_path()).string()};
  for (const Dataset& dataset : datasets_of(target.dataset, catalog)) {
    files.paths.push_back(filled(database_table(target, dataset, catalog).value));
  }
  return files;
}

}  // namespace

std::vector<Dataset> datasets_of(const Text& name, Catalog& catalog) {
  if (const auto step = catalog.spelling(name.value)) return catalog.outputs(*step, name.span);
  return {catalog.dataset(name)};
}

const Format& format_of_target(const EndpointSyntax& target) {
  return choose_format(target.options, target.paths.front().value, target.paths.front().span, "ndjson");
}

std::vector<TableEndpoint> one_for_each_table(const EndpointSyntax& target, Catalog& catalog) {
  EndpointSyntax model = target;
  std::erase_if(model.options.entries, [](const YamlEntry& option) { return option.key.value == kNestMapping; });
  if (is_database_address(model.paths.front().value)) return database_tables(model, catalog);
  if (has_sheets(model)) return sheets(model, catalog);
  if (!names_tables(model.paths.front())) return {{model}};
  std::vector<TableEndpoint> targets;
  for (const Dataset& dataset : datasets_of(target.dataset, catalog)) {
    TableEndpoint& one = targets.emplace_back(TableEndpoint{model});
    one.dataset.value = dataset.name;
    fill(one.paths.front(), table_name(dataset, catalog));
  }
  return targets;
}

std::optional<TextFile> nest_mapping_of(const EndpointSyntax& target, std::span<const BoundTarget> tables,
                                        Catalog& catalog, const Context& context) {
  const Yaml* option = target.options.find(kNestMapping);
  if (option == nullptr) return std::nullopt;
  const std::shared_ptr<const TableLayout> layout = catalog.dataset({.value = tables.front().dataset}).layout;
  if (!layout || layout->tables.size() != tables.size() || tables.front().target->is_stream()) {
    throw mapping_error("bad-option", option->span(),
                        fmt::format("`{}` needs a file for each table of an `unnest` step", kNestMapping))
        .with_hint("name the step, and put ${table} in the path");
  }
  const std::string path = TargetPath(option->as_text().value, context.run_start, false).of_part(0);
  constexpr std::size_t kDeepestWayBack = 100;  // as for tables by depth
  if (std::ranges::any_of(layout->tables,
                          [](const LinkedTable& table) { return table.tree_depth > kDeepestWayBack; })) {
    throw mapping_error(
        "too-deep", option->span(),
        fmt::format("a tree has over {} levels, which is too deep for a mapping that leads back", kDeepestWayBack))
        .with_hint(fmt::format("leave out `{}` (see --emit-mapping); `hierarchy` with `mode: nested` nests any depth",
                               kNestMapping));
  }
  if (layout->has_families && layout->records->document) {
    catalog.warn(warning("changed-xml", option->span(), "with `by`, the way back gives JSON, and not the XML as it was",
                         "to get it back, leave out `by`"));
  } else if (const auto& document = layout->records->document; document && !document->caveat.empty()) {
    catalog.warn(warning("changed-xml", option->span(),
                         "the way back will not give the XML as it was: " + document->caveat,
                         "read it with `lossless: true`, and a source for each kind of document"));
  }
  if (is_database_address(target.paths.front().value)) {
    return TextFile{path, rebuilding_mapping(*layout, sqlite_tables(target, path, catalog, context))};
  }
  TableFiles files = reading_rules(target);
  for (const BoundTarget& table : tables) {
    const std::filesystem::path file = whole_path(table.target->files().front());
    const std::filesystem::path relative = file.lexically_relative(whole_path(path).parent_path());
    files.paths.push_back(relative.empty() ? file : relative);
    if (const Yaml* sheet = table.spec.options.find("sheet")) files.sheets.push_back(sheet->as_text().value);
  }
  return TextFile{path, rebuilding_mapping(*layout, files)};
}

}  // namespace treefold
