#include "recipes/edits/bindings.h"

#include "base/strings.h"
#include "engine/mapping_targets.h"
#include "recipes/edits/recorder.h"
#include "steps/node/paths.h"
#include "steps/unnest/layout.h"
#include "values/type_text.h"

namespace treefold::edits {
namespace {

bool is_blank(const Yaml& yaml) { return yaml.items.empty() && !yaml.is_map() && trim(yaml.text.value).empty(); }

void fill_blanks_of_node(Yaml& node) {
  const auto fill = [](Yaml& value) {
    if (is_blank(value)) value = yaml_scalar({"NULL", value.span()});
  };
  erase_from(node, "join", [](const Yaml& join) { return !join.entries.empty() && is_blank(join.entries[0].value); });
  for (Yaml& join : list_of(node, "join")) {
    if (join.entries.size() == 1 && join.find("cross") == nullptr) set_option(join, "condition", new_scalar("TRUE"));
  }
  for (const char* key : {"where", "having", "qualify", "order_by"}) erase_from(node, key, is_blank);
  for (const char* key : {"value", "key"}) std::ranges::for_each(list_of(node, key), fill);
  for (const Item& item : items_of(node)) {
    const YamlEntry* kind = node_kind_of(*item.value);
    if (kind != nullptr && is_blank(kind->value)) *item.value = {};
    if (item.key != nullptr) fill(*item.value);
  }
}

// A schema takes long to read, and has no say in what a name means.
Yaml ready_to_bind(Yaml root) {
  // Nor has the state file, but a mapping that lacks one which it needs is refused whole.
  if (root.is_map()) set_option(root, "state", new_scalar("state.json"));
  for (Yaml& steps : list_of(root, "steps")) {
    for (YamlEntry& step : steps.entries) {
      if (step.value.find("from") == nullptr) continue;
      each_node(step.value, {}, [](Yaml& node, const MappingPath& /*path*/) { fill_blanks_of_node(node); });
    }
  }
  for (Yaml& targets : list_of(root, "targets")) {
    for (const YamlEntry& target : targets.entries) {
      for (Yaml& place : list_of(targets, target.key.value)) erase_option(place, "schema");
    }
  }
  return root;
}

FieldAddress address_in(const std::string& dataset, const Type& records, const Route& route) {
  FieldAddress address{dataset};
  const Type* type = &records;
  for (const std::size_t child : route) {
    if (!type->is_list()) address.push_back(type->fields[child].name);
    type = child_type(*type, child).get();
  }
  return address;
}

class TreeBinder {
 public:
  TreeBinder(const Mapping& mapping, const Yaml& root, DraftMemory& memory)
      : bindings_{.root = root},
        recorder_(std::make_unique<Recorder>(bindings_)),
        draft_(mapping, parse_mapping(mapping, ready_to_bind(root)), memory),
        context_(memory.context.get()) {}

  Bindings bind() && {
    for (const EndpointSyntax& source : draft_.syntax().sources) add_datasets(source.dataset);
    for (const YamlEntry& step : draft_.syntax().steps) add_datasets(step.key);
    for (Yaml& steps : list_of(bindings_.root, "steps")) {
      for (YamlEntry& step : steps.entries) add_step(step);
    }
    recorder_.reset();  // a target sorts its rows in a node that has its step's name
    for (const EndpointSyntax& target : draft_.syntax().targets) add_target(target);
    for (const Diagnostic& warning : draft_.catalog().warnings()) add_finding(warning, {});
    return std::move(bindings_);
  }

 private:
  void add_finding(const Diagnostic& diagnostic, const Span& owner) {
    bindings_.findings.push_back({diagnostic, diagnostic.span ? serial_of(diagnostic.span) : serial_of(owner)});
  }

  template <class Work>
  bool attempt(const Span& owner, const Work& work) {
    try {
      work();
      return true;
    } catch (const Error& error) {
      if (error.fault() == Fault::interrupted) throw;
      for (const Diagnostic& diagnostic : error.diagnostics()) add_finding(diagnostic, owner);
      return false;
    }
  }

  void add_datasets(const Text& owner) {
    const bool is_bound = attempt(owner.span, [&] {
      for (const Dataset& dataset : draft_.catalog().outputs(owner.value, owner.span))
        bindings_.datasets[dataset.name] = {owner.value, dataset.type};
    });
    if (!is_bound) bindings_.failed.insert(owner.value);
  }

  // The dataset or the step that a plain name stands for, as far as that is known.
  std::optional<Wiring::Read> read_of(const std::string& name) {
    std::optional<std::string> owner = draft_.catalog().spelling(name);
    if (!owner) owner = draft_.catalog().spelling(name.substr(0, name.find('.')));
    if (!owner) return std::nullopt;
    for (const auto& [other, dataset] : bindings_.datasets) {
      if (dataset.owner == *owner && equal_ignoring_case(other, name)) return Wiring::Read{{}, other, *owner};
    }
    return Wiring::Read{{}, *owner, *owner};
  }

  void add_read(const MappingPath& path, const std::string& name) {
    std::optional<Wiring::Read> read = read_of(name);
    const auto is_it = [&](const Wiring::Read& other) { return other.path == path && other.dataset == read->dataset; };
    if (!read || (path[0] == "steps" && read->owner == path[1]) || std::ranges::any_of(bindings_.reads, is_it)) return;
    read->path = path;
    bindings_.reads.push_back(std::move(*read));
  }

  void add_name(const MappingPath& path, const Text& name) {
    add_read(path, name.value);
    const std::optional<Wiring::Read> read = read_of(name.value);
    const Serial serial = serial_of(name.span);
    if (read && equal_ignoring_case(read->dataset, name.value))
      bindings_.references.emplace(serial,
                                   Reference{Reference::Kind::name, {read->dataset}, serial, 0, name.value.size()});
  }

  void add_step(YamlEntry& step) {
    const MappingPath path{"steps", step.key.value};
    const YamlEntry* kind = step_kind_of(step.value);
    if (kind != nullptr && (kind->key.value == "flatten" || kind->key.value == "unnest")) {
      add_name(path, kind->value.text);
      if (!bindings_.failed.contains(step.key.value)) add_cells(step.key, draft_.catalog().dataset(kind->value.text));
      return;
    }
    for (const Yaml* input : inputs_of(step.value)) {
      const auto told = bindings_.references.find(serial_of(input->span()));
      if (told == bindings_.references.end()) {
        add_unbound_input(path, input->text);
      } else if (told->second.kind == Reference::Kind::source) {
        add_read(path, told->second.address.front());
      }
    }
  }

  // The binder did not get so far, but the line is still to be drawn.
  void add_unbound_input(const MappingPath& path, const Text& input) {
    try {
      const Syntax source = parse_source(input);
      const Path names(source);
      const std::string output = names.steps.empty() ? "" : "." + names.steps.front()->name;
      if (names.root->form == Syntax::Form::name) add_read(path, names.root->name + output);
    } catch (const Error&) {
      return;  // which is among the findings
    }
  }

  void add_cells(const Text& step, const Dataset& input) {
    const std::vector<Dataset>& outputs = draft_.catalog().outputs(step.value, step.span);
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      BoundDataset& bound = bindings_.datasets[outputs[i].name];
      bound.has_routes = true;
      bound.rows = {input.name};
      for (const auto& [name, column] : recorder_->flat_columns[step.value]) {
        if (!column.route.empty()) bound.cells[name] = address_in(input.name, *input.type, column.route);
        bound.items[name] = column.item;
      }
      if (!outputs[i].layout) continue;
      const LinkedTable& table = outputs[i].layout->tables[i];
      bound.rows = address_in(input.name, *table.records, table.list);
      for (const auto& [column, route] : table.cells)
        bound.cells[table.columns[column].name] = address_in(input.name, *table.records, route);
    }
  }

  void add_target(const EndpointSyntax& target) {
    add_name({"targets", target.dataset.value}, target.dataset);
    attempt(target.dataset.span, [&] { add_targets(target, draft_.catalog(), *context_, job_); });
  }

  Bindings bindings_;
  std::unique_ptr<Recorder> recorder_;  // before the draft, which binds the steps as it is made
  Draft draft_;
  Context* context_;
  BoundJob job_;
};

}  // namespace

const BoundNode* Bindings::node_with(Serial key) const {
  const auto found = std::ranges::find(nodes, key, [](const auto& entry) { return entry.second.key; });
  return found == nodes.end() ? nullptr : &found->second;
}

TypePtr Bindings::type_at(const FieldAddress& address) const {
  const auto dataset = address.empty() ? datasets.end() : datasets.find(address.front());
  TypePtr type = dataset == datasets.end() ? nullptr : dataset->second.type;
  for (std::size_t i = 1; type && i < address.size(); ++i) type = member_of(*type, address[i]).type;
  return type;
}

std::set<std::string> Bindings::readers_of(const std::string& owner) const {
  std::set<std::string> readers{owner};
  for (std::size_t known = 0; known < readers.size();) {
    known = readers.size();
    for (const Wiring::Read& read : reads) {
      if (read.path[0] == "steps" && readers.contains(read.owner)) readers.insert(read.path[1]);
    }
  }
  return readers;
}

Bindings bind_tree(const Mapping& mapping, const Yaml& root, DraftMemory& memory) {
  return TreeBinder(mapping, root, memory).bind();
}

Field member_of(const Type& type, std::string_view name) {
  if (type.is_list()) return member_of(*type.element, name);
  if (const std::optional<std::size_t> field = type.find_field(name)) return type.fields[*field];
  const std::vector<std::string> allowed = type.allowed ? type.allowed->names() : std::vector<std::string>();
  const std::optional<std::size_t> index = find_name(allowed, name);
  return index ? Field{allowed[*index], type.allowed->type_of(*index)} : Field();
}

std::vector<Yaml*> inputs_of(Yaml& step) {
  std::vector<Yaml*> inputs;
  const YamlEntry* kind = step_kind_of(step);
  if (kind == nullptr) return inputs;
  if (kind->key.value != "from") {
    for (Yaml& input : list_of(step, kind->key.value)) inputs.push_back(&input);
    for (Yaml& facts : list_of(step, "facts")) std::ranges::copy(sources_of(facts), std::back_inserter(inputs));
  }
  each_node(step, {}, [&](Yaml& node, const MappingPath& /*path*/) {
    std::ranges::copy(sources_of(node), std::back_inserter(inputs));
  });
  return inputs;
}

std::string spell_words(std::span<const std::string> words) {
  Words spelt;
  for (const std::string& word : words) spelt.push_back(spell_name(word));
  return join(spelt, ".");
}

std::string dataset_word(const Bindings& bindings, const std::string& dataset) {
  const auto found = bindings.datasets.find(dataset);
  const bool is_part = found != bindings.datasets.end() && found->second.owner != dataset;
  return is_part ? dataset.substr(found->second.owner.size() + 1) : dataset;
}

std::string spell_source(const Bindings& bindings, const FieldAddress& address) {
  Words words = address;
  words.front() = dataset_word(bindings, address.front());
  if (words.front() != address.front()) words.insert(words.begin(), bindings.datasets.at(address.front()).owner);
  return spell_words(words);
}

}  // namespace treefold::edits
