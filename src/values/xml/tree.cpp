#include "values/xml/tree.h"

#include <unordered_map>

#include "base/limits.h"
#include "values/xml/names.h"

namespace treefold {
namespace {

constexpr std::string_view kDeclaration = "xmlns:";

class WholeDocument final : public XmlParser {
 public:
  explicit WholeDocument(std::string_view text)
      : XmlParser([text](std::span<char> out) mutable {
          const std::size_t size = text.copy(out.data(), out.size());
          text.remove_prefix(size);
          return size;
        }) {}

  XmlTree parse() {
    advance();
    return builder_.take();
  }

 private:
  void on_start(std::string_view name, XmlAttributes attributes) override { builder_.start(name, attributes, line()); }
  void on_end(std::string_view /*name*/) override { builder_.end(); }
  void on_text(std::string_view text) override { builder_.add_text(text); }

  XmlTreeBuilder builder_;
};

}  // namespace

std::vector<std::vector<XmlTree::Index>> XmlTree::children_by_name(Index node) const {
  std::vector<std::vector<Index>> groups;
  std::unordered_map<std::string_view, std::size_t> places;
  each_child(node, [&](Index child) {
    const auto [place, is_new] = places.emplace(name(child), groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(child);
  });
  return groups;
}

XmlTree::Index XmlTreeBuilder::start(std::string_view name, XmlAttributes attributes, std::uint64_t line) {
  if (is_open()) set_aside_text(open_.back());
  Open element{.node = add_node("", name, line), .mixed_begin = mixed_.size()};
  note_namespaces(attributes);
  for (; *attributes != nullptr; attributes += 2) {
    const std::string_view attribute = attributes[0];
    const std::string_view value = attributes[1];
    if (attribute == "xmlns" || attribute.starts_with(kDeclaration)) continue;
    if (is_nil_mark(attribute)) {
      element.is_nil = value == "true" || value == "1";
      continue;
    }
    XmlTree::Node& node = tree_.nodes[add_node("@", attribute, line)];
    node.text_size = value.size();
    add_text(value);
  }
  open_.push_back(element);
  text_begin_ = tree_.bytes.size();
  return element.node;
}

void XmlTreeBuilder::end() {
  Open& element = open_.back();
  if (element.has_elements) {
    set_aside_text(element);
    append(tree_.bytes, view(mixed_).substr(element.mixed_begin));
    mixed_.resize(element.mixed_begin);
  }
  XmlTree::Node& node = tree_.nodes[element.node];
  node.text_begin = text_begin_;
  node.text_size = tree_.bytes.size() - text_begin_;
  node.end = tree_.nodes.size();
  if (node.end != element.node + 1) {
    node.form = XmlTree::Form::parent;
  } else if (element.is_nil && is_xml_blank(tree_.text(element.node))) {
    node.form = XmlTree::Form::nil;
  }
  open_.pop_back();
  text_begin_ = tree_.bytes.size();
}

XmlTree::Index XmlTreeBuilder::add_node(std::string_view mark, std::string_view name, std::uint64_t line) {
  const XmlTree::Index index = tree_.nodes.size();
  XmlTree::Node node{.line = line, .name_begin = static_cast<std::uint32_t>(tree_.bytes.size()), .end = index + 1};
  name = local_name(name);
  append(tree_.bytes, mark);
  if (name.find("_x") == std::string_view::npos) {
    append(tree_.bytes, name);
  } else {
    const std::string original = original_name(name);
    append(tree_.bytes, original == kXmlText ? name : original);
  }
  node.text_begin = tree_.bytes.size();
  node.name_size = node.text_begin - node.name_begin;
  tree_.nodes.push_back(node);
  check_size();
  return index;
}

// Beside child elements, a stretch of nothing but spaces is layout.
void XmlTreeBuilder::set_aside_text(Open& element) {
  element.has_elements = true;
  const std::string_view text = view(tree_.bytes).substr(text_begin_);
  if (!is_xml_blank(text)) {
    if (mixed_.size() != element.mixed_begin && !first_mixed_) first_mixed_ = element.node;
    append(mixed_, text);
  }
  tree_.bytes.resize(text_begin_);
}

void XmlTreeBuilder::note_namespaces(XmlAttributes attributes) {
  for (; *attributes != nullptr; attributes += 2) {
    if (*attributes[0] != 'x') continue;
    const std::string_view name = attributes[0];
    if (name.starts_with(kDeclaration) && attributes[1] == kXmlSchemaInstance) {
      instance_prefix_ = name.substr(kDeclaration.size());
    }
  }
}

bool XmlTreeBuilder::is_nil_mark(std::string_view attribute) const {
  constexpr std::string_view kNil = ":nil";
  if (!attribute.ends_with(kNil)) return false;
  attribute.remove_suffix(kNil.size());
  return attribute == instance_prefix_ || attribute == "xsi";
}

// A node counts as the least markup that spells one, `<a/>` without its name.
void XmlTreeBuilder::check_size() const {
  if (tree_.bytes.size() + mixed_.size() + (tree_.nodes.size() * 3) <= kMaxRecordBytes) return;
  throw BadXml("record-too-large", fmt::format("this record is over the limit of {} GiB", kMaxRecordBytes >> 30U),
               "name smaller records with the option `split`");
}

XmlTree XmlTreeBuilder::take() {
  first_mixed_.reset();
  return std::exchange(tree_, {});
}

XmlTree parse_xml(std::string_view text) { return WholeDocument(text).parse(); }

}  // namespace treefold
