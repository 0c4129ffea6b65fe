#include "recipes/edits/meaning.h"

#include <ranges>

#include "base/strings.h"

namespace treefold::edits {
namespace {

using WordSpan = std::span<const std::string>;

Meaning prefixed(const std::string& prefix, const Meaning& meaning) {
  Meaning result;
  for (const std::string& one : meaning) result.insert(fmt::format("{} {}", prefix, one));
  return result;
}

Meaning own_value(Serial serial, WordSpan members) { return {fmt::format("@{} {}", serial, spell_words(members))}; }

FieldAddress with_members(FieldAddress address, WordSpan members) {
  address.insert(address.end(), members.begin(), members.end());
  return address;
}

const YamlEntry* definition_of(const Bindings& bindings, const std::string& owner) {
  for (const char* name : {"sources", "steps"}) {
    const Yaml* section = bindings.root.find(name);
    for (const YamlEntry& entry : section != nullptr ? std::span(section->entries) : std::span<const YamlEntry>()) {
      if (entry.key.value == owner) return &entry;
    }
  }
  return nullptr;
}

// The scalar in a step's options that gives a column or an output its name.
Serial naming_scalar(const Yaml& options, const std::string& name, bool is_key) {
  if (!is_key && options.is_scalar() && options.text.value == name) return serial_of(options.span());
  for (const Yaml& item : options.items) {
    if (const Serial serial = naming_scalar(item, name, is_key)) return serial;
  }
  for (const auto& [key, value] : options.entries) {
    if (is_key && key.value == name) return serial_of(key.span);
    if (const Serial serial = naming_scalar(value, name, is_key)) return serial;
  }
  return kNoSerial;
}

Serial naming_key(const Yaml& step, const std::string& name) {
  for (const YamlEntry& option : step.entries) {
    if (const Serial serial = naming_scalar(option.value, name, /*is_key=*/true)) return serial;
  }
  return kNoSerial;
}

class Tracer {
 public:
  // An aggregate also depends on how often each value comes, and so on the sources of each node on the way.
  explicit Tracer(const Bindings& bindings, bool counts_rows = false)
      : bindings_(&bindings), counts_rows_(counts_rows) {}

  Meaning of_reference(const Reference& reference, WordSpan members = {}) {
    // Fields that copy each other in a loop are an error, but are told all the same.
    if (std::ranges::count(open_, &reference) > 0) return {"loop"};
    open_.push_back(&reference);
    Meaning meaning = trace(reference, with_members(reference.address, members));
    open_.pop_back();
    return meaning;
  }

  Meaning of_field(const FieldAddress& field) {
    const WordSpan words = WordSpan(field).subspan(1);
    const auto dataset = bindings_->datasets.find(field.front());
    if (words.empty()) return {of_dataset(field.front())};
    if (dataset == bindings_->datasets.end()) return {spell_words(field)};
    const YamlEntry& owner = *definition_of(*bindings_, dataset->second.owner);
    if (dataset->second.has_routes) {
      const auto cell = dataset->second.cells.find(words.front());
      if (cell == dataset->second.cells.end()) return {spell_words(words)};
      return of_field(with_members(cell->second, words.subspan(1)));
    }
    if (!bindings_->nodes.contains(owner.key.value)) return own_value(serial_of(owner.key.span), words);
    if (owner.value.find("from") != nullptr) return of_output(field.front(), words, field.front());
    if (const Serial key = naming_key(owner.value, words.front())) return own_value(key, words.subspan(1));
    Meaning meaning;
    for (const FieldAddress& input : passed_on_as(*bindings_, field))
      meaning.merge(prefixed(of_dataset(input.front()), of_field(input)));
    if (!meaning.empty()) return meaning;
    const Serial name = naming_scalar(owner.value, words.front(), /*is_key=*/false);
    return name != kNoSerial ? own_value(name, words.subspan(1)) : own_value(serial_of(owner.key.span), words);
  }

 private:
  Meaning trace(const Reference& reference, const FieldAddress& address) {
    switch (reference.kind) {
      case Reference::Kind::column: {
        const std::size_t depth = reference.row_depth;
        return prefixed(fmt::format("row {}/{} of {}", reference.row_source, depth, of_dataset(address.front())),
                        of_field(address));
      }
      case Reference::Kind::output:
        return of_output(address.front(), WordSpan(address).subspan(1), reference.viewer);
      case Reference::Kind::rows:
        return {Tracer(*bindings_, /*counts_rows=*/true).of_aggregate(reference)};
      default:
        return prefixed(of_dataset(address.front()), of_field(address));
    }
  }

  std::string of_aggregate(const Reference& aggregate) {
    std::string rows = aggregate.address.empty() ? "" : of_rows(bindings_->nodes.at(aggregate.address.front()));
    for (auto [at, end] = bindings_->references.equal_range(aggregate.scalar); at != end; ++at) {
      const Reference& inner = at->second;
      const bool is_inside = inner.offset > aggregate.offset && inner.offset < aggregate.offset + aggregate.length;
      if (!is_inside || inner.kind == Reference::Kind::rows) continue;
      for (const std::string& one : of_reference(inner)) rows += rows.find(one) == std::string::npos ? one : "";
    }
    return rows;
  }

  std::string of_rows(const BoundNode& node) {
    std::string rows = fmt::format("rows of {}", node.key);
    for (const Standing& standing : node.standings)
      rows += fmt::format(", {}/{} {}", standing.source, standing.levels.size(), of_rows(standing.levels.back()));
    if (!node.is_distinct) return rows;
    // Which rows are equal depends on all of their fields, in whichever order.
    Meaning fields;
    for (const BoundOutput& output : node.outputs) {
      const Reference* copied = output.copied ? &*output.copied : reference_in(output.copy);
      fields.merge(copied != nullptr ? of_reference(*copied) : own_value(output.item, {}));
    }
    for (const std::string& field : fields) rows += field;
    return rows;
  }

  // `flatten` expands the arrays on the way to its columns.
  std::string of_arrays(const BoundDataset& flat) {
    std::set<FieldAddress> arrays;
    for (FieldAddress place : flat.cells | std::views::values) {
      for (; place.size() > 1; place.pop_back()) {
        if (const TypePtr type = bindings_->type_at(place); type && type->is_list()) arrays.insert(place);
      }
    }
    Meaning all;
    for (const FieldAddress& array : arrays) all.merge(of_field(array));
    return join(Words(all.begin(), all.end()), " ");
  }

  std::string of_rows(const FieldAddress& rows) {
    const auto dataset = bindings_->datasets.find(rows.front());
    if (dataset == bindings_->datasets.end()) return "";
    if (const auto known = rows_.find(rows); known != rows_.end()) return known->second;
    const auto node = bindings_->nodes.find(dataset->second.owner);
    std::string text = dataset->second.has_routes ? of_rows(dataset->second.rows) : "";
    if (!dataset->second.items.empty()) text += of_arrays(dataset->second);
    if (node != bindings_->nodes.end()) text = of_rows(node->second);
    // Hashed, since a step may read another twice, and the text would double with each.
    return rows_[rows] = std::to_string(std::hash<std::string>()(text + *of_field(rows).begin()));
  }

  std::string of_dataset(const std::string& name) {
    const auto dataset = bindings_->datasets.find(name);
    const YamlEntry* owner =
        definition_of(*bindings_, dataset == bindings_->datasets.end() ? name : dataset->second.owner);
    if (owner == nullptr) return "(expression)";
    std::string whole = fmt::format("#{}", serial_of(owner->key.span));
    if (owner->key.value == name) return whole;
    // The tables of an array inside an array have the same words, and those of families the same rows.
    const FieldAddress& rows = dataset->second.rows;
    const auto is_alike = [&](const auto& other) {
      return other.second.owner == owner->key.value && other.second.rows == rows;
    };
    if (!rows.empty() && owner->value.find("by") == nullptr) {
      return fmt::format("{}({}){}", whole, rows.size() > 1 ? *of_field(rows).begin() : "",
                         std::count_if(bindings_->datasets.begin(), dataset, is_alike));
    }
    const std::string part = dataset_word(*bindings_, name);
    const Serial key = naming_key(owner->value, part);
    return key != kNoSerial ? fmt::format("{}@{}", whole, key) : whole + "." + part;
  }

  const Reference* reference_in(Serial scalar) const {
    const auto [begin, end] = bindings_->references.equal_range(scalar);
    return begin == end ? nullptr : &std::prev(end)->second;
  }

  // `label` is that of a node or of one of its fields.
  Meaning of_output(const std::string& label, WordSpan words, const std::string& viewer) {
    if (const auto node = bindings_->nodes.find(label); node != bindings_->nodes.end()) {
      const bool is_around = (viewer + ".").starts_with(label + ".");
      const Meaning inside = in_node(label, node->second, words, viewer);
      return is_around || node->second.is_plain_struct
                 ? inside
                 : prefixed(counts_rows_ ? of_rows(node->second) : fmt::format("in {}", node->second.key), inside);
    }
    for (std::size_t dot = label.rfind('.'); dot != std::string::npos && dot > 0; dot = label.rfind('.', dot - 1)) {
      const auto node = bindings_->nodes.find(label.substr(0, dot));
      if (node == bindings_->nodes.end()) continue;
      const auto output = std::ranges::find(node->second.outputs, label.substr(dot + 1), &BoundOutput::name);
      if (output == node->second.outputs.end()) continue;
      const Reference* copied = output->copied ? &*output->copied : reference_in(output->copy);
      return copied != nullptr ? of_reference(*copied, words) : own_value(output->item, words);
    }
    return {label};
  }

  Meaning in_node(const std::string& label, const BoundNode& node, WordSpan words, const std::string& viewer) {
    if (words.empty()) return own_value(node.key, {});
    Words names;
    for (const BoundOutput& output : node.outputs) names.push_back(output.name);
    if (const auto index = find_name(names, words.front()))
      return of_output(label + "." + names[*index], words.subspan(1), viewer);
    if (const Reference* value = reference_in(node.copy)) return of_reference(*value, words);
    // It copies each element whole.
    if (names.empty() && !node.standings.empty()) return of_field(with_members(node.standings[0].levels.back(), words));
    return own_value(node.key, words);
  }

  const Bindings* bindings_;
  bool counts_rows_;
  std::vector<const Reference*> open_;
  std::map<FieldAddress, std::string> rows_;
};

}  // namespace

Meaning meaning_of(const Bindings& bindings, const Reference& reference) {
  return Tracer(bindings).of_reference(reference);
}

Meaning meaning_of(const Bindings& bindings, const FieldAddress& field) { return Tracer(bindings).of_field(field); }

std::optional<std::string> same_dataset(const Bindings& before, const std::string& name, const Bindings& after) {
  const Meaning wanted = meaning_of(before, {name});
  const auto is_it = [&](const std::string& other) { return meaning_of(after, {other}) == wanted; };
  if (is_it(name)) return name;
  for (const auto& [other, dataset] : after.datasets) {
    if (is_it(other)) return other;
    if (is_it(dataset.owner)) return dataset.owner;
  }
  const auto failed = std::ranges::find_if(after.failed, is_it);
  return failed == after.failed.end() ? std::nullopt : std::optional(*failed);
}

std::vector<FieldAddress> fields_in(const Bindings& bindings, const std::string& dataset) {
  constexpr std::size_t kMostFields = 20'000;
  std::vector<FieldAddress> fields{{dataset}};
  std::vector<TypePtr> types{bindings.type_at({dataset})};
  for (std::size_t i = 0; i < fields.size() && fields.size() < kMostFields && types[i]; ++i) {
    const TypePtr type = types[i];
    for (const Field& field : inside_lists(*type).fields) {
      fields.push_back(with_members(fields[i], {&field.name, 1}));
      types.push_back(field.type);
    }
  }
  fields.erase(fields.begin());
  return fields;
}

std::vector<FieldAddress> passed_on_as(const Bindings& bindings, const FieldAddress& field) {
  std::vector<FieldAddress> columns;
  const auto node = bindings.nodes.find(bindings.datasets.at(field.front()).owner);
  if (node == bindings.nodes.end()) return columns;
  for (const Standing& input : node->second.standings) {
    FieldAddress column = with_members(input.levels.back(), WordSpan(field).subspan(1));
    if (bindings.type_at(column)) columns.push_back(std::move(column));
  }
  return columns;
}

}  // namespace treefold::edits
