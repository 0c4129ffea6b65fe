// Prints a matched tree from the pieces that it has taken over, so that a tree without edits gives the text itself.
// Block collections are in print_block.cpp, and all that stands inside a line is in print_flow.cpp.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "recipes/splice/match.h"
#include "recipes/splice/scalars.h"

namespace treefold::splicing {

using Cautions = std::map<const Yaml*, Caution>;

// Comments that have no room where their items now stand, as in a flow collection on one line. They are passed up to
// the first item that has a line of its own.
struct LooseComments {
  std::vector<std::string_view> above;   // each from its `#`
  std::vector<std::string_view> trails;  // each with the space before it

  bool operator==(const LooseComments&) const = default;
  [[nodiscard]] bool empty() const { return above.empty() && trails.empty(); }
  void add_above(std::string_view text);
  void add_trail(std::string_view trail);
  // Those of a collection that belong to none of its items.
  void add_unowned(const WrittenNode& collection);
  // A line has room for one comment. This gives it, if there is one, and moves the others above.
  std::string_view take_trail();
  [[nodiscard]] std::string lines_above(int column) const;
};

class Printer {
 public:
  Printer(const WrittenDocument& document, const Cautions& cautions) : document_(document), cautions_(cautions) {}

  // New lines end in kNewBreak.
  [[nodiscard]] std::string print(const MatchedNode& root) const;

 private:
  // `indent` is always the column of the block item that the thing lies in.
  [[nodiscard]] std::string block_items(const MatchedNode& node, int column) const;
  [[nodiscard]] std::string block_item(const MatchedItem& item, int column) const;
  [[nodiscard]] bool is_block(const MatchedItem& item, int column) const;
  [[nodiscard]] int column_of_items(const MatchedItem& item, int column) const;

  // A value that is no block collection, with its anchor and tag.
  [[nodiscard]] SpeltScalar inline_value(const MatchedNode& node, ScalarPlace place, LooseComments& loose) const;
  // With its colon.
  [[nodiscard]] std::string key_of(const MatchedItem& item, int indent, bool is_flow, LooseComments& loose) const;
  [[nodiscard]] std::string flow_collection(const MatchedNode& node, const ScalarPlace& place,
                                            LooseComments& loose) const;
  [[nodiscard]] std::string flow_item(const MatchedItem& item, int indent, LooseComments& loose) const;

  const WrittenDocument& document_;
  const Cautions& cautions_;
};

// The item's home, if it is of the same kind: an entry or not, in flow or not.
const WrittenItem* like_home(const MatchedItem& item, bool is_flow);
// What stands between the colon or dash and `value`. Comments in a lead that cannot be kept go to `loose`.
std::string lead_of(const MatchedItem& item, std::string_view value, int indent, bool is_flow, LooseComments& loose);

}  // namespace treefold::splicing
