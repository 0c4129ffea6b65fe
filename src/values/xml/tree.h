// Elements as one array in document order, with the names that they have as fields: an element's local name, and an
// attribute's after `@`. An attribute is a child like any other.
#pragma once

#include <string>
#include <vector>

#include "base/vec.h"
#include "values/xml/parser.h"

namespace treefold {

// The field for the text beside attributes or children.
inline constexpr std::string_view kXmlText = "#text";
inline constexpr std::string_view kXmlSchemaInstance = "http://www.w3.org/2001/XMLSchema-instance";

struct XmlTree {
  using Index = std::uint32_t;
  enum class Form : std::uint8_t {
    plain,   // text alone
    parent,  // attributes or children, and perhaps text
    nil,
  };
  struct Node {
    std::uint64_t line = 0;
    std::uint32_t name_begin = 0;
    std::uint32_t name_size = 0;
    std::uint32_t text_begin = 0;
    std::uint32_t text_size = 0;
    Index end = 0;  // after all below it
    Form form = Form::plain;
  };

  [[nodiscard]] std::string_view name(Index node) const {
    return {bytes.data() + nodes[node].name_begin, nodes[node].name_size};
  }
  [[nodiscard]] std::string_view text(Index node) const {
    return {bytes.data() + nodes[node].text_begin, nodes[node].text_size};
  }
  [[nodiscard]] Form form(Index node) const { return nodes[node].form; }
  [[nodiscard]] std::size_t memory() const { return bytes.size() + (nodes.size() * sizeof(Node)); }

  template <class Visit>
  void each_child(Index node, const Visit& visit) const {
    for (Index child = node + 1; child < nodes[node].end; child = nodes[child].end) visit(child);
  }
  // Those of one name together, in the order of their first.
  [[nodiscard]] std::vector<std::vector<Index>> children_by_name(Index node) const;

  Vec<Node> nodes;
  Bytes bytes;
};

// Takes a parser's events. Throws BadXml for a tree that passes the limit of a record.
class XmlTreeBuilder {
 public:
  XmlTree::Index start(std::string_view name, XmlAttributes attributes, std::uint64_t line);
  void add_text(std::string_view text) {
    append(tree_.bytes, text);
    check_size();
  }
  void end();
  // For an element above those of the tree, whose declarations hold in it.
  void note_namespaces(XmlAttributes attributes);

  [[nodiscard]] bool is_open() const { return !open_.empty(); }
  [[nodiscard]] std::size_t memory() const { return tree_.memory(); }
  // The first element whose text stood on both sides of a child.
  [[nodiscard]] std::optional<XmlTree::Index> first_mixed() const { return first_mixed_; }
  // When no element is open.
  XmlTree take();

 private:
  struct Open {
    XmlTree::Index node = 0;
    bool has_elements = false;
    bool is_nil = false;
    std::size_t mixed_begin = 0;
  };

  XmlTree::Index add_node(std::string_view mark, std::string_view name, std::uint64_t line);
  void set_aside_text(Open& element);
  [[nodiscard]] bool is_nil_mark(std::string_view attribute) const;
  void check_size() const;

  XmlTree tree_;
  std::vector<Open> open_;
  std::size_t text_begin_ = 0;  // of the text since the last tag
  Bytes mixed_;                 // what the open elements had before and between their children
  std::optional<XmlTree::Index> first_mixed_;
  std::string instance_prefix_ = "xsi";
};

// A whole document, whose root is node 0. Throws BadXml.
XmlTree parse_xml(std::string_view text);

}  // namespace treefold
