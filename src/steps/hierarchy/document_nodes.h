// The nodes of recursive documents. A source types each level by itself, and from some level on the children may be
// JSON; here all levels become rows of one type.
#pragma once

#include <set>

#include "base/span.h"
#include "values/column.h"

namespace treefold::hierarchy {

struct NodeType {
  TypePtr type;  // a struct of the fields of all typed levels, without the children
  bool reaches_json = false;
};

// Throws a mapping error.
NodeType node_type(const Type& record, const Text& children);

// The names of the fields that nodes inside JSON have and `node_type` lacks.
std::set<std::string> hidden_fields(const Column& records, const std::string& children, const TypePtr& node_type);

// The records come first, and siblings are in their order.
struct DocumentNodes {
  Column fields;
  Rows parents;  // `kNoRow` for a record
};

// Throws BadValue, with a record as its row.
DocumentNodes list_nodes(const Column& records, const std::string& children, const TypePtr& node_type);

}  // namespace treefold::hierarchy
