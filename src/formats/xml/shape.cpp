#include "formats/xml/shape.h"

#include <numeric>
#include <queue>

#include "base/limits.h"
#include "base/strings.h"
#include "formats/contract.h"
#include "values/xml/decoder.h"

namespace treefold {
namespace {

// Deeper elements are kept as markup, since the mapping that leads back from their tables would be too deep.
constexpr std::size_t kMostLosslessLevels = 32;

// A schema that allows more places than this does not mean all of them to be written.
constexpr int kPlacesOfMoney = 2;

// The schema's node for an element's own text, if it may have any.
const SchemaNode* text_node_of(const SchemaNode* node) {
  if (node == nullptr || node->shape().form != SchemaShape::Form::object) return node;
  const SchemaMember* text = node->shape().find(kXmlText);
  return text != nullptr ? text->node : nullptr;
}

}  // namespace

XmlShape::XmlShape(XmlShapes& all, std::vector<std::string> path, const SchemaNode* node)
    : all_(&all),
      path_(std::move(path)),
      node_(node),
      content_(all.reading.stated_content(path_)),
      is_map_(all.reading.stated_kinds(path_) == Kind::map) {
  const SchemaNode* text = text_node_of(node);
  if (content_ != XmlContent::sequence && text != nullptr && text->shape().form == SchemaShape::Form::open)
    content_ = XmlContent::markup;
  if (is_map_) values_.shape = shape_below("value", nullptr);
  if (content_ != XmlContent::sequence) return;
  values_.shape = shape_below(kXmlChildren, node);
  values_.shape->is_entry_ = true;
  values_.shape->content_ = XmlContent::fields;
}

std::unique_ptr<XmlShape> XmlShape::shape_below(std::string_view name, const SchemaNode* node) const {
  std::vector<std::string> path = path_;
  path.emplace_back(name);
  return std::make_unique<XmlShape>(*all_, std::move(path), node);
}

void XmlShape::observe(const XmlTree& tree, XmlTree::Index node) {
  all_->has_nil |= tree.form(node) == XmlTree::Form::nil;
  all_->has_namespaces |= tree.nodes[node].space != 0 && !tree.is_attribute(node);
  if (tree.form(node) == XmlTree::Form::nil || (has_too_many_names_ && !all_->is_lossless)) return;
  if (is_map_) return observe_entries(tree, node);
  is_mixed_ |= tree.is_mixed(node) || (tree.nodes[node].has_elements && path_.size() >= kMostLosslessLevels);
  if (content_ != XmlContent::sequence) {
    observe_text(tree.text(node));
  } else if (!is_xml_blank(tree.text(node))) {
    values_.shape->has_text_ = true;
  }
  if (tree.form(node) == XmlTree::Form::parent) observe_members(tree, node);
}

void XmlShape::observe_text(std::string_view text) {
  if (is_xml_blank(text)) {
    has_blank_ = true;
    has_spaces_ |= !text.empty();
    return;
  }
  has_text_ = true;
  if (node_ == nullptr) cells_.observe(text, 0, {all_->reading.dates});
  if (node_ != nullptr || all_->is_lossless) texts_.observe(text);
}

bool XmlShape::Member::is_of(const XmlTree& tree, XmlTree::Index node) const {
  return tree.nodes[node].is_foreign == is_foreign && tree.name(node) == name &&
         (!is_foreign || tree.space(node).uri == uri);
}

XmlShape::Member* XmlShape::member_for(const XmlTree& tree, XmlTree::Index child, std::size_t& place) {
  ++place;
  if (place < members_.size() && members_[place].is_of(tree, child)) return &members_[place];
  const std::string_view name = tree.name(child);
  for (auto [at, end] = members_by_name_.equal_range(name); at != end; ++at) {
    place = at->second;
    if (members_[place].is_of(tree, child)) return &members_[place];
  }
  place = members_.size();
  if (place >= kMaxColumns && !(all_->is_lossless && tree.is_attribute(child))) {
    has_too_many_names_ = true;
    return nullptr;
  }
  const XmlNamespace& space = tree.space(child);
  Member& member =
      members_.emplace_back(Member{std::string(name), space.uri, space.prefix, tree.nodes[child].is_foreign});
  members_by_name_.emplace(member.name, place);
  const SchemaNode* node = nullptr;
  if (node_ != nullptr) {
    const SchemaShape& shape = node_->shape();
    member.declared = shape.find(name, &space.uri);
    const bool is_open = shape.form == SchemaShape::Form::open;
    const bool may_be = tree.is_attribute(child) ? shape.takes_any_attribute || is_open ||
                                                       space.uri == kXmlSchemaInstance || name.starts_with("@xmlns:")
                                                 : shape.others != nullptr || is_open;
    if (member.declared == nullptr && !may_be && all_->reading.contract->validates) return &member;
    static const SchemaNode text(
        [] { return SchemaShape{.form = SchemaShape::Form::plain, .type = plain_type(Kind::string)}; });
    if (may_be) node = tree.is_attribute(child) ? &text : &open_node();
    if (member.declared != nullptr) node = member.declared->node;
  }
  const bool has_namesake = member.is_foreign && members_by_name_.count(member.name) > 1;
  member.shape = shape_below(has_namesake ? with_prefix(name, space.prefix) : std::string(name), node);
  return &member;
}

void XmlShape::observe_members(const XmlTree& tree, XmlTree::Index node) {
  ++parents_;
  std::size_t place = 0;
  Member* before = nullptr;
  tree.each_child(node, [&](XmlTree::Index child) {
    const bool is_element = !tree.is_attribute(child);
    if (is_element && (content_ == XmlContent::markup ||
                       (is_mixed_ && all_->is_lossless && content_ == XmlContent::fields && node_ == nullptr)))
      return;
    XmlShape& owner = is_element && content_ == XmlContent::sequence ? *values_.shape : *this;
    Member* member = owner.member_for(tree, child, place);
    if (member == nullptr || !member->shape) return;
    member->shape->observe(tree, child);
    if (member->declared != nullptr && member->declared->if_empty && tree.text(child).empty())
      member->shape->observe_text(*member->declared->if_empty);
    if (&owner != this || !is_element) return;

    member->repeats |= std::exchange(member->last_parent, parents_) == parents_;
    if (Member* earlier = std::exchange(before, member); earlier != nullptr && earlier != member)
      earlier->followers.insert(place);
  });
}

void XmlShape::observe_entries(const XmlTree& tree, XmlTree::Index node) {
  for (const XmlTree::Group& group : tree.children_by_name(node)) {
    values_.repeats |= group.nodes.size() > 1;
    for (const XmlTree::Index child : group.nodes) values_.shape->observe(tree, child);
  }
  has_text_ |= !is_xml_blank(tree.text(node));
}

bool XmlShape::is_markup() const {
  const bool must_be = all_->is_lossless && content_ == XmlContent::fields && node_ == nullptr && !is_entry_ &&
                       (is_mixed_ || has_too_many_names_);
  return must_be || content_ == XmlContent::markup;
}

Field XmlShape::field() const {
  if (!is_markup() && (is_map_ || has_too_many_names_)) {
    all_->inference.is_unstable |= is_map_ && !has_text_;  // the element's own text is one more entry, of any type
    TypePtr values = is_map_ && !has_text_ ? values_.shape->field().type : plain_type(Kind::json);
    if (is_map_ && !has_text_ && (values_.repeats || all_->reading.stated_kinds(values_.shape->path_) == Kind::array))
      values = as_inferred(array_type(values));
    return {.type = as_inferred(map_type(plain_type(Kind::string), values))};
  }
  bool is_unordered = false;
  std::vector<std::size_t> order = member_order(is_unordered);
  std::erase_if(order, [&](std::size_t at) {
    return !members_[at].shape || (is_markup() && !members_[at].name.starts_with('@'));
  });
  const bool is_object = node_ != nullptr ? node_->shape().form == SchemaShape::Form::object : parents_ != 0;
  const bool is_bare_markup =
      is_markup() && (node_ == nullptr || std::ranges::none_of(node_->shape().members, [](const SchemaMember& member) {
                        return member.name.starts_with('@');
                      }));
  if (order.empty() && !is_entry_ && content_ != XmlContent::sequence && (!is_object || is_bare_markup))
    return text_field(false);
  return {.type = struct_type_of(order, is_unordered && !is_markup())};
}

// Attributes come first. The order of the elements is the schema's, or else one that agrees with all that were seen,
// and in which the first seen goes first.
std::vector<std::size_t> XmlShape::member_order(bool& is_unordered) const {
  std::vector<std::size_t> order;
  std::vector<std::size_t> waits(members_.size());
  for (const Member& member : members_) {
    for (const std::size_t follower : member.followers) ++waits[follower];
  }
  std::priority_queue<std::size_t, std::vector<std::size_t>, std::greater<>> ready;
  for (std::size_t at = 0; at < waits.size(); ++at) {
    if (waits[at] == 0) ready.push(at);
  }
  while (!ready.empty()) {
    order.push_back(ready.top());
    ready.pop();
    for (const std::size_t follower : members_[order.back()].followers) {
      if (--waits[follower] == 0) ready.push(follower);
    }
  }
  if (order.size() != members_.size()) {
    order.resize(members_.size());
    std::iota(order.begin(), order.end(), 0);
  }
  std::ranges::stable_sort(order, {}, [&](std::size_t at) {
    const Member& member = members_[at];
    return std::pair(!member.name.starts_with('@'), node_ != nullptr ? node_->shape().rank_of(member.declared) : 0);
  });
  for (std::size_t place = 0; place < order.size(); ++place) waits[order[place]] = place;
  for (std::size_t at = 0; at < members_.size(); ++at) {
    is_unordered |=
        std::ranges::any_of(members_[at].followers, [&](std::size_t follower) { return waits[follower] < waits[at]; });
  }
  return order;
}

TypePtr XmlShape::struct_type_of(const std::vector<std::size_t>& order, bool is_unordered) const {
  std::vector<Field> fields;
  std::ranges::transform(order, std::back_inserter(fields), [&](std::size_t at) { return field_of(members_[at]); });
  const bool is_exact = all_->is_lossless || node_ != nullptr;
  const bool may_have_text = node_ == nullptr || text_node_of(node_) != nullptr || !all_->reading.contract->validates;
  if (content_ == XmlContent::sequence) {
    fields.push_back({std::string(kXmlChildren), as_inferred(array_type(values_.shape->field().type))});
  } else if (is_markup() || (!is_entry_ && text_node_of(node_) != nullptr) ||
             (may_have_text && (has_text_ || (has_spaces_ && all_->is_lossless && node_ == nullptr)))) {
    fields.push_back(text_field(true));
    fields.back().name = kXmlText;
  }
  if (is_unordered && is_exact) fields.push_back({std::string(kXmlOrder), plain_type(Kind::string)});
  if (is_unordered && !is_exact)
    all_->document.caveat = fmt::format("the children of {} come in several orders, and all get one",
                                        path_.empty() ? "the record" : join(path_, "."));
  if (node_ != nullptr && !is_entry_ && content_ != XmlContent::sequence && !is_markup())
    return allowing_struct(std::move(fields), *node_, all_->reading.contract->schema);
  return std::make_shared<const Type>(
      Type{.kind = Kind::structure, .inferred = true, .fields = std::move(fields), .is_unordered = is_unordered});
}

Field XmlShape::field_of(const Member& member) const {
  Field field = member.shape->field();
  XmlSpelling spelling = field.xml ? *field.xml : XmlSpelling();
  const bool is_element = !member.name.starts_with('@');
  if (!member.uri.empty() || (is_element && all_->has_namespaces)) spelling.uri = member.uri;
  if (all_->inherits_namespaces && is_element && !member.is_foreign) spelling.uri.reset();
  if (member.declared != nullptr) spelling.if_empty = member.declared->if_empty;
  field.xml = std::make_shared<const XmlSpelling>(std::move(spelling));
  field.name = member.declared != nullptr ? member.declared->name : member.name;
  const auto [first, end] = members_by_name_.equal_range(member.name);
  const bool has_namesake = std::any_of(first, end, [&](const auto& other) {
    return &members_[other.second] != &member && members_[other.second].shape;
  });
  if (has_namesake && member.declared == nullptr && (member.is_foreign || node_ != nullptr)) {
    field.name = with_prefix(
        member.name, member.uri.empty() ? "none" : all_->document.prefixes.prefix_for(member.uri, member.prefix));
  }
  const bool is_sure = member.declared != nullptr && (member.declared->repeats || all_->reading.contract->validates);
  const bool repeats = !is_entry_ && (is_sure ? member.declared->repeats : member.repeats);
  if (repeats || all_->reading.stated_kinds(member.shape->path_) == Kind::array) {
    field.type = as_inferred(array_type(field.type));
  } else {
    field.may_repeat = is_element && !is_entry_ && member.declared == nullptr;
  }
  return field;
}

// A column that stays text keeps its values, and XML has none of the options that the warnings about one name.
Field XmlShape::text_field(bool is_beside_others) const {
  const auto spelled = [](TypePtr type, bool trims_zeros) {
    const bool trims = trims_zeros && type->kind == Kind::decimal && type->scale > 0;
    return Field{.type = std::move(type), .xml = std::make_shared<const XmlSpelling>(std::nullopt, trims)};
  };
  if (is_markup()) return spelled(xml_type(), false);
  const SchemaNode* declared = text_node_of(node_);
  if (is_entry_ || (node_ != nullptr && declared == nullptr)) return spelled(plain_type(Kind::string), false);
  if (declared != nullptr) {
    const SchemaShape& shape = declared->shape();
    return shape.data_gives_type ? spelled(texts_.type_for(shape), all_->is_lossless && texts_.trims_zeros())
                                 : spelled(shape.type, shape.type->scale > kPlacesOfMoney);
  }
  if (has_blank_ && !has_text_) return spelled(blank_xml_type(), false);
  std::vector<std::string> path = path_;
  if (is_beside_others || path.empty()) path.emplace_back(is_beside_others ? kXmlText : "value");
  CellFacts::Verdict verdict = cells_.verdict(join(path, "."));
  all_->inference.is_unstable |= verdict.is_unstable;
  if (all_->is_lossless && !all_->reading.dates.has_formats()) {
    const bool is_null = has_blank_ && !is_beside_others;
    const bool loses_blanks = has_spaces_ || (is_null && (all_->has_nil || path.back().starts_with('@')));
    verdict.type = loses_blanks ? as_inferred(plain_type(Kind::string)) : texts_.exact_type(verdict.type);
    all_->document.nulls_are_empty |= is_null && verdict.type->kind != Kind::string;
  }
  if (verdict.warning && verdict.type->is_number()) {
    verdict.warning->span = all_->reading.span.place();
    all_->inference.warnings.push_back({std::move(path), std::move(*verdict.warning)});
  }
  return spelled(verdict.type, all_->is_lossless && texts_.trims_zeros());
}

}  // namespace treefold
