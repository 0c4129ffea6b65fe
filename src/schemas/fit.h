// Fits the records of a mapping to a target's schema: the names, their order, their namespaces, the lexical forms, and
// no optional member that has nothing in it. What depends on the values is left to the validator.
#pragma once

#include "base/context.h"
#include "base/errors.h"
#include "schemas/schema.h"
#include "values/column.h"

namespace treefold {

struct Fitting {
  TypePtr type;
  // Throws BadValue with its row and path.
  std::function<Column(const Column&)> apply;
};

// Throws mapping errors at `span`, all at once: for a field that the schema lacks, a required one that `records` lacks,
// and a type that cannot fit. If it `keeps_nulls`, an optional member stays where the schema allows it to be null or
// empty. Given `misfits`, it adds the errors there instead, and fits what it can.
Fitting fit_to_schema(const TypePtr& records, const SchemaNode& node, const Schema& schema, const std::string& dataset,
                      const Span& span, Context& context, bool keeps_nulls, ErrorList* misfits = nullptr);

// The member that a mapping's field stands for. Null if the schema does not name it.
const SchemaMember* member_for(const Field& field, const SchemaShape& shape, bool is_xml);
// Whether it is one such as `@xsi:type`, which any element may have.
bool is_instance_attribute(const Field& field);

}  // namespace treefold
