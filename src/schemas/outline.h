// The structure that an XSD or a JSON Schema describes. It is a graph, since schemas are recursive, and each node is
// unfolded when it is first asked for.
#pragma once

#include <functional>
#include <mutex>

#include "values/type.h"

namespace treefold {

class SchemaNode;

// Of an XML element, these are also its attributes as `@name`, and its text as `#text`.
struct SchemaMember {
  std::string name;
  const SchemaNode* node = nullptr;
  std::optional<std::string> uri;  // in XML
  bool is_required = false;
  bool repeats = false;  // in XML. JSON has arrays
  bool is_nillable = false;
  bool is_alternative = false;   // in a choice
  bool is_first_choice = false;  // it is required if each choice is made for its first branch
  std::optional<std::string> fixed;
  std::optional<std::string> if_empty;  // of an element: its default, or what is fixed
};

struct SchemaShape {
  enum class Form : std::uint8_t {
    open,  // anything
    plain,
    object,
    array,
    map,
  };

  Form form = Form::open;
  TypePtr type;                         // plain
  bool data_gives_type = false;         // plain: the places of a number, or whether a date can be one of ours
  std::string type_name;                // plain: as the schema has it
  std::vector<std::string> choices;     // plain
  const SchemaNode* element = nullptr;  // array, map

  std::vector<SchemaMember> members;   // object, in their order
  const SchemaNode* others = nullptr;  // object: what else it may have
  std::size_t others_place = 0;        // before this member
  bool names_others = false;           // the schema says so, and is not merely silent

  bool takes_any_attribute = false;

  // An element's name is without its prefix, and `uri` tells those of one name apart.
  [[nodiscard]] const SchemaMember* find(std::string_view name, const std::string* uri = nullptr) const;
  [[nodiscard]] std::vector<std::string> names() const;
  // Rises with the order of `members`. Null stands for the others, which lie between two of them.
  [[nodiscard]] std::size_t rank_of(const SchemaMember* member) const {
    return member != nullptr ? (2 * static_cast<std::size_t>(member - members.data())) + 1 : 2 * others_place;
  }
};

// For any threads at once. It lives as long as its schema.
class SchemaNode {
 public:
  explicit SchemaNode(std::function<SchemaShape()> unfold) : unfold_(std::move(unfold)) {}

  [[nodiscard]] const SchemaShape& shape() const {
    std::call_once(is_unfolded_, [this] { shape_ = unfold_(); });
    return shape_;
  }

 private:
  std::function<SchemaShape()> unfold_;
  mutable std::once_flag is_unfolded_;
  mutable SchemaShape shape_;
};

const SchemaNode& open_node();

// For a message: the names of the first few.
std::string brief_member_list(std::span<const SchemaMember> members);

class Schema;
using SchemaPtr = std::shared_ptr<const Schema>;

// A struct of the fields that occur, which allows the node's other members too.
TypePtr allowing_struct(std::vector<Field> fields, const SchemaNode& node, const SchemaPtr& schema);
// For a value that does not occur.
TypePtr type_without_data(const SchemaNode& node, const SchemaPtr& schema);

}  // namespace treefold
