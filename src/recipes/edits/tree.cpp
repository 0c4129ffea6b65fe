#include "recipes/edits/tree.h"

#include <set>

#include "base/strings.h"
#include "recipes/splice/splice.h"
#include "values/type_text.h"

namespace treefold::edits {
namespace {

// No file has this in its name.
constexpr char kSerialMark = '\0';

Serial serial_in(const std::string& name) {
  return name.starts_with(kSerialMark) ? std::stoul(name.substr(1)) : kNoSerial;
}

Span serial_span(Serial serial, std::string text) {
  std::ranges::replace_if(text, is_space, ' ');  // so that a column is an offset
  const std::size_t size = text.size();
  return {std::make_shared<SourceText>(kSerialMark + std::to_string(serial), std::move(text)), 0, size};
}

void collect_scalars(Yaml& yaml, MappingPath& path, std::map<Serial, ScalarPlace>& scalars) {
  if (yaml.is_scalar()) scalars[serial_of(yaml.span())] = {&yaml.text, path};
  for (std::size_t i = 0; i < yaml.items.size(); ++i) {
    path.push_back(std::to_string(i));
    collect_scalars(yaml.items[i], path, scalars);
    path.pop_back();
  }
  for (YamlEntry& entry : yaml.entries) {
    path.push_back(entry.key.value);
    scalars[serial_of(entry.key.span)] = {&entry.key, path, true};
    collect_scalars(entry.value, path, scalars);
    path.pop_back();
  }
}

// Those of `from` steps and of `pack`, and the `facts` of a hierarchy.
void each_options(Yaml& root, const std::function<void(Yaml&, const MappingPath&)>& visit) {
  Yaml* steps = option_of(root, "steps");
  for (YamlEntry& step : steps != nullptr ? std::span(steps->entries) : std::span<YamlEntry>()) {
    if (step.value.find("from") != nullptr || step.value.find("pack") != nullptr) each_node(step.value, {}, visit);
    if (Yaml* facts = option_of(step.value, "facts")) visit(*facts, {});
  }
}

}  // namespace

Serial serial_of(const Span& span) { return span.source ? serial_in(span.source->name) : kNoSerial; }

Serial serial_of(const std::optional<MappingPlace>& place) { return place ? serial_in(place->file) : kNoSerial; }

MappingTree::MappingTree(const Mapping& mapping)
    : text_(mapping.text), original_(parse_yaml(mapping.name, mapping.text)), root_(original_), origins_(1) {
  number();
}

void MappingTree::number() {
  std::set<Serial> seen{kNoSerial};
  each_text(root_, [&](Text& text) {
    Serial serial = serial_of(text.span);
    if (!seen.insert(serial).second) {
      origins_.push_back(serial == kNoSerial ? text.span : Span());
      seen.insert(serial = origins_.size() - 1);
    } else if (text.span.source->text == text.value) {
      return;
    }
    text.span = serial_span(serial, text.value);
  });
}

Span MappingTree::twin_span(const Span& span) {
  const auto [twin, is_new] = twins_.emplace(serial_of(span), origins_.size());
  if (is_new) origins_.emplace_back();
  return serial_span(twin->second, "");
}

void MappingTree::spell_out_value(const Item& item) {
  Yaml& options = *item.value;
  if (!options.is_map() || is_node(options) || options.find("value") != nullptr || options.find("text") != nullptr)
    return;
  const Yaml value = yaml_scalar({spell_name(item.name()), twin_span(item.key->span)});
  options.entries.insert(options.entries.begin(), {{.value = "value"}, value});
}

void MappingTree::spell_out() {
  number();
  each_options(root_, [&](Yaml& node, const MappingPath& /*path*/) {
    for (Yaml& key : list_of(node, "link")) {
      if (!key.is_scalar()) continue;
      YamlEntry sides{{key.text.value, twin_span(key.span())}, key};
      key = {.form = Yaml::Form::map, .is_flow = true, .entries = {std::move(sides)}};
    }
    for (const Item& item : items_of(node)) spell_out_value(item);
  });
  number();
}

void MappingTree::abbreviate() {
  each_options(root_, [&](Yaml& node, const MappingPath& /*path*/) {
    for (Yaml& key : list_of(node, "link")) {
      if (key.entries.size() != 1) continue;
      const auto [own, parent] = key.entries.front();
      if (twin_of(serial_of(parent.span())) == serial_of(own.span) && own.value == parent.text.value) key = parent;
    }
    for (const Item& item : items_of(node)) {
      const Yaml* value = item.value->find("value");
      const bool is_implied = value != nullptr && twin_of(serial_of(item.head().span)) == serial_of(value->span());
      if (is_implied && value->text.value == spell_name(item.name())) erase_option(*item.value, "value");
    }
  });
}

std::string MappingTree::text() const {
  Yaml edited = root_;
  each_text(edited, [&](Text& text) { text.span = origins_[serial_of(text.span)]; });
  return splice_yaml(text_, original_, edited);
}

std::map<Serial, ScalarPlace> scalars_in(Yaml& yaml) {
  std::map<Serial, ScalarPlace> scalars;
  MappingPath path;
  collect_scalars(yaml, path, scalars);
  return scalars;
}

std::string describe_path(const MappingPath& path) {
  if (path.size() < 2) return "the mapping";
  std::string owner = (path[0] == "targets" ? "the target " : "") + path[1];
  for (std::size_t i = 2; i < path.size(); ++i) {
    const auto is_index = [&] { return i < path.size() && std::ranges::all_of(path[i], is_digit); };
    if (is_index()) continue;
    if (path[i] != "fields") return path[i] == "value" ? owner : fmt::format("`{}` of {}", path[i], owner);
    if (++i; is_index()) ++i;
    if (i >= path.size()) return "`fields` of " + owner;
    owner += "." + path[i];
  }
  return owner;
}

}  // namespace treefold::edits
