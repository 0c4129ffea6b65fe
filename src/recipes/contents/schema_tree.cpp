#include "recipes/contents/schema_tree.h"

#include <set>

namespace treefold {
namespace {

using MemberForm = SchemaShape::Form;
using Standing = SchemaField::Standing;

std::string type_label(const ShownMember& shown, bool is_xml) {
  if (const SchemaMember* text = shown.text()) return type_label(ShownMember(*text), is_xml);
  switch (shown.shape->form) {
    case MemberForm::open:
      return is_xml ? "any XML" : "any JSON";
    case MemberForm::array:
      return "array";
    case MemberForm::map:
      return "map";
    default:
      return shown.shape->type_name;
  }
}

// The writer supplies what is fixed.
bool needs_value(const SchemaMember& member) {
  return (member.is_required && !member.fixed) || member.name == kXmlText;
}

// The outline does not say where a choice ends, so alternatives that stand side by side count as one.
std::size_t unmade_choices(const SchemaShape& shape, std::span<const GivenField* const> given) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < shape.members.size(); ++i) {
    bool is_needed = false;
    bool is_made = false;
    for (; i < shape.members.size() && shape.members[i].is_alternative; ++i) {
      is_needed |= shape.members[i].is_first_choice && !shape.members[i].is_required;
      is_made |= given[i] != nullptr;
    }
    count += is_needed && !is_made ? 1 : 0;
  }
  return count;
}

SchemaField unnamed_field(const GivenField& given, Standing standing) {
  SchemaField field{.name = given.name, .standing = standing, .given = given.name};
  field.has_fields = field.starts_open = !given.fields.empty();
  for (const GivenField& inner : given.fields) field.fields.push_back(unnamed_field(inner, Standing::extra));
  return field;
}

class SchemaTree {
 public:
  SchemaTree(bool is_xml, const std::vector<NamePath>& unfolded, const std::vector<NameMatch>& matches)
      : is_xml_(is_xml), unfolded_(unfolded.begin(), unfolded.end()) {
    for (const NameMatch& match : matches) {
      NamePath path;
      for (const std::string& name : match.member) {
        above_matches_.insert(path);
        path.push_back(name);
      }
    }
  }

  // `is_wanted` says that a valid document has its owner.
  SchemaField field_for(const SchemaMember& member, const GivenField* given, bool is_wanted) {
    constexpr std::size_t kMostChoices = 300;
    // Required members may lead to each other without end.
    constexpr std::size_t kMostFieldsOpened = 2000;
    const ShownMember shown(member);
    const SchemaMember* text = shown.text();
    const std::vector<std::string>& choices = (text != nullptr ? text->node->shape() : *shown.shape).choices;
    SchemaField field{.name = member.name,
                      .type = type_label(shown, is_xml_),
                      .choices = {choices.begin(), choices.begin() + std::min(choices.size(), kMostChoices)},
                      .fixed = member.fixed,
                      .is_required = member.is_required || member.name == kXmlText,
                      .repeats = shown.repeats,
                      .is_alternative = member.is_alternative && !member.is_required,
                      .takes_value = text != nullptr || shown.shape->members.empty(),
                      .has_fields = !shown.shape->members.empty() || (given != nullptr && !given->fields.empty())};
    is_wanted = given != nullptr || (is_wanted && needs_value(member));
    if (given != nullptr) field.given = given->name;
    if (is_wanted) field.missing = missing_in(*shown.shape, given);
    const GivenField value_alone;
    const bool lacks_more_than_its_value = is_wanted && missing_in(*shown.shape, &value_alone) > 0;
    const bool is_repeated = std::ranges::count(open_, shown.shape) != 0 || ++fields_ > kMostFieldsOpened;
    field.starts_open = field.has_fields &&
                        (path_.empty() || above_matches_.contains(path_) ||
                         (given != nullptr && !is_plain_value(given)) || (lacks_more_than_its_value && !is_repeated));
    if (field.starts_open || unfolded_.contains(path_)) add_fields(field, *shown.shape, given, is_wanted);
    return field;
  }

  // The required values that `given` has.
  [[nodiscard]] std::size_t mapped_in(const SchemaShape& shape, const GivenField& given, bool is_needed) const {
    if (is_plain_value(&given) || shape.members.empty()) return is_needed ? 1 : 0;
    const std::vector<const GivenField*> inner = given_for_members(shape, &given, is_xml_);
    std::size_t count =
        unmade_choices(shape, given_for_members(shape, nullptr, is_xml_)) - unmade_choices(shape, inner);
    for (std::size_t i = 0; i < inner.size(); ++i) {
      const SchemaMember& member = shape.members[i];
      if (inner[i] != nullptr) count += mapped_in(*ShownMember(member).shape, *inner[i], needs_value(member));
    }
    return count;
  }

 private:
  // Of an object that must be there. One that is not mapped lacks at least itself.
  std::size_t missing_in(const SchemaShape& shape, const GivenField* given) {
    constexpr std::size_t kMostCounted = 1'000'000;
    // The entry stands while the shape is counted, and so ends a loop.
    if (given == nullptr && !missing_if_unmapped_.try_emplace(&shape, 1).second) return missing_if_unmapped_[&shape];
    const std::vector<const GivenField*> inner = given_for_members(shape, given, is_xml_);
    std::size_t count = unmade_choices(shape, inner);
    for (std::size_t i = 0; i < inner.size(); ++i) {
      const SchemaMember& member = shape.members[i];
      if (member.name == kXmlText && is_plain_value(given)) continue;
      if (inner[i] != nullptr || needs_value(member)) count += missing_in(*ShownMember(member).shape, inner[i]);
    }
    return given != nullptr ? count : missing_if_unmapped_[&shape] = std::clamp<std::size_t>(count, 1, kMostCounted);
  }

  void add_fields(SchemaField& owner, const SchemaShape& shape, const GivenField* given, bool is_wanted) {
    const std::vector<const GivenField*> inner = given_for_members(shape, given, is_xml_);
    open_.push_back(&shape);
    for (std::size_t i = 0; i < inner.size(); ++i) {
      const SchemaMember& member = shape.members[i];
      // The element's own row stands for its text, until it is mapped as a node.
      if (member.name == kXmlText && (given == nullptr || is_plain_value(given))) continue;
      path_.push_back(member.name);
      owner.fields.push_back(field_for(member, inner[i], is_wanted));
      path_.pop_back();
    }
    open_.pop_back();
    if (given == nullptr) return;
    for (const GivenField& field : given->fields) {
      if (std::ranges::count(inner, &field) != 0) continue;
      owner.fields.push_back(unnamed_field(field, allows(shape, field.name) ? Standing::extra : Standing::foreign));
    }
  }

  [[nodiscard]] bool allows(const SchemaShape& shape, const std::string& name) const {
    if (shape.form != MemberForm::object && shape.form != MemberForm::plain) return true;
    if (!is_xml_) return shape.others != nullptr;
    if (is_reserved_xml_field(name)) return name != kXmlText || shape.form == MemberForm::plain;
    if (name.starts_with('@')) return shape.takes_any_attribute || is_instance_attribute({.name = name});
    return shape.others != nullptr;
  }

  bool is_xml_;
  std::set<NamePath> unfolded_;
  std::set<NamePath> above_matches_;
  std::map<const SchemaShape*, std::size_t> missing_if_unmapped_;
  NamePath path_;
  std::vector<const SchemaShape*> open_;
  std::size_t fields_ = 0;
};

}  // namespace

TargetSchema schema_tree(const SchemaMember& record, bool is_xml, const SchemaQuestion& question,
                         std::vector<NameMatch> matches) {
  SchemaTree tree(is_xml, question.unfolded, matches);
  SchemaField top = tree.field_for(record, &question.step, true);
  const std::size_t required = top.missing + tree.mapped_in(*ShownMember(record).shape, question.step, false);
  return {std::move(top), required, std::move(matches)};
}

}  // namespace treefold
