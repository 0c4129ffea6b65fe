// A source's option `types`, which replaces parts of the type that was inferred.
//
// A path is field names joined by dots. It passes through arrays, `value` leads to a map's values, and `$` is the
// record itself.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/yaml.h"
#include "values/type.h"

namespace treefold {

// Throws mapping errors.
class StatedTypes {
 public:
  StatedTypes() = default;
  explicit StatedTypes(const Yaml& option);

  // What a bare `map` or `struct` says about the object at a path of keys.
  [[nodiscard]] std::optional<Kind> object_kind(const std::vector<std::string>& path) const;
  [[nodiscard]] TypePtr apply(TypePtr records) const;

  struct Entry {
    Text path;
    TypePtr type;  // null for a bare `map` or `struct`
    Kind kind;
  };

 private:
  std::vector<Entry> entries_;
};

}  // namespace treefold
