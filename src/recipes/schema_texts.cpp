// What an XSD or a JSON Schema allows: as a tree, and as a mapping to fill in.
#include "base/errors.h"
#include "base/strings.h"
#include "recipes/contents/schema_members.h"
#include "treefold/describe.h"

namespace treefold {
namespace {

using NodeForm = SchemaShape::Form;

// A schema may be recursive, and unfolds without end.
constexpr std::size_t kMostTextBytes = std::size_t{4} << 20;

std::string type_note(const SchemaShape& shape, bool is_xsd) {
  constexpr std::size_t kMostChoices = 12;
  if (shape.form == NodeForm::open) return is_xsd ? "any XML" : "any JSON";
  if (shape.form != NodeForm::plain)
    return shape.form == NodeForm::array ? "array" : (shape.form == NodeForm::map ? "map" : "");
  if (shape.choices.empty()) return shape.type_name;
  const auto shown = std::span(shape.choices).first(std::min(shape.choices.size(), kMostChoices));
  return fmt::format(
      "{}: {}{}", shape.type_name, join(shown, " | "),
      shown.size() < shape.choices.size() ? fmt::format(" and {} more", shape.choices.size() - shown.size()) : "");
}

std::string notes_on(const SchemaMember& member, bool is_xsd) {
  std::vector<std::string> notes{type_note(*ShownMember(member).shape, is_xsd),
                                 member.fixed ? "always " + *member.fixed : "",
                                 member.is_alternative ? "in a choice" : ""};
  std::erase(notes, "");
  std::string text = join(notes, ", ");
  std::ranges::replace_if(text, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  return text;
}

void add_tree(std::string& text, const SchemaMember& member, const std::string& lead, const std::string& below,
              std::uint64_t depth, bool is_xsd) {
  constexpr std::size_t kNameWidth = 44;
  const ShownMember shown(member);
  const bool is_cut = !shown.shape->members.empty() && (depth == 0 || text.size() > kMostTextBytes);
  const std::string name = lead + member.name + (is_cut ? " …" : "");
  const std::string count = member.is_required ? (shown.repeats ? "1..n" : "1") : (shown.repeats ? "0..n" : "0..1");
  const std::string line =
      fmt::format("{}{:{}}{:<6}{}", name, "", std::max(kNameWidth, count_characters(name) + 2) - count_characters(name),
                  member.name == kXmlText ? "" : count, notes_on(member, is_xsd));
  text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  if (is_cut) return;
  for (const SchemaMember& inner : shown.shape->members) {
    const bool is_last = &inner == &shown.shape->members.back();
    add_tree(text, inner, below + (is_last ? "└─ " : "├─ "), below + (is_last ? "   " : "│  "), depth - 1, is_xsd);
  }
}

class Scaffold {
 public:
  explicit Scaffold(bool is_xsd) : is_xsd_(is_xsd) {}

  void add_fields(const SchemaShape& shape, std::size_t indent) {
    const auto is_needed = [](const SchemaMember& member) {
      return (member.is_first_choice && !member.fixed) || member.name == kXmlText;
    };
    // Comments alone would make no list.
    const auto is_filled = [&, has_needed = std::ranges::any_of(shape.members, is_needed)](const SchemaMember& member) {
      return has_needed ? is_needed(member) : &member == &shape.members.front();
    };
    text += fmt::format("{:{}}fields:{}\n", "", indent, shape.members.empty() ? " []" : "");
    open_.push_back(&shape);
    for (const SchemaMember& member : shape.members) {
      const ShownMember shown(member);
      const bool has_fields = shown.is_object();
      const bool unfolds = has_fields && is_filled(member) && std::ranges::count(open_, shown.shape) == 0 &&
                           text.size() < kMostTextBytes;
      std::string notes = notes_on(member, is_xsd_);
      if (shown.repeats) notes += fmt::format("{}may repeat: add `array: SOURCE`", notes.empty() ? "" : "; ");
      const std::string_view value = has_fields && !is_filled(member) ? " {fields: []}" : " NULL";
      text += fmt::format("{:{}}{}- {}:{}{}{}\n", "", indent + 2, is_filled(member) ? "" : "# ",
                          spell_yaml(member.name), unfolds ? "" : value, notes.empty() ? "" : "  # ", notes);
      if (unfolds) add_fields(*shown.shape, indent + 6);
    }
    open_.pop_back();
  }

  std::string text;

 private:
  bool is_xsd_;
  std::vector<const SchemaShape*> open_;
};

}  // namespace

std::string describe_schema(const std::string& schema, const std::string& root, std::uint64_t depth) {
  constexpr std::uint64_t kMostDepth = 100;
  const SchemaPtr contract = contract_at({.value = schema});
  const Text name{.value = root};
  std::string text;
  for (SchemaMember member : contract->roots(root.empty() ? nullptr : &name)) {
    if (!member.uri.value_or("").empty()) text += fmt::format("namespace {}\n", *member.uri);
    member.is_required = true;
    add_tree(text, member, "", "", std::min(depth, kMostDepth), contract->is_xsd());
  }
  return text;
}

Mapping scaffold_mapping(const std::string& schema, const std::string& root) {
  const SchemaPtr contract = contract_at({.value = schema});
  const Text name{.value = root};
  const SchemaMember member = only_root(*contract, root.empty() ? nullptr : &name, {});
  const ShownMember shown(member);
  if (!shown.is_object()) {
    throw mapping_error("bad-schema", {}, fmt::format("{} names no fields for {}", schema, member.name))
        .with_hint("choose another part with `schema_root`");
  }
  Scaffold fields(contract->is_xsd());
  fields.add_fields(*shown.shape, 4);
  const std::string_view extension = contract->is_xsd() ? "xml" : (shown.repeats ? "json" : "ndjson");
  return {
      .text = fmt::format(
          "# Put a value in place of each NULL. The fields in comments are optional, or other branches of a choice.\n"
          "treefold: 1\nsources:\n  Input: input.csv\nsteps:\n  Output:\n    from: Input\n{}"
          "targets:\n  Output:\n    path: {}\n    schema: {}\n{}",
          fields.text, spell_yaml(fmt::format("out/{}.{}", member.name, extension)), spell_yaml(schema),
          root.empty() ? "" : fmt::format("    schema_root: {}\n", spell_yaml(root)))};
}

}  // namespace treefold
