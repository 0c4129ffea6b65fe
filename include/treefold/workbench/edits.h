// The changes that the workbench makes to a mapping, and what it knows of the names in one.
#pragma once

#include "treefold/job.h"

namespace treefold {

// Keys and indexes from the top of a mapping. The items of a `from` step's `fields` are counted one field at a time,
// however they are written, and an item's options lie under its name: steps, Order, fields, 2, lines, where.
using MappingPath = std::vector<std::string>;
// A dataset's name, and then the names of the fields on the way down.
using FieldAddress = std::vector<std::string>;

struct MappingEdit {
  enum class Op : std::uint8_t {
    put,         // `value` at `path`; without one, removes what is there
    add,         // `field`, in the `way` given, to the node at `path`
    create,      // a field `name: value`, in the node at `path`
    move,        // the item at `path` into the node `to`, at `index` or else at its end
    remove,      // a source, a step, a target or an item; or one `column` of it
    rename,      // the same, to `name`
    connect,     // the step or the target at `path` reads `dataset`
    disconnect,  // it no longer does
    reshape,     // `name` is from, unnest or flatten for a step, and values or structs for an array
  };
  // docs/designer.md describes them.
  enum class Way : std::uint8_t { field, preserve, group, children, array, structure, flatten, tables };
  struct Node {
    std::string name;
    bool repeats = false;
  };

  Op op = Op::put;
  MappingPath path;
  std::optional<std::string> value;  // as YAML
  bool is_typing = false;            // of `put`: it may be half done, so no other text follows it
  std::string name;                  // of `add`: in place of the field's own. A field that has it is replaced
  FieldAddress field;
  Way way = Way::field;
  std::vector<Node> under;  // of `add` and `create`: the nodes on the way from `path`, made where they are missing
  MappingPath to;
  std::optional<std::size_t> index;
  // A field that `*` or a step gives without naming it. For `unnest`, a table and perhaps one of its columns.
  std::vector<std::string> column;
  std::string dataset;
};

struct Edited {
  std::string text;
  std::vector<std::string> notes;  // what the engine decided by itself
  MappingPath focus;               // what the user may want to look at next
  // What `text` changes, though no edit touched it. If there is any, ask before taking the text.
  std::vector<std::string> changes;
};

struct Wiring {
  struct Read {
    MappingPath path;  // a step or a target
    std::string dataset;
    std::string owner;  // the source or the step that gives it
  };
  struct Wire {
    MappingPath path;  // an item, or a node for its sources
    std::vector<std::string> column;
    std::vector<FieldAddress> from;
  };
  struct Source {
    MappingPath path;  // a node
    FieldAddress rows;
    std::string alias;
  };

  std::vector<Read> reads;
  std::vector<Wire> wires;
  std::vector<Source> sources;
};

struct LinkProposal {
  std::vector<std::pair<std::string, std::string>> keys;  // the child's column and the parent's; none if unsure
  std::string reason;
};

// A new text for one scalar of a mapping.
struct ScalarEdit {
  // The last two are the sides of a `link` that was written as one name.
  enum class Part : std::uint8_t { value, key, own_side, parent_side };

  std::vector<std::string> path;  // keys and indexes, as they are before any edit
  Part part = Part::value;
  std::string text;
};

struct Renaming {
  std::vector<ScalarEdit> edits;
  std::vector<std::string> unchecked;  // steps with errors, in which a reference may have been missed
};

}  // namespace treefold
