// The naive interpreter's expressions and sources.
#pragma once

#include "property/model.h"

namespace property {

// What each alias stands on. The side that an outer join did not find is `kNull`.
using Tuple = std::map<std::string, const Value*>;

// One row of a node.
struct Scope {
  const Scope* parent = nullptr;
  Tuple row;  // a group's first
  std::optional<std::vector<Tuple>> group;
  Value outputs = object();
};

Value evaluate(const Expr& expr, const Scope& scope);
inline bool holds(const std::optional<Expr>& condition, const Scope& scope) {
  return !condition || evaluate(*condition, scope).is_true();
}

// The elements of the arrays on `path`, through every level.
std::vector<const Value*> descend(std::vector<const Value*> rows, const std::vector<std::string>& path);
// For a source that starts at a row or an output field.
std::vector<const Value*> elements_of(const Source& source, const Scope& scope);

}  // namespace property
