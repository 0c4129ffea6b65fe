// What the binder has made of each name in one version of a mapping.
#pragma once

#include <set>

#include "recipes/edits/tree.h"
#include "recipes/workbench/draft.h"

namespace treefold::edits {

using Words = std::vector<std::string>;

struct Reference {
  enum class Kind : std::uint8_t {
    column,  // of a source in sight
    output,  // of its own step; `address` begins with the label of a node or a field
    source,  // a dataset, or an array in one, that a node reads
    name,    // of a dataset or a step, where no expression is read
    rows,    // an aggregate or a window; over the rows of the node whose label is `address`, if there is one
  };

  Kind kind = Kind::column;
  FieldAddress address;
  Serial scalar = kNoSerial;
  std::size_t offset = 0;  // in the scalar
  std::size_t length = 0;
  std::string viewer;  // the label of the node that it stands in

  // Of a column: the innermost row on its path that the viewer stands on. The rest may pass through arrays.
  Serial row_source = kNoSerial;
  std::size_t row_depth = 0;  // in words of `address`
  bool is_implied = false;    // not written at its place: one of "all other columns" of `pivot`
};

// The rows of one source of a node.
struct Standing {
  Serial source = kNoSerial;
  std::string alias;
  bool hides_dataset = false;
  std::vector<FieldAddress> levels;  // the dataset, and each array down to the rows
};

struct BoundOutput {
  std::string name;
  Serial item = kNoSerial;
  std::optional<Reference> copied;  // by a wildcard
  Serial copy = kNoSerial;          // the scalar of its value, if that is only a reference
};

struct BoundNode {
  Serial key = kNoSerial;
  std::string step;
  std::vector<Standing> standings;
  std::vector<BoundOutput> outputs;
  Serial copy = kNoSerial;  // as above
  bool is_plain_struct = false;
  bool is_distinct = false;
};

struct BoundDataset {
  std::string owner;
  TypePtr type;
  // Of `flatten` and `unnest`, in their input: what a table's rows are, and what each column holds.
  FieldAddress rows;
  std::map<std::string, FieldAddress> cells;
  std::map<std::string, Serial> items;  // of `flatten`: those that ask for the columns
  bool has_routes = false;
};

struct Finding {
  Diagnostic diagnostic;
  Serial scalar = kNoSerial;
};

struct Bindings {
  Yaml root;  // as it was bound
  std::multimap<Serial, Reference> references;
  std::map<std::string, BoundNode> nodes;  // by label, such as "Order.lines". Every step has one for its inputs
  std::map<std::string, BoundDataset> datasets;
  std::vector<Finding> findings;
  std::set<std::string> failed;  // the sources and steps that have errors, or read one that has
  std::vector<Wiring::Read> reads;

  [[nodiscard]] const BoundNode* node_with(Serial key) const;
  // Null if the dataset has no such field. A path passes through arrays.
  [[nodiscard]] TypePtr type_at(const FieldAddress& address) const;
  // Itself, and all that read it, however indirectly.
  [[nodiscard]] std::set<std::string> readers_of(const std::string& owner) const;
};

// The tree must be spelt out. What the page leaves empty until the user gets to it is taken for null.
Bindings bind_tree(const Mapping& mapping, const Yaml& root, DraftMemory& memory);

// The field of a struct, or of the structs in arrays, that the data has or its schema allows. No type if there is none.
Field member_of(const Type& type, std::string_view name);
// The scalars in a step that name what it reads.
std::vector<Yaml*> inputs_of(Yaml& step);

// As an expression has it. `spell_source` begins with the dataset, which may be `Step.output`.
std::string spell_words(std::span<const std::string> words);
std::string spell_source(const Bindings& bindings, const FieldAddress& address);
// The word that a reference knows a dataset by.
std::string dataset_word(const Bindings& bindings, const std::string& dataset);

}  // namespace treefold::edits
