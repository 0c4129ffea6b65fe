// A target's schema: the ways to write by it, and its tree beside a step's fields.
#include "base/confinement.h"
#include "formats/contract.h"
#include "recipes/contents/name_matches.h"
#include "recipes/contents/schema_tree.h"
#include "recipes/contents/targets.h"
#include "recipes/workbench/draft.h"

namespace treefold {
namespace {

// The members that could hold all records, since they repeat and the root needs nothing else.
std::vector<std::string> record_holders(const SchemaShape& root) {
  const auto required = std::ranges::count_if(root.members, &SchemaMember::is_required);
  std::vector<std::string> names;
  for (const SchemaMember& member : root.members) {
    const ShownMember shown(member);
    if (shown.repeats && shown.is_object() && required == (member.is_required ? 1 : 0)) names.push_back(member.name);
  }
  return names;
}

// Of a step that has errors, the names are all that is known.
TypePtr type_of_step(const GivenField& step, Catalog& catalog) {
  try {
    return catalog.dataset({.value = step.name}).type;
  } catch (const Error& error) {
    if (error.fault() == Fault::interrupted) throw;
    std::vector<Field> fields;
    for (const GivenField& field : step.fields) fields.push_back({field.name, plain_type(Kind::null)});
    return struct_type(std::move(fields));
  }
}

SchemaMember record_member(const Contract& contract, const Type& records, const Yaml& options) {
  if (contract.schema->is_xsd()) {
    const auto [root, record] = xml_target_elements(contract, records, options);
    return record.value_or(root);
  }
  const Text* name = contract.root_name ? &*contract.root_name : nullptr;
  return {.name = only_root(*contract.schema, name, contract.span).name, .node = contract.record};
}

}  // namespace

std::vector<SchemaUse> schema_uses(const std::filesystem::path& folder, const std::string& file) {
  const Text path{.value = folder / file};
  check_confinement(path.value);
  const SchemaPtr schema = contract_at(path);
  const bool is_xsd = schema->is_xsd();
  const std::vector<SchemaMember> roots = schema->roots(nullptr);
  std::vector<SchemaUse> uses;
  for (const SchemaMember& root : roots) {
    const ShownMember shown(root);
    if (!shown.is_object()) continue;
    SchemaUse whole{.root = root.name, .format = is_xsd ? "xml" : (shown.repeats ? "json" : "ndjson")};
    if (roots.size() > 1) whole.options["schema_root"] = root.name;
    uses.push_back(whole);
    if (shown.repeats) continue;
    for (const std::string& name : record_holders(*shown.shape)) {
      SchemaUse& use = uses.emplace_back(root.name, name, is_xsd ? "xml" : "json", whole.options);
      use.options[is_xsd ? "record" : "block"] = name;
    }
  }
  if (!uses.empty()) return uses;
  throw mapping_error("bad-schema", {}, fmt::format("{} describes no document that has fields", file))
      .with_hint("if it is a schema, give it to the target as `schema`, with a definition's name as `schema_root`");
}

TargetSchema Workbench::target_schema(const Mapping& mapping, const SchemaQuestion& question) {
  const MemoryScope scope(state_->context->memory);
  Draft draft = state_->draft(mapping);
  const EndpointSyntax& target = likeliest_target(draft.syntax(), question.step.name);
  const Text& path = target.options.require("schema", "the target " + question.step.name).as_text();
  const std::optional<Contract> contract = read_contract(path, target.options, format_of_target(target).name);
  if (!contract) throw no_contract_error(path);
  const SchemaMember record = record_member(*contract, *type_of_step(question.step, draft.catalog()), target.options);

  std::vector<Dataset> inputs;
  for (const std::string& name : question.inputs) {
    try {
      inputs.push_back(draft.catalog().dataset({.value = name}));
    } catch (const Error& error) {
      if (error.fault() == Fault::interrupted) throw;  // the outline tells of any other
    }
  }
  const bool is_xml = contract->schema->is_xsd();
  return schema_tree(record, is_xml, question, match_names(record, is_xml, question.step, inputs));
}

}  // namespace treefold
