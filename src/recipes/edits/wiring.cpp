// The lines that the page draws, from what the binder has told.
#include <ranges>

#include "base/memory.h"
#include "recipes/edits/meaning.h"

namespace treefold::edits {
namespace {

class WireMaker {
 public:
  explicit WireMaker(Bindings bindings) : bindings_(std::move(bindings)), wiring_{.reads = bindings_.reads} {}

  Wiring make() && {
    for (Yaml& steps : list_of(bindings_.root, "steps")) {
      for (YamlEntry& step : steps.entries) {
        const MappingPath path{"steps", step.key.value};
        step.value.find("from") != nullptr ? add_node(step.value, path, step.key) : add_step(path);
      }
    }
    return std::move(wiring_);
  }

 private:
  void add_sources(const BoundNode& node, const MappingPath& path, bool has_lines) {
    Wiring::Wire wire{path};
    for (const Standing& standing : node.standings) {
      wiring_.sources.push_back({path, standing.levels.back(), standing.alias});
      wire.from.push_back(standing.levels.back());
    }
    if (has_lines) wiring_.wires.push_back(std::move(wire));
  }

  void add_columns_in(Yaml& value, const MappingPath& path) {
    Wiring::Wire wire{path};
    for (const Serial serial : scalars_in(value) | std::views::keys) {
      for (auto [at, end] = bindings_.references.equal_range(serial); at != end; ++at) {
        const Reference& reference = at->second;
        if (reference.kind == Reference::Kind::column && std::ranges::count(wire.from, reference.address) == 0)
          wire.from.push_back(reference.address);
      }
    }
    wiring_.wires.push_back(std::move(wire));
  }

  void add_node(Yaml& options, const MappingPath& path, const Text& key) {
    const BoundNode* node = bindings_.node_with(serial_of(key.span));
    if (node != nullptr) add_sources(*node, path, !inherits_rows(options));
    if (Yaml* value = option_of(options, "value")) add_columns_in(*value, path);
    const std::vector<Item> items = items_of(options);
    MappingPath inner = path;
    if (path.size() > 2) inner.push_back(key.value);
    inner.insert(inner.end(), {"fields", ""});
    const auto path_of = [&](std::size_t index) {
      inner.back() = std::to_string(index);
      return index < items.size() ? inner : path;
    };
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (is_node(*items[i].value)) {
        add_node(*items[i].value, path_of(i), items[i].head());
      } else if (!items[i].is_wildcard()) {
        add_columns_in(*items[i].value, path_of(i));
      }
    }
    for (const BoundOutput& output : node != nullptr ? std::span(node->outputs) : std::span<const BoundOutput>()) {
      const auto item =
          std::ranges::find(items, output.item, [](const Item& one) { return serial_of(one.head().span); });
      if (output.copied)
        wiring_.wires.push_back({path_of(item - items.begin()), {output.name}, {output.copied->address}});
    }
  }

  void add_step(const MappingPath& path) {
    if (bindings_.nodes.contains(path[1])) add_sources(bindings_.nodes.at(path[1]), path, /*has_lines=*/true);
    bool is_first = true;
    for (const auto& [name, dataset] : bindings_.datasets) {
      if (dataset.owner != path[1]) continue;
      const Words table = name == dataset.owner ? Words() : Words{dataset_word(bindings_, name)};
      if (dataset.has_routes) {
        if (std::exchange(is_first, false)) wiring_.sources.push_back({path, {dataset.rows.front()}});
        wiring_.wires.push_back({path, table, {dataset.rows}});
      }
      for (const Field& field : dataset.type->fields) {
        Wiring::Wire wire{path, table, passed_on_as(bindings_, {name, field.name})};
        wire.column.push_back(field.name);
        if (dataset.cells.contains(field.name)) wire.from = {dataset.cells.at(field.name)};
        wiring_.wires.push_back(std::move(wire));
      }
    }
  }

  Bindings bindings_;
  Wiring wiring_;
};

}  // namespace

}  // namespace treefold::edits

namespace treefold {

Wiring Workbench::wiring(const Mapping& mapping) {
  using namespace edits;
  const MemoryScope scope(state_->context->memory);
  MappingTree tree(mapping);
  tree.spell_out();
  return WireMaker(bind_tree(mapping, tree.root(), *state_)).make();
}

}  // namespace treefold
