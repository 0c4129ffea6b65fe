#include "formats/xml/shape.h"

#include "base/limits.h"
#include "values/xml/decoder.h"

namespace treefold {

XmlShape::XmlShape(const Reading& reading, std::vector<std::string> path)
    : reading_(&reading), path_(std::move(path)), is_map_(reading.object_kinds(path_) == Kind::map) {
  if (is_map_) values_ = new_member("value");
}

void XmlShape::observe(const XmlTree& tree, XmlTree::Index node) {
  if (tree.form(node) == XmlTree::Form::nil || has_too_many_names_) return;
  if (is_map_) return observe_entries(tree, node);
  observe_text(tree.text(node));
  if (tree.form(node) == XmlTree::Form::parent) observe_members(tree, node);
}

void XmlShape::observe_text(std::string_view text) {
  if (is_xml_blank(text)) {
    has_blank_ = true;
    return;
  }
  has_text_ = true;
  cells_.observe(text, 0, {reading_->dates});
}

void XmlShape::observe_members(const XmlTree& tree, XmlTree::Index node) {
  ++parents_;
  std::size_t place = 0;
  tree.each_child(node, [&](XmlTree::Index child) {
    const std::string_view name = tree.name(child);
    if (++place >= members_.size() || members_[place].name != name) {
      const auto found = members_by_name_.find(name);
      place = found != members_by_name_.end() ? found->second : members_.size();
    }
    if (place == members_.size()) {
      has_too_many_names_ = place == kMaxColumns;
      if (has_too_many_names_) return;
      members_by_name_.emplace(members_.emplace_back(new_member(name)).name, place);
    }
    Member& member = members_[place];
    member.repeats |= std::exchange(member.last_parent, parents_) == parents_;
    member.shape->observe(tree, child);
  });
}

void XmlShape::observe_entries(const XmlTree& tree, XmlTree::Index node) {
  for (const auto& group : tree.children_by_name(node)) {
    values_.repeats |= group.size() > 1;
    for (const XmlTree::Index child : group) values_.shape->observe(tree, child);
  }
  has_text_ |= !is_xml_blank(tree.text(node));
}

XmlShape::Member XmlShape::new_member(std::string_view name) const {
  std::vector<std::string> path = path_;
  path.emplace_back(name);
  return {.name = std::string(name), .shape = std::make_unique<XmlShape>(*reading_, std::move(path))};
}

TypePtr XmlShape::type(bool& wavers) const {
  if (is_map_ || has_too_many_names_) {
    wavers |= is_map_ && !has_text_;  // the element's own text is one more entry, of any type
    const bool is_uniform = is_map_ && !has_text_;
    return as_inferred(
        map_type(plain_type(Kind::string), is_uniform ? type_of(values_, wavers) : plain_type(Kind::json)));
  }
  if (parents_ == 0) return text_type(wavers);
  std::vector<Field> fields;
  fields.reserve(members_.size() + 1);
  for (const Member& member : members_) fields.push_back({member.name, type_of(member, wavers)});
  std::ranges::stable_partition(fields, [](const Field& field) { return field.name.starts_with('@'); });
  if (has_text_) fields.push_back({std::string(kXmlText), text_type(wavers)});
  return as_inferred(struct_type(std::move(fields)));
}

TypePtr XmlShape::type_of(const Member& member, bool& wavers) {
  const TypePtr type = member.shape->type(wavers);
  return member.repeats ? as_inferred(array_type(type)) : type;
}

TypePtr XmlShape::text_type(bool& wavers) const {
  if (has_blank_ && !has_text_) return blank_xml_type();
  const CellFacts::Verdict verdict = cells_.verdict("");
  wavers |= verdict.wavers;
  return verdict.type;
}

}  // namespace treefold
