// JSON as a tree, for the validator, which must look at a value more than once. Numbers stay as they were written.
#pragma once

#include <compare>
#include <optional>

#include "values/json/cursor.h"
#include "values/number.h"

namespace treefold {

class JsonTree {
 public:
  enum class Is : std::uint8_t { null, boolean, number, string, array, object };

  struct Node {
    std::uint32_t begin = 0;  // of its key, which its text follows
    std::uint32_t key_end = 0;
    std::uint32_t text_end = 0;
    std::uint32_t end = 0;  // after all below it
    std::uint32_t size = 0;
    std::uint32_t offset = 0;  // in the cursor's text
    Is is = Is::null;
  };

  class Value {
   public:
    Value(const JsonTree& tree, std::uint32_t index) : tree_(&tree), index_(index) {}

    [[nodiscard]] Is is() const { return node().is; }
    // Of a string without its escapes, and of another plain value as it is written.
    [[nodiscard]] std::string_view text() const {
      return {tree_->bytes_.data() + node().key_end, node().text_end - node().key_end};
    }
    [[nodiscard]] std::string_view key() const {
      return {tree_->bytes_.data() + node().begin, node().key_end - node().begin};
    }
    [[nodiscard]] Numeral numeral() const { return scan_numeral(text(), NumberGrammar::json).value_or(Numeral()); }
    [[nodiscard]] bool is_true() const { return is() == Is::boolean && text() == "true"; }
    [[nodiscard]] std::size_t size() const { return node().size; }
    [[nodiscard]] std::size_t offset() const { return node().offset; }
    [[nodiscard]] const JsonTree& tree() const { return *tree_; }
    // The last member with the key.
    [[nodiscard]] std::optional<Value> find(std::string_view key) const;

    // A value is also the iterator over itself and its later siblings.
    [[nodiscard]] Value begin() const { return {*tree_, index_ + 1}; }
    [[nodiscard]] Value end() const { return {*tree_, node().end}; }
    Value& operator++() { return *this = end(); }
    Value operator*() const { return *this; }
    auto operator<=>(const Value&) const = default;

   private:
    [[nodiscard]] const Node& node() const { return tree_->nodes_[index_]; }

    const JsonTree* tree_;
    std::uint32_t index_;
  };

  // Takes the cursor's next value, in place of what it held. Throws BadJson.
  Value read(JsonCursor& cursor);
  Value hold_string(std::string_view text);
  [[nodiscard]] Value root() const { return {*this, 0}; }
  [[nodiscard]] std::size_t size() const { return nodes_.size(); }

 private:
  void add(JsonCursor& cursor, std::size_t key_begin, std::size_t depth);

  Vec<Node> nodes_;
  Bytes bytes_;
};

using Json = JsonTree::Value;

// The same text for values that JSON Schema takes for equal.
std::string json_identity(Json value);

}  // namespace treefold
