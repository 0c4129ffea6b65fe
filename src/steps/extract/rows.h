// Makes rows of what paths match in documents, a batch at a time.
#pragma once

#include "ops/unfold.h"
#include "values/batch.h"
#include "values/path/path.h"

namespace treefold {

// The paths as a tree. It forks after each segment that may match several values, so paths that agree up to such a
// segment stand on the same match.
struct Extraction {
  struct Level {
    std::size_t parent = 0;
    std::vector<PathSegment> segments;  // from a match of the parent
    std::string path;                   // from the root, for messages
  };
  struct Value {
    std::size_t level = 0;
    std::vector<PathSegment> segments;  // singular, from a match of the level
    TypePtr type;
    bool with_path = false;  // a column with the match's own path follows it
    Span span;
  };

  // The input has the columns to keep, and then the document.
  std::size_t kept = 0;
  std::vector<Level> levels{1};  // the first is the document
  std::vector<Value> values;
  UnfoldRules rules;
  TypePtr output;
  Span span;
};

Batch extract_rows(const Extraction& extraction, const Batch& batch, Context& context);

}  // namespace treefold
