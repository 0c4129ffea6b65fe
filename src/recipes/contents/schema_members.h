// A schema's members as they are shown to a user, and the output fields that stand for them.
#pragma once

#include "base/errors.h"
#include "schemas/fit.h"
#include "treefold/workbench/schemas.h"

namespace treefold {

inline Error no_contract_error(const Text& path) {
  return mapping_error("bad-schema", path.span, fmt::format("{} is neither an XSD nor a JSON Schema", path.value));
}

// As `load_contract`, but a saved schema is an error.
inline SchemaPtr contract_at(const Text& path) {
  if (SchemaPtr schema = load_contract(path)) return schema;
  throw no_contract_error(path);
}

// A member, with a JSON array seen as one that repeats.
struct ShownMember {
  explicit ShownMember(const SchemaMember& member) : shape(&member.node->shape()), repeats(member.repeats) {
    if (shape->form != SchemaShape::Form::array) return;
    shape = &shape->element->shape();
    repeats = true;
  }

  [[nodiscard]] bool is_object() const { return shape->form == SchemaShape::Form::object; }
  // Of an XML element that has attributes too.
  [[nodiscard]] const SchemaMember* text() const { return shape->find(kXmlText); }

  const SchemaShape* shape;
  bool repeats;
};

// For each of the shape's members, the field of `owner` that stands for it, or null. `owner` may be null.
inline std::vector<const GivenField*> given_for_members(const SchemaShape& shape, const GivenField* owner,
                                                        bool is_xml) {
  std::vector<const GivenField*> given(shape.members.size());
  if (owner == nullptr) return given;
  for (const GivenField& field : owner->fields) {
    const SchemaMember* member = member_for({.name = field.name}, shape, is_xml);
    if (member != nullptr && given[member - shape.members.data()] == nullptr)
      given[member - shape.members.data()] = &field;
  }
  return given;
}

// Whether it is one value, which is an element's text.
inline bool is_plain_value(const GivenField* given) {
  return given != nullptr && !given->is_node && given->fields.empty();
}

}  // namespace treefold
