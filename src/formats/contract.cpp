#include "formats/contract.h"

#include <set>

#include "base/errors.h"
#include "base/strings.h"
#include "formats/path_matcher.h"
#include "values/xml/names.h"

namespace treefold {
namespace {

using Outline = SchemaShape::Form;

// Null unless the schema describes the whole way down.
const SchemaNode* node_below(const SchemaNode& root, const Text& split) {
  const SchemaNode* node = &root;
  for (const PathSegment& segment : parse_path(split).segments) {
    const SchemaShape& shape = node->shape();
    const SchemaMember* member =
        segment.is(PathSelector::Form::key) ? shape.find(segment.selectors.front().name) : nullptr;
    node = member != nullptr ? member->node : shape.element;
    if (node == nullptr || segment.descends) return nullptr;
  }
  return node;
}

// A schema may describe a record, or the whole file that holds the records.
void find_json_record(Contract& contract, const Yaml& options, bool is_one_document) {
  const SchemaNode* node = contract.root =
      only_root(*contract.schema, contract.root_name ? &*contract.root_name : nullptr, contract.span).node;
  std::vector<std::string> unchecked;
  if (const Yaml* split = options.find("split")) {
    node = node_below(*node, split->as_text());
    if (node == nullptr) node = contract.root;
    if (node != contract.root) unchecked.emplace_back("what lies outside them");
    contract.root = node;
  } else {
    const Yaml* block = options.find("block");
    const SchemaMember* inside = block != nullptr ? node->shape().find(block->as_text().value) : nullptr;
    if (inside != nullptr) contract.root = node = inside->node;
    if (is_one_document && node->shape().form == Outline::array) {
      unchecked = static_cast<const JsonSchema&>(*contract.schema).keywords_of_whole(*node);
      node = node->shape().element;
    }
  }
  contract.record = node;
  if (unchecked.empty() || !contract.validates) return;
  contract.warning = warning(
      "checked-in-part", contract.span,
      "the schema describes the whole file, and its records are validated one by one, without " + join(unchecked, ", "),
      "name the records' own definition with the option `schema_root`");
}

std::optional<Text> name_in(const Yaml& options, std::string_view key, const std::string& remembered) {
  if (const Yaml* option = options.find(key))
    return option->as_text().value.empty() ? std::nullopt : std::optional(option->as_text());
  return remembered.empty() ? std::nullopt : std::optional(Text{.value = remembered});
}

// Among several, the one that the records came from, or else the only one that has all their fields.
SchemaMember root_element(const Contract& contract, const std::optional<Text>& name, const Type& records,
                          const std::optional<Text>& record) {
  const Schema& schema = *contract.schema;
  if (contract.root_name || name)
    return only_root(schema, contract.root_name ? &*contract.root_name : &*name, contract.span);
  if (records.document && !record) {
    if (auto own = contract.xsd()->global_element(record_namespace(*records.document),
                                                  std::string(local_name(records.document->record))))
      return *own;
  }
  std::vector<SchemaMember> roots = schema.roots(nullptr);
  std::erase_if(roots, [&](const SchemaMember& root) {
    const auto lacks = [&](const std::string& field) { return root.node->shape().find(field) == nullptr; };
    return record ? lacks(record->value) : std::ranges::any_of(records.field_names(), lacks);
  });
  return roots.size() == 1 ? roots.front() : only_root(schema, nullptr, contract.span);
}

void add_namespaces(const Type& type, std::set<std::string>& of_elements, std::set<std::string>& of_attributes) {
  if (type.element) add_namespaces(*type.element, of_elements, of_attributes);
  for (const Field& field : type.fields) {
    if (field.xml && field.xml->uri)
      (field.name.starts_with('@') ? of_attributes : of_elements).insert(*field.xml->uri);
    add_namespaces(*field.type, of_elements, of_attributes);
  }
}

}  // namespace

void refuse_contract_options(const Yaml& options) {
  for (const char* key : {"schema_root", "validate"}) {
    if (const Yaml* option = options.find(key)) {
      throw mapping_error("bad-option", option->span(),
                          fmt::format("`{}` needs an XSD or a JSON Schema in the option `schema`", key));
    }
  }
}

std::optional<Contract> read_contract(const Text& path, const Yaml& options, std::string_view format) {
  Contract contract{.schema = load_contract(path), .span = path.span, .validates = options.flag("validate", true)};
  if (!contract.schema) return std::nullopt;
  const bool is_xsd = contract.schema->is_xsd();
  if (is_xsd ? format != "xml" : !format.ends_with("json")) {
    throw mapping_error(
        "bad-option", path.span,
        fmt::format("{}, and this is {}", is_xsd ? "an XSD describes XML" : "a JSON Schema describes JSON or NDJSON",
                    format.empty() ? "a table" : format))
        .with_hint("the option `format` names the format, where the extension does not");
  }
  if (const Yaml* option = options.find("unknown_fields")) {
    throw mapping_error("bad-option", option->span(), "`unknown_fields` goes with a saved schema")
        .with_hint("this schema says itself what else may occur; with `validate: false`, anything is kept");
  }
  if (const Yaml* option = options.find("schema_root")) contract.root_name = option->as_text();
  if (is_xsd && contract.root_name) std::ignore = contract.schema->roots(&*contract.root_name);
  if (!is_xsd) find_json_record(contract, options, format == "json");
  return contract;
}

XmlTargetElements xml_target_elements(const Contract& contract, const Type& records, const Yaml& options) {
  const XmlDocument document = records.document ? *records.document : XmlDocument();
  const bool remembers = document.names_are_defaults && !document.root.empty() && options.find("root") == nullptr;
  const std::optional<Text> record = name_in(options, "record", remembers ? document.record : "");
  const SchemaMember root =
      root_element(contract, name_in(options, "root", remembers ? document.root : ""), records, record);
  if (!record) return {root};
  if (const SchemaMember* own = root.node->shape().find(local_name(record->value))) return {root, *own};
  if (local_name(record->value) == root.name) return {root};
  throw unknown_name_error("bad-option", record->span,
                           fmt::format("the root {} has no child {}", root.name, excerpt(record->value)), record->value,
                           root.node->shape().names());
}

Fitting fit_to_contract(const Contract& contract, const TypePtr& records, const Yaml& options,
                        const std::string& dataset, Context& context, ErrorList* misfits) {
  if (contract.warning) context.warn(*contract.warning);
  const bool keeps_nulls = !options.flag("omit_nulls", true);
  if (!contract.schema->is_xsd())
    return fit_to_schema(records, *contract.record, *contract.schema, dataset, contract.span, context, keeps_nulls,
                         misfits);
  XmlDocument document = records->document ? *records->document : XmlDocument();
  const auto [root, record] = xml_target_elements(contract, *records, options);
  const SchemaMember* own = record ? &*record : &root;
  TypePtr given = records;
  if (const auto text = records->find_field(document.text_field); text && !document.text_field.empty()) {
    std::vector<Field> fields = records->fields;
    fields[*text].name = kXmlText;
    given = with_fields(*records, std::move(fields));
  }
  Fitting fitting =
      fit_to_schema(given, *own->node, *contract.schema, dataset, contract.span, context, keeps_nulls, misfits);

  std::set<std::string> of_elements{own->uri.value_or("")};
  std::set<std::string> of_attributes;
  add_namespaces(*fitting.type, of_elements, of_attributes);
  XmlDocument written{.prefixes = std::move(document.prefixes), .names_are_defaults = true, .caveat = document.caveat};
  if (!records->document || written.prefixes.uri_of("") != nullptr ||
      written.prefixes.prefix_of(*root.uri) == nullptr) {
    std::erase_if(written.prefixes.entries, [](const XmlPrefixes::Entry& entry) { return entry.first.empty(); });
    if (!of_elements.contains("") && !root.uri->empty())
      written.prefixes.entries.insert(written.prefixes.entries.begin(), {"", *root.uri});
  }
  of_elements.insert(*root.uri);
  of_elements.erase(written.prefixes.uri_of("") != nullptr ? *written.prefixes.uri_of("") : "");
  of_elements.merge(of_attributes);
  for (const std::string& uri : of_elements) {
    const std::string* usual = contract.xsd()->prefixes().prefix_of(uri);
    if (!uri.empty())
      written.prefixes.prefix_for(uri, usual != nullptr ? *usual : (uri == kXmlSchemaInstance ? "xsi" : ""));
  }
  if (own != &root) written.root = written.prefixes.qualified(*root.uri, root.name);
  written.record = written.prefixes.qualified(own->uri.value_or(""), local_name(own->name));
  fitting.type = with_document(*fitting.type, std::make_shared<const XmlDocument>(std::move(written)));
  return fitting;
}

}  // namespace treefold
