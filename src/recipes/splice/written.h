// A YAML text as it was written: a tree in which every byte belongs to one node or item, and aliases are not expanded.
//
//                       <- gap: blank lines and loose comments, which belong to the collection
//     # why             <- head
//     key:   value  # c <- key, colon, lead, value, trail
//       # more          <- foot
#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "base/yaml.h"

namespace treefold::splicing {

struct WrittenItem;

struct WrittenNode {
  // An alias has the form and the offset of its anchor's node, as its expansion in a `Yaml` has.
  Yaml::Form form = Yaml::Form::nothing;
  std::size_t offset = 0;  // of its span
  bool is_alias = false;
  const WrittenNode* target = nullptr;  // of an alias
  std::string anchor;                   // that it defines, or that an alias names
  std::string value;                    // of a scalar

  const WrittenItem* home = nullptr;  // whose key or value it is; null for the root
  bool is_flow = false;
  bool is_inside_flow = false;
  int indent = 0;  // the column of the block item that it lies in

  std::string_view properties;  // its anchor and tag, up to `text`
  std::string_view text;        // empty for a block collection, and only the header of a block scalar
  std::string_view lines;       // of a block scalar
  std::vector<WrittenItem*> items;

  // In flow: the rest of the first bracket's line if no item is on it, and all between the last item and the bracket.
  std::string_view opening;
  std::string_view closing;
  bool has_brackets = false;  // the pair in `[a: b]` has none
  bool is_spread = false;     // has line breaks between its items

  [[nodiscard]] bool is_collection() const {
    return !is_alias && (form == Yaml::Form::list || form == Yaml::Form::map);
  }
  [[nodiscard]] bool is_block_collection() const { return is_collection() && !is_flow; }
  [[nodiscard]] bool is_block_scalar() const {
    return form == Yaml::Form::scalar && (text.starts_with('|') || text.starts_with('>'));
  }
};

// An item of a list, or an entry of a map.
struct WrittenItem {
  const WrittenNode* parent = nullptr;
  std::size_t index = 0;
  WrittenNode* key = nullptr;
  WrittenNode* value = nullptr;

  int column = 0;
  bool starts_line = false;
  std::string_view gap;
  std::string_view head;
  std::string_view before;  // the white space before it on its line
  std::string_view marker;  // the `-` of a block list, or the `?` of an explicit key
  std::string_view colon;
  std::string_view lead;
  std::string_view comma;
  std::string_view trail;         // through the line ending; empty where the line goes on
  std::string_view shared_trail;  // in place of `trail`, where several flow items are on the line
  std::string_view foot;

  // Whether its value is a block collection that starts on its line, as in `- a: b`.
  [[nodiscard]] bool is_compact() const { return value->is_block_collection() && !value->items.front()->starts_line; }
  [[nodiscard]] bool is_merge() const { return key != nullptr && key->text == "<<"; }
};

struct WrittenDocument {
  // `source` is valid YAML, without a byte order mark.
  explicit WrittenDocument(const std::string& source);
  WrittenDocument(const WrittenDocument&) = delete;
  WrittenDocument& operator=(const WrittenDocument&) = delete;

  std::string text;  // with a last line ending. All views point into it
  std::deque<WrittenNode> nodes;
  std::deque<WrittenItem> items;
  WrittenNode* root = nullptr;
  std::string_view prologue;  // all before the root's text or items
  std::string_view epilogue;

  // How far the file indents a map, and a list, under its key.
  int map_indent = 2;
  int list_indent = 2;
};

// Shares out the comments and white space between the tokens, which the constructor has found.
void find_layout(WrittenDocument& document);

}  // namespace treefold::splicing
