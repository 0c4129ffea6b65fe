// Elements into column buffers, led by the type.
#pragma once

#include <functional>
#include <unordered_map>

#include "values/builder.h"
#include "values/xml/tree.h"

namespace treefold {

// What is inferred for elements that have all been blank: text, until one holds something.
const TypePtr& blank_xml_type();

class XmlDecoder {
 public:
  // Adds a plain value, other than `json`.
  using PushText = std::function<void(ColumnBuilder& builder, std::string_view text)>;

  // Both must outlive the decoder.
  XmlDecoder(ColumnBuilder& builder, const PushText& push_text);

  // Adds the element's value. What does not fit an inferred type throws WrongGuess, and what does not fit a stated one
  // BadValue, whose `row` is the line. The builder may then hold part of the value.
  void decode(const XmlTree& tree, XmlTree::Index node);
  // For a struct: adds one that has the element's value in this field, and no other.
  void decode_as_field(const XmlTree& tree, XmlTree::Index node, std::size_t field);

 private:
  void decode_struct(const XmlTree& tree, XmlTree::Index node);
  void decode_member(const XmlTree& tree, XmlTree::Index child, XmlTree::Index parent, std::size_t field);
  void decode_own_text(const XmlTree& tree, XmlTree::Index node);
  void decode_map(const XmlTree& tree, XmlTree::Index node);
  void decode_wrapped_array(const XmlTree& tree, XmlTree::Index node);
  // All elements of one name in one parent.
  void decode_group(const XmlTree& tree, std::span<const XmlTree::Index> group, const Type& parent);
  void decode_text(std::string_view text);
  std::size_t find_field(const XmlTree& tree, XmlTree::Index child, std::size_t expected) const;

  ColumnBuilder* builder_;
  const PushText* push_text_;
  std::vector<XmlDecoder> children_;
  std::unordered_map<std::string_view, std::size_t> fields_by_name_;
  std::optional<std::size_t> text_field_;
  std::vector<XmlDecoder*> open_arrays_;  // of the struct that is being decoded
  std::size_t elements_ = 0;              // of an open array
};

}  // namespace treefold
