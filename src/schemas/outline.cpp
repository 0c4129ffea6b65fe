#include "schemas/outline.h"

#include "base/strings.h"
#include "schemas/schema.h"
#include "values/xml/names.h"

namespace treefold {
namespace {

class NodeFields final : public AllowedFields {
 public:
  NodeFields(const SchemaNode& node, SchemaPtr schema) : node_(&node), schema_(std::move(schema)) {}

  [[nodiscard]] std::vector<std::string> names() const override { return node_->shape().names(); }
  [[nodiscard]] TypePtr type_of(std::size_t index) const override {
    const SchemaMember& member = node_->shape().members[index];
    const TypePtr type = type_without_data(*member.node, schema_);
    return member.repeats ? array_type(type) : type;
  }

 private:
  const SchemaNode* node_;
  SchemaPtr schema_;
};

TypePtr type_within(const SchemaNode& node, const SchemaPtr& schema, std::size_t lists) {
  constexpr std::size_t kMostLists = 16;  // an array may be of itself
  const SchemaShape& shape = node.shape();
  if (shape.form == SchemaShape::Form::plain) return shape.type;
  if (shape.form == SchemaShape::Form::object) return allowing_struct({}, node, schema);
  if (shape.form == SchemaShape::Form::open || lists == kMostLists)
    return schema->is_xsd() ? xml_type() : plain_type(Kind::json);
  const TypePtr element = type_within(*shape.element, schema, lists + 1);
  return shape.form == SchemaShape::Form::array ? array_type(element) : map_type(plain_type(Kind::string), element);
}

}  // namespace

const SchemaMember* SchemaShape::find(std::string_view name, const std::string* uri) const {
  const bool is_attribute = name.starts_with('@');
  const auto found = std::ranges::find_if(members, [&](const SchemaMember& member) {
    if (uri == nullptr) return member.name == name;
    if (member.uri != *uri || member.name.starts_with('@') != is_attribute) return false;
    return member.name == name || local_name(member.name) == name.substr(is_attribute ? 1 : 0);
  });
  return found == members.end() ? nullptr : &*found;
}

std::vector<std::string> SchemaShape::names() const {
  std::vector<std::string> all;
  std::ranges::transform(members, std::back_inserter(all), &SchemaMember::name);
  return all;
}

std::string brief_member_list(std::span<const SchemaMember> members) {
  constexpr std::size_t kMostShown = 12;
  std::vector<std::string> names;
  for (const SchemaMember& member : members) names.push_back(member.name);
  return list_first(names, kMostShown);
}

const SchemaNode& open_node() {
  static const SchemaNode node([] { return SchemaShape(); });
  return node;
}

TypePtr allowing_struct(std::vector<Field> fields, const SchemaNode& node, const SchemaPtr& schema) {
  return std::make_shared<const Type>(Type{.kind = Kind::structure,
                                           .inferred = true,
                                           .fields = std::move(fields),
                                           .allowed = std::make_shared<NodeFields>(node, schema)});
}

TypePtr type_without_data(const SchemaNode& node, const SchemaPtr& schema) { return type_within(node, schema, 0); }

}  // namespace treefold
