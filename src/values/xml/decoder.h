// Elements into column buffers, led by the type.
#pragma once

#include <array>
#include <functional>
#include <unordered_map>

#include "values/builder.h"
#include "values/xml/tree.h"

namespace treefold {

// What is inferred for elements that have all been blank: text, until one holds something.
const TypePtr& blank_xml_type();

// What a value does not keep of its element.
enum class XmlLoss : std::uint8_t { place_of_text, order, attributes };

struct XmlDecoding {
  using Path = std::vector<std::string>;

  // Adds a plain value, other than `json`.
  std::function<void(ColumnBuilder& builder, std::string_view text)> push_text;
  // Whether the element at a path is to give all the text in it.
  std::function<bool(const Path&)> takes_all_text;
  std::function<void(XmlLoss, const Path&)> on_loss;
  bool is_guess = false;  // the inferred types are those of a sample
};

class XmlDecoder {
 public:
  // Both must outlive the decoder, which cannot be moved.
  XmlDecoder(ColumnBuilder& builder, const XmlDecoding& decoding, const XmlDecoder* parent = nullptr,
             const Field* field = nullptr);

  // Adds the element's value. What does not fit a guessed type throws WrongGuess, and what does not fit any other
  // BadValue, whose `row` is the line. The builder may then hold part of the value.
  void decode(const XmlTree& tree, XmlTree::Index node);
  // For a struct: adds one that has the element's value in this field, and no other.
  void decode_as_field(const XmlTree& tree, XmlTree::Index node, std::size_t field);

 private:
  void decode_struct(const XmlTree& tree, XmlTree::Index node);
  void decode_member(const XmlTree& tree, XmlTree::Index child, XmlTree::Index parent, std::size_t field);
  void decode_own_text(const XmlTree& tree, XmlTree::Index node);
  void decode_sequence(const XmlTree& tree, XmlTree::Index node);
  void decode_order(const XmlTree& tree, XmlTree::Index node);
  void decode_all_text(const XmlTree& tree, XmlTree::Index node);
  void decode_map(const XmlTree& tree, XmlTree::Index node);
  void decode_wrapped_array(const XmlTree& tree, XmlTree::Index node);
  // All elements of one name in one parent.
  void decode_group(const XmlTree& tree, std::span<const XmlTree::Index> group, const Type& parent);
  void decode_text(std::string_view text);

  // Or what its schema has in the place of none.
  [[nodiscard]] std::string_view text_of(const XmlTree& tree, XmlTree::Index node) const;
  [[nodiscard]] bool is_field_of(const XmlTree& tree, XmlTree::Index child) const;
  [[nodiscard]] std::size_t find_field(const XmlTree& tree, XmlTree::Index child, std::size_t expected) const;
  [[nodiscard]] std::size_t look_up_field(const XmlTree& tree, XmlTree::Index child) const;
  // The field, if it is read, made ready for the value of the struct that is being decoded.
  XmlDecoder* begin_field(std::optional<std::size_t> field);
  [[noreturn]] void misfit(const Type& type, std::string message, std::string hint) const;
  [[nodiscard]] XmlDecoding::Path path() const;
  void note(XmlLoss loss);
  void note_losses_below(const XmlTree& tree, XmlTree::Index node);

  ColumnBuilder* builder_;
  const XmlDecoding* decoding_;
  const XmlDecoder* parent_;
  const Field* field_;
  std::string_view uri_;                         // of its elements
  std::string_view local_name_;                  // of its field, as a tree has it
  std::unique_ptr<std::string> attribute_name_;  // which `local_name_` then is
  std::array<char, 16> padded_name_{};           // `local_name_`, as far as it fits
  bool is_foreign_ = false;
  std::uint8_t noted_losses_ = 0;

  std::vector<XmlDecoder> children_;
  std::unordered_multimap<std::string_view, std::size_t> fields_by_name_;
  std::optional<std::size_t> text_field_;
  std::optional<std::size_t> sequence_field_;
  std::optional<std::size_t> order_field_;
  std::vector<std::size_t> sure_arrays_;  // by a schema: empty where there is no such element
  std::vector<XmlDecoder*> open_arrays_;  // of the struct that is being decoded
  std::size_t elements_ = 0;              // of an open array
};

}  // namespace treefold
