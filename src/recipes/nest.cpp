// The mapping of `treefold nest`: an `array` node for each table, inside that of the table that it belongs to.
#include "base/errors.h"
#include "base/strings.h"
#include "recipes/links.h"
#include "recipes/mapping_text.h"
#include "steps/tables/names.h"
#include "values/type_text.h"

namespace treefold {
namespace {

std::string reference(std::string_view name) { return spell_yaml(spell_name(name)); }

// An entry `orders.zip` of `types` is for the table `orders` alone.
std::vector<Input> with_own_types(std::vector<Input> tables, const std::vector<std::string>& names) {
  for (std::size_t i = 0; i < tables.size(); ++i) {
    const auto option = std::ranges::find(tables[i].options, "types", &Option::key);
    auto* types = option == tables[i].options.end() ? nullptr : std::get_if<Option::Pairs>(&option->value);
    if (types == nullptr) continue;
    for (const auto& [path, type] : std::exchange(*types, {})) {
      const auto owner =
          std::ranges::find_if(names, [&](const std::string& name) { return path.starts_with(name + "."); });
      if (owner == names.end()) types->emplace_back(path, type);
      if (owner != names.end() && *owner == names[i]) types->emplace_back(path.substr(owner->size() + 1), type);
    }
    if (types->empty()) tables[i].options.erase(option);
  }
  return tables;
}

class NestWriter {
 public:
  explicit NestWriter(const std::vector<LinkedSample>& tables) : tables_(&tables), choices_(tables.size()) {}

  std::string fields_text(std::size_t index, const std::string& indent) {
    const LinkedSample& table = (*tables_)[index];
    Namer names;
    std::vector<std::string> left_out;
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
      const std::string& name = table.columns[i].field.name;
      if (std::ranges::count(table.link.keys, i, &TableLink::Key::own) != 0) {
        left_out.push_back(spell_yaml(name));
      } else {
        names.claim(name);
      }
    }
    std::string text = left_out.empty() ? "" : fmt::format("{}except: [{}]\n", indent, join(left_out, ", "));
    text += fmt::format("{0}fields:\n{0}  - \"*\"\n", indent);
    for (std::size_t child = index + 1; child < tables_->size(); ++child) {
      if ((*tables_)[child].link.parent == index)
        text += array_text(child, names.claim((*tables_)[child].name), indent + "  ");
    }
    return text;
  }

  std::vector<std::string> choices() && { return {choices_.begin() + 1, choices_.end()}; }

 private:
  std::string array_text(std::size_t index, const std::string& name, const std::string& indent) {
    const LinkedSample& table = (*tables_)[index];
    const LinkedSample& parent = (*tables_)[table.link.parent];
    choices_[index] = fmt::format("{} ({})", spell_link(*tables_, index, table.link), table.link.reason);
    if (name != table.name) {
      choices_[index] += fmt::format("; {} has a column {} already, so the array is {}", parent.name, table.name, name);
    }
    std::vector<std::string> pairs;
    pairs.reserve(table.link.keys.size());
    for (const auto& [own, parents] : table.link.keys) {
      pairs.push_back(fmt::format("{}: {}", reference(table.columns[own].field.name),
                                  reference(parent.columns[parents].field.name)));
    }
    const std::string inner = indent + "    ";
    return fmt::format("{0}- {2}:\n{1}array: {3}\n{1}link: {{{4}}}  # {5}\n{6}", indent, inner, spell_yaml(name),
                       reference(table.name), join(pairs, ", "), table.link.reason, fields_text(index, inner));
  }

  const std::vector<LinkedSample>* tables_;
  std::vector<std::string> choices_;
};

}  // namespace

Nesting nest_mapping(const std::vector<Input>& tables, const std::vector<std::string>& links, const Output& output,
                     const Settings& settings) {
  if (tables.size() < 2) {
    throw mapping_error("usage", {}, "nesting takes a parent table and at least one child")
        .with_hint("name the files, each parent before its children");
  }
  Namer datasets;
  std::vector<std::string> names;
  names.reserve(tables.size());
  for (const Input& input : tables) names.push_back(datasets.claim(stem_of(input)));
  const std::vector<Input> inputs = with_own_types(tables, names);
  std::vector<LinkedSample> samples;
  std::string sources;
  for (TableSample& columns : sample_tables(inputs, settings)) {
    sources += source_text(names[samples.size()], inputs[samples.size()]);
    samples.push_back({names[samples.size()], std::move(columns)});
  }
  link_tables(samples, links);
  NestWriter writer(samples);
  const std::string step = datasets.claim("Nested");
  std::string text =
      fmt::format("treefold: 1\nsources:\n{}steps:\n  {}:\n    from: {}\n{}targets:\n{}", sources, step,
                  reference(samples.front().name), writer.fields_text(0, "    "), target_text(step, output));
  return {{.text = std::move(text)}, std::move(writer).choices()};
}

}  // namespace treefold
