// An XSD or a JSON Schema, as a source or a target names it with the options `schema`, `schema_root` and `validate`.
#pragma once

#include "base/context.h"
#include "base/yaml.h"
#include "schemas/fit.h"
#include "schemas/json/json_schema.h"
#include "schemas/xsd/xsd.h"

namespace treefold {

struct Contract {
  SchemaPtr schema;
  Span span;
  std::optional<Text> root_name;
  bool validates = true;

  // Of a JSON Schema: what a top-level value is, and what a record is.
  const SchemaNode* root = nullptr;
  const SchemaNode* record = nullptr;
  std::optional<Diagnostic> warning;

  [[nodiscard]] std::shared_ptr<const Xsd> xsd() const { return std::static_pointer_cast<const Xsd>(schema); }
  [[nodiscard]] json_schema::Validator validator_for(const SchemaNode& node) const {
    return static_cast<const JsonSchema&>(*schema).validator_for(node);
  }
};

// Nothing if `path` is a saved schema. `format` is empty for what is no file. Throws a mapping error.
std::optional<Contract> read_contract(const Text& path, const Yaml& options, std::string_view format);

// For options that have no contract.
void refuse_contract_options(const Yaml& options);

struct XmlTargetElements {
  SchemaMember root;
  std::optional<SchemaMember> record;  // without it, each record is a document
};

// What an XSD makes of a target's records, by its options.
XmlTargetElements xml_target_elements(const Contract& contract, const Type& records, const Yaml& options);

// The records as a target must write them. For XML their type names the root and the record. `misfits` is as in
// `fit_to_schema`.
Fitting fit_to_contract(const Contract& contract, const TypePtr& records, const Yaml& options,
                        const std::string& dataset, Context& context, ErrorList* misfits = nullptr);

}  // namespace treefold
