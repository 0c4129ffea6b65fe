#include "values/xml/decoder.h"

#include <set>

#include "base/strings.h"
#include "values/inference.h"
#include "values/type_text.h"
#include "values/xml/characters.h"
#include "values/xml/inner_markup.h"
#include "values/xml/order.h"
#include "values/xml/to_json.h"

namespace treefold {
namespace {

using Form = XmlTree::Form;

constexpr const char* kRepeated = "the element comes more than once, but its type is not an array";

// The innermost element says the line.
void place(BadValue& bad, const XmlTree& tree, XmlTree::Index node) {
  if (bad.row == 0) bad.row = tree.nodes[node].line;
}

bool has_attributes(const XmlTree& tree, XmlTree::Index node) {
  return node + 1 < tree.nodes[node].end && tree.is_attribute(node + 1);
}

}  // namespace

const TypePtr& blank_xml_type() {
  static const TypePtr type = std::make_shared<Type>(Type{.kind = Kind::string, .inferred = true});
  return type;
}

XmlDecoder::XmlDecoder(ColumnBuilder& builder, const XmlDecoding& decoding, const XmlDecoder* parent,
                       const Field* field)
    : builder_(&builder), decoding_(&decoding), parent_(parent), field_(field) {
  if (parent != nullptr) uri_ = parent->uri_;
  if (parent == nullptr && builder.type().document) {
    const XmlDocument& document = *builder.type().document;
    if (const std::string* uri = document.prefixes.uri_of(prefix_in(document.record))) uri_ = *uri;
  }
  if (field != nullptr) {
    const bool is_attribute = field->name.starts_with('@');
    local_name_ = field->name;
    if (is_attribute) uri_ = "";
    if (field->xml && field->xml->uri) is_foreign_ = std::exchange(uri_, *field->xml->uri) != *field->xml->uri;
    if (is_foreign_) local_name_ = local_name(local_name_);
    if (is_attribute && !local_name_.starts_with('@')) {
      attribute_name_ = std::make_unique<std::string>("@" + std::string(local_name_));
      local_name_ = *attribute_name_;
    }
    local_name_.copy(padded_name_.data(), padded_name_.size());
  }
  if (!builder.is_read()) return;
  const Type& type = builder.type();
  children_.reserve(type.is_list() ? 1 : type.fields.size());
  if (type.is_list()) children_.emplace_back(builder.child(0), decoding, this);
  for (std::size_t i = 0; i < type.fields.size(); ++i) {
    const Field& member = type.fields[i];
    fields_by_name_.emplace(children_.emplace_back(builder.child(i), decoding, this, &member).local_name_, i);
    if (member.name == kXmlText) text_field_ = i;
    if (member.name == kXmlOrder && member.type->kind == Kind::string) order_field_ = i;
    if (member.type->kind != Kind::array) continue;
    if (member.name == kXmlChildren && member.type->element->kind == Kind::structure) sequence_field_ = i;
    if (type.allowed) sure_arrays_.push_back(i);
  }
}

void XmlDecoder::misfit(const Type& type, std::string message, std::string hint) const {
  if (type.inferred && decoding_->is_guess) throw WrongGuess();
  throw BadValue(std::move(message), std::move(hint));
}

XmlDecoding::Path XmlDecoder::path() const {
  XmlDecoding::Path names = parent_ != nullptr ? parent_->path() : XmlDecoding::Path();
  if (field_ != nullptr) names.push_back(field_->name);
  return names;
}

void XmlDecoder::note(XmlLoss loss) {
  const auto bit = static_cast<std::uint8_t>(1U << static_cast<unsigned>(loss));
  if ((std::exchange(noted_losses_, noted_losses_ | bit) & bit) == 0 && decoding_->on_loss)
    decoding_->on_loss(loss, path());
}

// For an element that becomes JSON.
void XmlDecoder::note_losses_below(const XmlTree& tree, XmlTree::Index node) {
  for (XmlTree::Index below = node; decoding_->on_loss && below < tree.nodes[node].end; ++below) {
    if (!tree.nodes[below].has_elements) continue;
    if (tree.is_mixed(below)) note(XmlLoss::place_of_text);
    XmlTree::Index last = below;
    for (const XmlTree::Group& group : tree.children_by_name(below)) {
      if (group.nodes.front() < std::exchange(last, group.nodes.back())) note(XmlLoss::order);
    }
  }
}

void XmlDecoder::decode(const XmlTree& tree, XmlTree::Index node) try {
  if (tree.form(node) == Form::nil) return builder_->push_missing();
  const Type& type = builder_->type();
  switch (type.kind) {
    case Kind::structure:
      return decode_struct(tree, node);
    case Kind::map:
      return decode_map(tree, node);
    case Kind::array:
      return decode_wrapped_array(tree, node);
    case Kind::json:
      note_losses_below(tree, node);
      append_as_json(builder_->text_bytes(), tree, {&node, 1});
      return builder_->end_text();
    default:
      return tree.form(node) == Form::plain && !type.is_xml ? decode_text(text_of(tree, node))
                                                            : decode_all_text(tree, node);
  }
} catch (BadValue& bad) {
  place(bad, tree, node);
  throw;
}

void XmlDecoder::decode_all_text(const XmlTree& tree, XmlTree::Index node) {
  const Type& type = builder_->type();
  if (!type.is_xml && (type.kind != Kind::string || type.inferred || !decoding_->takes_all_text ||
                       !decoding_->takes_all_text(path()))) {
    misfit(type, fmt::format("the element has attributes or children, so it is no {}", type_name(type)),
           "its text is the field #text below it");
  }
  if (has_attributes(tree, node)) {
    if (type.is_xml && decoding_->is_guess) throw WrongGuess();
    note(XmlLoss::attributes);
  }
  if (type.is_xml) {
    append_inner_markup(builder_->text_bytes(), tree, node);
    return builder_->end_text();
  }
  Bytes text;
  tree.append_all_text(text, node);
  decode_text(view(text));
}

XmlDecoder* XmlDecoder::begin_field(std::optional<std::size_t> field) {
  if (!field || !children_[*field].builder_->is_read()) return nullptr;
  children_[*field].builder_->pad_to(builder_->size(), State::absent);
  return &children_[*field];
}

void XmlDecoder::decode_as_field(const XmlTree& tree, XmlTree::Index node, std::size_t field) {
  if (XmlDecoder* value = begin_field(field)) value->decode(tree, node);
  builder_->end_struct();
}

void XmlDecoder::decode_struct(const XmlTree& tree, XmlTree::Index node) {
  for (XmlDecoder* array : open_arrays_) array->elements_ = 0;  // after a throw
  open_arrays_.clear();
  const bool has_markup = text_field_ && builder_->type().fields[*text_field_].type->is_xml;
  const bool has_own_children = !has_markup && !sequence_field_;
  std::size_t field = 0;
  std::size_t last_element = 0;
  bool is_in_order = true;
  tree.each_child(node, [&](XmlTree::Index child) {
    const bool is_attribute = tree.is_attribute(child);
    if (!is_attribute && !has_own_children) return;
    field = find_field(tree, child, field);
    if (!is_attribute) is_in_order &= std::exchange(last_element, field) <= field;
    XmlDecoder& member = children_[field];
    if (!member.builder_->is_read()) return;
    try {
      decode_member(tree, child, node, field);
    } catch (BadValue& bad) {
      if (member.elements_ != 0) bad.inside(fmt::format("[{}]", member.elements_ - 1));
      bad.inside(spell_name(member.field_->name));
      place(bad, tree, child);
      throw;
    }
  });
  for (XmlDecoder* array : open_arrays_) array->builder_->end_list();
  if (!is_in_order) decode_order(tree, node);
  if (sequence_field_) {
    if (XmlDecoder* sequence = begin_field(sequence_field_)) sequence->decode_sequence(tree, node);
  } else if (has_markup) {
    if (XmlDecoder* markup = begin_field(text_field_)) {
      append_inner_markup(markup->builder_->text_bytes(), tree, node);
      markup->builder_->end_text();
    }
  } else if (!text_of(tree, node).empty()) {
    decode_own_text(tree, node);
  }
  for (const std::size_t array : sure_arrays_) {
    if (children_[array].builder_->size() <= builder_->size() && begin_field(array) != nullptr)
      children_[array].builder_->end_list();
  }
  builder_->end_struct();
}

void XmlDecoder::decode_member(const XmlTree& tree, XmlTree::Index child, XmlTree::Index parent, std::size_t field) {
  XmlDecoder& member = children_[field];
  const Kind kind = member.builder_->type().kind;
  if (member.builder_->size() > builder_->size()) {
    if (kind == Kind::json) return;  // the first of its name has added them all
    misfit(builder_->type(), kRepeated, "make its type array<...>");
  }
  member.builder_->pad_to(builder_->size(), State::absent);
  if (kind == Kind::array) {
    if (member.elements_++ == 0) open_arrays_.push_back(&member);
    return member.children_.front().decode(tree, child);
  }
  if (kind != Kind::json) return member.decode(tree, child);
  std::vector<XmlTree::Index> group;
  tree.each_child(parent, [&](XmlTree::Index sibling) {
    if (tree.name(sibling) == tree.name(child) && find_field(tree, sibling, field) == field) group.push_back(sibling);
  });
  member.decode_group(tree, group, builder_->type());
}

// For an element whose children are not in the order of the fields.
void XmlDecoder::decode_order(const XmlTree& tree, XmlTree::Index node) {
  const Type& type = builder_->type();
  if (!order_field_ && type.inferred && !type.is_unordered && decoding_->is_guess) throw WrongGuess();
  std::vector<XmlRun> runs;
  tree.each_child(node, [&](XmlTree::Index child) {
    if (tree.is_attribute(child)) return;
    const std::size_t field = find_field(tree, child, runs.empty() ? 0 : runs.back().field);
    if (!order_field_ && !children_[field].builder_->is_read()) return;
    if (runs.empty() || runs.back().field != field) runs.push_back({field, 0});
    ++runs.back().count;
  });
  if (XmlDecoder* order = begin_field(order_field_)) {
    append_order(order->builder_->text_bytes(), type, runs);
    order->builder_->end_text();
  }
  std::ranges::sort(runs, {}, &XmlRun::field);
  if (!order_field_ && std::ranges::adjacent_find(runs, {}, &XmlRun::field) != runs.end()) note(XmlLoss::order);
}

// For the array `#children`. The spaces between them count only beside other text.
void XmlDecoder::decode_sequence(const XmlTree& tree, XmlTree::Index node) {
  XmlDecoder& entry = children_.front();
  const auto add_text = [&](XmlTree::Index text) {
    if (!entry.text_field_)
      misfit(entry.builder_->type(), "the element has text, which its type has no field for",
             "add the field \"#text\"");
    if (XmlDecoder* member = entry.begin_field(entry.text_field_)) member->decode_text(tree.text(text));
    entry.builder_->end_struct();
  };
  if (!tree.nodes[node].has_elements && !is_xml_blank(tree.text(node))) add_text(node);
  tree.each_part(node, [&](XmlTree::Index part) {
    if (tree.form(part) == Form::text) return tree.is_mixed(node) ? add_text(part) : void();
    if (tree.is_attribute(part)) return;
    try {
      entry.decode_as_field(tree, part, entry.find_field(tree, part, 0));
    } catch (BadValue& bad) {
      bad.inside(spell_name(tree.name(part)));
      throw;
    }
  });
  builder_->end_list();
}

// Spaces alone are layout, unless they stand where other elements have text.
void XmlDecoder::decode_own_text(const XmlTree& tree, XmlTree::Index node) {
  const std::string_view text = text_of(tree, node);
  if (!text_field_) {
    if (is_xml_blank(text)) return;
    misfit(builder_->type(), fmt::format("the element has the text {}, which its type has no field for", excerpt(text)),
           "add the field \"#text\"");
  }
  XmlDecoder* member = begin_field(text_field_);
  if (member == nullptr || (member->builder_->type().kind != Kind::string && is_xml_blank(text))) return;
  if (tree.is_mixed(node)) note(XmlLoss::place_of_text);
  try {
    member->decode_text(text);
  } catch (BadValue& bad) {
    bad.inside(spell_name(kXmlText));
    throw;
  }
}

void XmlDecoder::decode_map(const XmlTree& tree, XmlTree::Index node) {
  XmlDecoder& entry = children_.front();
  const auto add_entry = [&](std::string_view key, const auto& decode_value) {
    try {
      entry.children_[0].decode_text(key);
      decode_value(entry.children_[1]);
      entry.builder_->end_struct();
    } catch (BadValue& bad) {
      bad.inside(spell_name(key));
      throw;
    }
  };
  XmlTree::Index last = node;
  for (const XmlTree::Group& group : tree.children_by_name(node)) {
    if (group.nodes.front() < std::exchange(last, group.nodes.back())) note(XmlLoss::order);
    add_entry(group.name, [&](XmlDecoder& value) { value.decode_group(tree, group.nodes, builder_->type()); });
  }
  if (tree.is_mixed(node)) note(XmlLoss::place_of_text);
  if (!is_xml_blank(tree.text(node)))
    add_entry(kXmlText, [&](XmlDecoder& value) { value.decode_text(tree.text(node)); });
  builder_->end_list();
}

// An array that is no field has no name to repeat, so an element stands around its items.
void XmlDecoder::decode_wrapped_array(const XmlTree& tree, XmlTree::Index node) {
  if (!is_xml_blank(tree.text(node))) return decode_text(tree.text(node));
  tree.each_child(node, [&](XmlTree::Index child) { children_.front().decode(tree, child); });
  builder_->end_list();
}

void XmlDecoder::decode_group(const XmlTree& tree, std::span<const XmlTree::Index> group, const Type& parent) {
  const Kind kind = builder_->type().kind;
  if (kind == Kind::array) {
    for (const XmlTree::Index node : group) children_.front().decode(tree, node);
    return builder_->end_list();
  }
  if (group.size() == 1) return decode(tree, group.front());
  if (kind != Kind::json) misfit(parent, kRepeated, "make its type array<...>");
  for (const XmlTree::Index node : group) note_losses_below(tree, node);
  append_as_json(builder_->text_bytes(), tree, group);
  builder_->end_text();
}

void XmlDecoder::decode_text(std::string_view text) {
  const Type& type = builder_->type();
  if (type.kind == Kind::string && type.max_length == 0) {
    if (&type == blank_xml_type().get() && !is_xml_blank(text)) throw WrongGuess();
    return builder_->push(text);
  }
  if (type.kind == Kind::json) {
    append_as_json(builder_->text_bytes(), text);
    return builder_->end_text();
  }
  if (type.kind == Kind::null && type.inferred) throw WrongGuess();
  if (type.kind == Kind::string) return decoding_->push_text(*builder_, text);
  if (type.kind != Kind::binary && is_xml_blank(text)) return builder_->push_missing();
  if (type.is_nested()) {
    throw BadValue(fmt::format("the text {} is no {}", excerpt(text), brief_type_name(type)), "state the type json");
  }
  if (type.inferred) return decoding_->push_text(*builder_, text);
  // A stated type also reads XML Schema's spellings: spaces around a value, 1 and 0, and base64 in lines.
  text = trim(text);
  if (type.kind == Kind::boolean && (text == "1" || text == "0")) return builder_->push(text == "1");
  if (type.kind != Kind::binary) return decoding_->push_text(*builder_, text);
  std::string base64(text);
  std::erase_if(base64, is_space);
  decoding_->push_text(*builder_, base64);
}

std::string_view XmlDecoder::text_of(const XmlTree& tree, XmlTree::Index node) const {
  const std::string_view text = tree.text(node);
  if (!text.empty()) return text;
  const Field* field = field_ == nullptr && parent_ != nullptr ? parent_->field_ : field_;
  return field != nullptr && field->xml && field->xml->if_empty ? *field->xml->if_empty : text;
}

inline bool XmlDecoder::is_field_of(const XmlTree& tree, XmlTree::Index child) const {
  const char* name = local_name_.size() <= padded_name_.size() ? padded_name_.data() : local_name_.data();
  return xml::equal_padded(tree.name(child), {name, local_name_.size()}) &&
         tree.nodes[child].is_foreign == is_foreign_ && (!is_foreign_ || tree.space(child).uri == uri_);
}

// Elements mostly come in the order of the fields, or again, or after one that is left out.
inline std::size_t XmlDecoder::find_field(const XmlTree& tree, XmlTree::Index child, std::size_t expected) const {
  const auto is_it = [&](std::size_t field) {
    return field < children_.size() && children_[field].is_field_of(tree, child);
  };
  if (is_it(expected + 1)) return expected + 1;
  if (is_it(expected)) return expected;
  return is_it(expected + 2) ? expected + 2 : look_up_field(tree, child);
}

std::size_t XmlDecoder::look_up_field(const XmlTree& tree, XmlTree::Index child) const {
  const std::string_view name = tree.name(child);
  const Type& type = builder_->type();
  std::optional<std::size_t> alike;
  for (auto [at, end] = fields_by_name_.equal_range(name); at != end; ++at) {
    if (children_[at->second].is_field_of(tree, child)) return at->second;
    if (type.fields[at->second].name == name) alike = at->second;
  }
  // A stated type need not know the namespaces.
  if (type.inferred && decoding_->is_guess && (!alike || type.fields[*alike].xml)) throw WrongGuess();
  if (const auto found = fields_by_name_.find(with_prefix(name, tree.space(child).prefix));
      found != fields_by_name_.end())
    return found->second;
  if (alike) return *alike;
  BadValue bad(fmt::format("the stated type has no field {}", excerpt(name)), std::string(kUnknownFieldHint));
  place(bad, tree, child);
  throw BadValue(bad);
}

}  // namespace treefold
