// Places inside a record, for the steps that take documents apart.
#pragma once

#include "steps/catalog.h"

namespace treefold {

// The child to take at each step down from a record's column: a struct's field, or 0 for a list's elements.
using Route = std::vector<std::size_t>;

struct FoundPath {
  Route route;
  // What the path goes on with below a value that the data says nothing about, such as an array that is always empty.
  std::vector<std::string> beyond;
};

// `path` is names joined by dots, in double quotes or as they are. It passes through arrays, and through a map to its
// `key` and `value`. Throws a mapping error.
FoundPath find_path(const Dataset& dataset, const Text& path);

Route extended(Route route, std::size_t child);
const TypePtr& child_type(const Type& type, std::size_t child);
const Type& type_at(const Type& records, const Route& route);
ValuePath value_path(const Type& records, const Route& route);
const Column& column_at(const Column& records, const Route& route);
// Uses the outline of all on the way, and gives the usage at its end.
Usage& use_route(Usage& usage, const Type& records, const Route& route);

}  // namespace treefold
