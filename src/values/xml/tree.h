// Elements as one array in document order, with the names that they have as fields: an element's local name, and an
// attribute's after `@`. An attribute is a child like any other.
#pragma once

#include <string>
#include <vector>

#include "base/limits.h"
#include "base/vec.h"
#include "values/xml/scope.h"

namespace treefold {

struct XmlTree {
  using Index = std::uint32_t;
  enum class Form : std::uint8_t {
    plain,   // text alone
    parent,  // attributes or children, and perhaps text
    nil,
    text,  // no element, but a stretch of the text beside some
  };
  struct Node {
    std::uint64_t line = 0;
    std::uint32_t name_begin = 0;
    std::uint32_t name_size = 0;
    std::uint32_t text_begin = 0;
    std::uint32_t text_size = 0;
    Index end = 0;  // after all below it
    XmlScope::Id space = 0;
    Form form = Form::plain;
    bool is_foreign : 1 = false;  // an element in another namespace than its parent, or an attribute in any
    bool has_elements : 1 = false;
  };
  struct Group {
    std::string name;  // with a prefix, where another group has the same in another namespace
    std::vector<Index> nodes;
  };

  [[nodiscard]] std::string_view name(Index node) const {
    return {bytes.data() + nodes[node].name_begin, nodes[node].name_size};
  }
  // Beside children, the stretches that are more than spaces, joined.
  [[nodiscard]] std::string_view text(Index node) const {
    return {bytes.data() + nodes[node].text_begin, nodes[node].text_size};
  }
  [[nodiscard]] Form form(Index node) const { return nodes[node].form; }
  [[nodiscard]] const XmlNamespace& space(Index node) const { return (*namespaces)[nodes[node].space]; }
  [[nodiscard]] bool is_attribute(Index node) const { return name(node).starts_with('@'); }
  [[nodiscard]] bool is_mixed(Index node) const { return nodes[node].has_elements && nodes[node].text_size != 0; }
  [[nodiscard]] std::size_t memory() const { return bytes.size() + (nodes.size() * sizeof(Node)); }

  // Also the stretches of text, in a tree that has them.
  template <class Visit>
  void each_part(Index node, const Visit& visit) const {
    for (Index child = node + 1; child < nodes[node].end; child = nodes[child].end) visit(child);
  }
  template <class Visit>
  void each_child(Index node, const Visit& visit) const {
    each_part(node, [&](Index child) {
      if (form(child) != Form::text) visit(child);
    });
  }
  // Those of one name together, in the order of their first.
  [[nodiscard]] std::vector<Group> children_by_name(Index node) const;
  // Of the element and all below it, in order. The tree must have its stretches of text.
  void append_all_text(Bytes& out, Index node) const;

  Vec<Node> nodes;
  Bytes bytes;
  std::shared_ptr<const std::vector<XmlNamespace>> namespaces;
  std::string
      unlisted_prefix;  // one that a value uses, and that XmlTreeRules::listed lacks or has for another namespace
};

// `@a` and `p` give `@p:a`.
std::string with_prefix(std::string_view name, std::string_view prefix);

struct XmlTreeRules {
  bool has_text_nodes = false;
  // An `xsi:nil` that null cannot stand for stays an attribute. So does the declaration of an unlisted prefix, beside a
  // value that uses it.
  bool is_lossless = false;
  bool notes_namespace = false;     // of each record, as its attribute `xmlns`
  bool keeps_declarations = false;  // of all prefixes, as attributes
  XmlPrefixes* listed = nullptr;    // those that a target will declare
  bool extends_list = false;
};

// Takes a parser's events, whose names and attributes are padded. Throws BadXml for a tree that passes the limit of a
// record.
class XmlTreeBuilder {
 public:
  explicit XmlTreeBuilder(XmlTreeRules rules = {}) : rules_(rules) {}

  XmlTree::Index start(std::string_view name, XmlAttributes attributes, std::uint64_t line);
  void add_text(std::string_view text) {
    append(tree_.bytes, text);
    check_size();
  }
  void end();
  // For an element outside those of the tree, whose declarations hold in them.
  void enter(std::string_view name, XmlAttributes attributes) { declare(prefix_in(name), attributes); }
  void leave() { scope_.leave(); }

  [[nodiscard]] bool is_open() const { return !open_.empty(); }
  [[nodiscard]] std::size_t memory() const { return tree_.memory(); }
  [[nodiscard]] const XmlScope& scope() const { return scope_; }
  // When no element is open.
  XmlTree take();
  // Makes room for a tree like the one that was taken last, unless that was larger than `most_bytes`.
  void reserve_as_before(std::size_t most_bytes);

 private:
  struct Open {
    XmlTree::Index node = 0;
    bool is_nil = false;
    bool preserves_space = false;
    std::size_t mixed_begin = 0;
  };

  struct Name;

  XmlScope::Id declare(std::string_view prefix, XmlAttributes attributes);
  void list_prefixes(XmlAttributes attributes);
  XmlTree::Node& add_node(const Name& name, std::size_t name_begin, std::uint64_t line, XmlScope::Id space);
  void add_attributes(XmlAttributes attributes, XmlScope::Id space);
  bool heed_attribute(std::string_view name, std::string_view value, XmlScope::Id own, XmlScope::Id space);
  void add_attribute(std::string_view mark, std::string_view name, std::string_view value, XmlScope::Id space);
  void keep_text_beside_children(const Open& element);
  void set_aside_text(const Open& element);
  void declare_used_prefixes(XmlTree::Index element);
  // A node counts as the least markup that spells one, `<a/>` without its name.
  void check_size() const {
    if (tree_.bytes.size() + mixed_.size() + (tree_.nodes.size() * 3) > kMaxRecordBytes) refuse_size();
  }
  [[noreturn]] static void refuse_size();

  XmlTreeRules rules_;
  XmlTree tree_;
  XmlScope scope_;
  std::vector<Open> open_;
  std::size_t text_begin_ = 0;  // of the text since the last tag
  Bytes mixed_;                 // what the open elements had before and between their children
  std::size_t last_nodes_ = 0;
  std::size_t last_bytes_ = 0;
  bool has_unlisted_prefixes_ = false;
  std::optional<XmlScope::Id> default_of_root_;
};

// A whole document, whose root is node 0. Throws BadXml.
XmlTree parse_xml(std::string_view text, XmlTreeRules rules = {}, std::string* undeclared_prefix = nullptr);

}  // namespace treefold
