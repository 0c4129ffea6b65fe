#include "values/xml/tree.h"

#include <fmt/format.h>

#include <set>

#include "values/xml/characters.h"

namespace treefold {
namespace {

constexpr std::size_t kMostListedPrefixes = 256;

// For a local name that may have escapes.
[[gnu::noinline]] void append_field_name(Bytes& out, std::string_view name) {
  if (name.find("_x") == std::string_view::npos) return append(out, name);
  const std::string original = original_name(name);
  append(out, is_reserved_xml_field(original) ? name : original);
}

class WholeDocument final : public XmlParser {
 public:
  WholeDocument(std::string_view text, XmlTreeRules rules) : XmlParser(text), builder(rules) { advance(); }

  XmlTreeBuilder builder;

 private:
  void on_start(std::string_view name, XmlAttributes attributes) override { builder.start(name, attributes, line()); }
  void on_end(std::string_view /*name*/) override { builder.end(); }
  void on_text(std::string_view text) override { builder.add_text(text); }
};

}  // namespace

std::string with_prefix(std::string_view name, std::string_view prefix) {
  const std::size_t mark = name.starts_with('@') ? 1 : 0;
  return fmt::format("{}{}:{}", name.substr(0, mark), prefix, name.substr(mark));
}

std::vector<XmlTree::Group> XmlTree::children_by_name(Index node) const {
  std::vector<Group> groups;
  std::map<std::pair<std::string_view, XmlScope::Id>, std::size_t> places;
  std::map<std::string_view, std::size_t> uses;
  each_child(node, [&](Index child) {
    const auto [place, is_new] = places.emplace(std::pair(name(child), nodes[child].space), groups.size());
    if (is_new) ++uses[name(child)];
    if (is_new) groups.push_back({std::string(name(child))});
    groups[place->second].nodes.push_back(child);
  });
  for (Group& group : groups) {
    const Index first = group.nodes.front();
    if (!nodes[first].is_foreign || uses[name(first)] == 1) continue;
    const std::string& prefix = space(first).prefix;
    group.name = with_prefix(group.name, prefix.empty() ? fmt::format("ns{}", nodes[first].space) : prefix);
  }
  return groups;
}

void XmlTree::append_all_text(Bytes& out, Index node) const {
  for (Index part = node; part < nodes[node].end; ++part) {
    if (!nodes[part].has_elements && !is_attribute(part)) append(out, text(part));
  }
}

// A name as it is written, taken apart. It lies in padded memory.
struct XmlTreeBuilder::Name {
  explicit Name(std::string_view name) : local(name) {
    // Most names have neither, and the first vector shows that.
    const xml::Lanes head = xml::load_lanes(name.data());
    if (name.size() <= sizeof head && xml::first_set((head == ':') | starts_escape(name.data())) >= name.size()) return;
    may_have_escape = find(name, [](const char* at) { return starts_escape(at); }) < name.size();
    const std::size_t colon = find(name, [](const char* at) { return xml::load_lanes(at) == ':'; });
    if (colon + 1 >= name.size()) return;
    local = colon == 0 ? local_name(name) : name.substr(colon + 1);
    if (local.size() != name.size()) prefix = name.substr(0, name.size() - local.size() - 1);
  }

  static xml::Lanes starts_escape(const char* at) {
    return (xml::load_lanes(at) == '_') & (xml::load_lanes(at + 1) == 'x');
  }

  // The name's size or more if `test` holds nowhere.
  template <class Test>
  static std::size_t find(std::string_view name, Test test) {
    for (std::size_t at = 0; at < name.size(); at += sizeof(xml::Lanes)) {
      if (const std::size_t lane = xml::first_set(test(name.data() + at)); lane < sizeof(xml::Lanes)) return at + lane;
    }
    return name.size();
  }

  std::string_view prefix;
  std::string_view local;
  bool may_have_escape = false;
};

inline XmlTree::Node& XmlTreeBuilder::add_node(const Name& name, std::size_t name_begin, std::uint64_t line,
                                               XmlScope::Id space) {
  if (name.may_have_escape) [[unlikely]] {
    append_field_name(tree_.bytes, name.local);
  } else {
    copy_padded(tree_.bytes.extend(name.local.size()), name.local.data(), name.local.size());
  }
  const auto end = static_cast<XmlTree::Index>(tree_.nodes.size() + 1);
  auto* node = new (tree_.nodes.extend(1))
      XmlTree::Node{.line = line,
                    .name_begin = static_cast<std::uint32_t>(name_begin),
                    .name_size = static_cast<std::uint32_t>(tree_.bytes.size() - name_begin),
                    .text_begin = static_cast<std::uint32_t>(tree_.bytes.size()),
                    .end = end,
                    .space = space};
  check_size();
  return *node;
}

inline void XmlTreeBuilder::set_aside_text(const Open& element) {
  tree_.nodes[element.node].has_elements = true;
  if (text_begin_ != tree_.bytes.size()) keep_text_beside_children(element);
}

XmlScope::Id XmlTreeBuilder::declare(std::string_view prefix, XmlAttributes attributes) {
  if (*attributes != nullptr && rules_.listed != nullptr) list_prefixes(attributes);
  const XmlScope::Id space = scope_.enter_with_prefix(prefix, attributes);
  if (!default_of_root_) default_of_root_ = scope_.find("").value_or(0);
  return space;
}

[[gnu::noinline]] void XmlTreeBuilder::list_prefixes(XmlAttributes attributes) {
  for (XmlAttributes at = attributes; *at != nullptr; at += 2) {
    const std::string_view prefix = *at[0] == 'x' ? declared_by(at[0]).value_or("") : "";
    if (prefix.empty() || *at[1] == 0) continue;
    const std::string* uri = rules_.listed->uri_of(prefix);
    if (uri == nullptr && rules_.extends_list && rules_.listed->entries.size() < kMostListedPrefixes &&
        is_xml_name(prefix) && prefix != "xmlns") {
      rules_.listed->entries.emplace_back(prefix, at[1]);
    } else if (uri == nullptr || *uri != at[1]) {
      has_unlisted_prefixes_ = true;
    }
  }
}

[[gnu::flatten]] XmlTree::Index XmlTreeBuilder::start(std::string_view name, XmlAttributes attributes,
                                                      std::uint64_t line) {
  const bool has_parent = is_open();
  if (has_parent) set_aside_text(open_.back());
  const Name parts(name);
  const XmlScope::Id space = declare(parts.prefix, attributes);
  const XmlTree::Index node = tree_.nodes.size();
  const bool is_foreign = has_parent && tree_.nodes[open_.back().node].space != space;
  const bool preserves_space = has_parent && open_.back().preserves_space;
  add_node(parts, tree_.bytes.size(), line, space).is_foreign = is_foreign;
  open_.emplace_back(node, false, preserves_space, mixed_.size());
  if (rules_.notes_namespace && !has_parent) add_attribute("@", "xmlns", scope_.uri(space), 0);
  if (*attributes != nullptr) add_attributes(attributes, space);
  text_begin_ = tree_.bytes.size();
  return node;
}

// `space` is their element's.
[[gnu::noinline, gnu::flatten]] void XmlTreeBuilder::add_attributes(XmlAttributes attributes, XmlScope::Id space) {
  const std::uint64_t line = tree_.nodes[open_.back().node].line;
  for (; *attributes != nullptr; attributes += 2) {
    const std::string_view name = attributes[0];
    const std::string_view value = attributes[1];
    if (const auto prefix = name[0] == 'x' ? declared_by(name) : std::nullopt) {
      if (rules_.keeps_declarations && !prefix->empty()) add_attribute("@xmlns:", *prefix, value, 0);
      continue;
    }
    const Name parts(name);
    const XmlScope::Id own = parts.prefix.empty() ? 0 : scope_.of_attribute(name);
    if (own != 0 && !heed_attribute(name, value, own, space)) continue;
    tree_.bytes.push_back('@');
    XmlTree::Node& node = add_node(parts, tree_.bytes.size() - 1, line, own);
    node.is_foreign = own != 0;
    node.text_size = value.size();
    copy_padded(tree_.bytes.extend(value.size()), value.data(), value.size());
    check_size();
  }
}

// For one in the namespace `own`, which may say how to read its element. Says whether it is a field too.
[[gnu::noinline]] bool XmlTreeBuilder::heed_attribute(std::string_view name, std::string_view value, XmlScope::Id own,
                                                      XmlScope::Id space) {
  if (local_name(name) == "nil" && scope_.uri(own) == kXmlSchemaInstance) {
    open_.back().is_nil = value == "true" || (value == "1" && !rules_.is_lossless);
    if (open_.back().is_nil || !rules_.is_lossless) return false;
  }
  if (name == "xml:space") open_.back().preserves_space = rules_.is_lossless && value == "preserve";
  if (local_name(name) == "type" && prefix_in(value).empty() && scope_.uri(own) == kXmlSchemaInstance) {
    const XmlScope::Id meant = scope_.find("").value_or(0);
    if (meant != space && meant != default_of_root_) tree_.unlisted_prefix = "the empty one";
  }
  return true;
}

[[gnu::flatten]] void XmlTreeBuilder::end() {
  Open& element = open_.back();
  const XmlTree::Index index = element.node;
  if (tree_.nodes[index].has_elements) {
    set_aside_text(element);
    text_begin_ = tree_.bytes.size();
    append(tree_.bytes, view(mixed_).substr(element.mixed_begin));
    mixed_.resize(element.mixed_begin);
  }
  tree_.nodes[index].text_begin = text_begin_;
  tree_.nodes[index].text_size = tree_.bytes.size() - text_begin_;
  if (has_unlisted_prefixes_) declare_used_prefixes(index);
  if (element.is_nil && rules_.is_lossless &&
      (tree_.nodes.size() != index + 1 || !tree_.text(index).empty() || open_.size() == 1)) {
    add_attribute("@", "nil", "true", scope_.id_of(kXmlSchemaInstance));
  }
  XmlTree::Node& node = tree_.nodes[index];
  node.end = tree_.nodes.size();
  if (node.end != index + 1) {
    node.form = XmlTree::Form::parent;
  } else if (element.is_nil && is_xml_blank(tree_.text(index))) {
    node.form = XmlTree::Form::nil;
  }
  open_.pop_back();
  scope_.leave();
  text_begin_ = tree_.bytes.size();
}

// One that the document does not spell so.
[[gnu::noinline]] void XmlTreeBuilder::add_attribute(std::string_view mark, std::string_view name,
                                                     std::string_view value, XmlScope::Id space) {
  Bytes padded;
  append(padded, name);
  const std::size_t name_begin = tree_.bytes.size();
  append(tree_.bytes, mark);
  XmlTree::Node& node = add_node(Name(view(padded)), name_begin, tree_.nodes[open_.back().node].line, space);
  node.is_foreign = space != 0;
  node.text_size = value.size();
  add_text(value);
}

// Beside child elements, a stretch of nothing but spaces is layout.
void XmlTreeBuilder::keep_text_beside_children(const Open& element) {
  const std::string_view text = view(tree_.bytes).substr(text_begin_);
  if (!is_xml_blank(text) || (element.preserves_space && text.find('\n') == std::string_view::npos))
    append(mixed_, text);
  if (!rules_.has_text_nodes) return tree_.bytes.resize(text_begin_);
  tree_.nodes.push_back({.line = tree_.nodes[element.node].line,
                         .text_begin = static_cast<std::uint32_t>(text_begin_),
                         .text_size = static_cast<std::uint32_t>(text.size()),
                         .end = static_cast<XmlTree::Index>(tree_.nodes.size() + 1),
                         .form = XmlTree::Form::text});
}

// For values such as xsi:type="a:B".
[[gnu::noinline]] void XmlTreeBuilder::declare_used_prefixes(XmlTree::Index element) {
  std::set<std::string> used;
  const auto note = [&](XmlTree::Index node) {
    const std::string_view prefix = prefix_in(tree_.text(node));
    const std::optional<XmlScope::Id> space = prefix.empty() ? std::nullopt : scope_.find(prefix);
    const std::string* listed = space ? rules_.listed->uri_of(prefix) : nullptr;
    if (space && (listed == nullptr || *listed != scope_.uri(*space))) used.emplace(prefix);
  };
  note(element);
  for (XmlTree::Index node = element + 1; node < tree_.nodes.size() && tree_.is_attribute(node); ++node) note(node);
  for (const std::string& prefix : used) {
    if (!rules_.is_lossless) tree_.unlisted_prefix = prefix;
    if (rules_.is_lossless) add_attribute("@xmlns:", prefix, scope_.uri(scope_.find(prefix).value_or(0)), 0);
  }
}

[[gnu::noinline]] void XmlTreeBuilder::refuse_size() {
  throw BadXml("record-too-large", fmt::format("this record is over the limit of {} GiB", kMaxRecordBytes >> 30U),
               "name smaller records with the option `split`");
}

XmlTree XmlTreeBuilder::take() {
  tree_.namespaces = scope_.namespaces();
  text_begin_ = 0;
  last_nodes_ = tree_.nodes.size();
  last_bytes_ = tree_.bytes.size();
  return std::exchange(tree_, {});
}

void XmlTreeBuilder::reserve_as_before(std::size_t most_bytes) {
  const auto with_margin = [](std::size_t size) { return size + (size / 4); };
  tree_.nodes.reserve(with_margin(std::min(last_nodes_, most_bytes / sizeof(XmlTree::Node))));
  tree_.bytes.reserve(with_margin(std::min(last_bytes_, most_bytes)));
}

XmlTree parse_xml(std::string_view text, XmlTreeRules rules, std::string* undeclared_prefix) {
  WholeDocument document(text, rules);
  if (undeclared_prefix != nullptr) *undeclared_prefix = document.builder.scope().undeclared();
  return document.builder.take();
}

}  // namespace treefold
