// One JSON value as a tree, for paths to read and edit.
//
// A node is a view of the JSON text that it came from, and is taken apart only when its children are asked for.
// What no edit touched is written back as that text, so numbers keep every digit. Finding, adding and removing a
// member, and appending an element, take constant time on average.
#pragma once

#include <deque>

#include "base/errors.h"
#include "values/builder.h"

namespace treefold {

class JsonCursor;

using NodeId = std::uint32_t;
inline constexpr NodeId kRootNode = 0;
inline constexpr NodeId kNoNode = ~NodeId{0};

// All JSON texts and keys that it is given must be valid, and last until the next `reset`.
class Document {
 public:
  void reset(std::string_view json);

  [[nodiscard]] bool is_object(NodeId node) const { return json(node).front() == '{'; }
  [[nodiscard]] bool is_array(NodeId node) const { return json(node).front() == '['; }
  [[nodiscard]] bool is_null(NodeId node) const { return json(node).front() == 'n'; }
  // As it was given: edits below the node do not show.
  [[nodiscard]] std::string_view json(NodeId node) const { return nodes_[node].json; }
  [[nodiscard]] std::string_view key(NodeId member) const { return nodes_[member].key; }
  [[nodiscard]] NodeId parent(NodeId node) const { return nodes_[node].parent; }
  // Among its parent's children, as they were read.
  [[nodiscard]] std::size_t position(NodeId node) const { return nodes_[node].position; }
  // Such as `$.staff[0].name`, in a document that was not edited.
  [[nodiscard]] std::string path_of(NodeId node) const;
  // Whether an object had a key twice. Its last value stands.
  [[nodiscard]] bool had_repeated_key() const { return had_repeated_key_; }

  // Members or elements, and none for a plain value. In a document that is edited, the next call invalidates them.
  std::span<const NodeId> children(NodeId node) {
    if (!nodes_[node].is_open || nodes_[node].has_gaps) tidy(node);
    return links_of(nodes_[node]);
  }
  // kNoNode if there is none, or if `node` is no object.
  NodeId member(NodeId node, std::string_view key);

  void replace(NodeId node, std::string_view json);
  // Adds a last element, or a last member under a key that the object lacks.
  NodeId add(NodeId container, std::string_view key, std::string_view json);
  void remove(NodeId node);
  // Makes the node an array of its value.
  void wrap(NodeId node);

  // Adds the value to a `json` column: null for kNoNode.
  void push(NodeId node, ColumnBuilder& out);

 private:
  struct Node {
    std::string_view json;
    std::string_view key;
    NodeId parent = kNoNode;
    std::uint32_t position = 0;  // in its parent, as that was read
    std::uint32_t first = 0;     // its children, in `links_`
    std::uint32_t size = 0;
    std::uint32_t capacity = 0;
    bool is_open : 1 = false;
    bool is_edited : 1 = false;   // then so is its parent
    bool is_indexed : 1 = false;  // its members are in `index_`
    bool is_removed : 1 = false;
    bool has_gaps : 1 = false;  // removed children are still among its links
  };

  // With its hash, so that a search need not look at the nodes that it passes.
  struct IndexEntry {
    NodeId member = kNoNode;
    std::uint32_t hash = 0;
  };

  std::span<NodeId> links_of(const Node& node) { return {links_.data() + node.first, node.size}; }
  NodeId new_node(std::string_view json, std::string_view key, NodeId parent);
  void tidy(NodeId node);
  void open(NodeId node);
  void read(NodeId node, JsonCursor& cursor, std::string_view text, std::size_t depth);
  std::string_view read_key(JsonCursor& cursor, std::string_view text);
  void drop_repeated_keys(NodeId object);
  void mark_edited(NodeId node);
  void write(NodeId node, Bytes& out);

  [[nodiscard]] NodeId find_indexed(NodeId object, std::string_view key) const;
  void index_member(NodeId member);
  void put_in_index(IndexEntry entry);
  void grow_index();

  Vec<Node> nodes_;
  Vec<NodeId> links_;
  Vec<NodeId> pending_;    // the children of the containers that are being read
  Vec<IndexEntry> index_;  // open addressing, by object and key
  std::size_t used_slots_ = 0;
  std::deque<std::string> own_texts_;  // unescaped keys, and values that were wrapped
  bool had_repeated_key_ = false;
};

// The `json` that paths work on: what a text holds, or any other value as it is. Throws BadValue with the row.
Column as_documents(const Column& column);

Diagnostic repeated_key_warning(const Span& span);

}  // namespace treefold
