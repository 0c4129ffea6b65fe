#include "schemas/json/tree.h"

#include <fmt/format.h>

#include <map>

namespace treefold {

std::optional<Json> JsonTree::Value::find(std::string_view key) const {
  std::optional<Json> found;
  if (is() != Is::object) return found;
  for (const Json member : *this) {
    if (member.key() == key) found = member;
  }
  return found;
}

Json JsonTree::read(JsonCursor& cursor) {
  nodes_.clear();
  bytes_.clear();
  add(cursor, 0, 0);
  return root();
}

Json JsonTree::hold_string(std::string_view text) {
  nodes_.clear();
  bytes_.clear();
  append(bytes_, text);
  nodes_.push_back({.text_end = static_cast<std::uint32_t>(text.size()), .end = 1, .is = Is::string});
  return root();
}

void JsonTree::add(JsonCursor& cursor, std::size_t key_begin, std::size_t depth) {
  const std::size_t index = nodes_.size();
  Node node{.begin = static_cast<std::uint32_t>(key_begin),
            .key_end = static_cast<std::uint32_t>(bytes_.size()),
            .offset = static_cast<std::uint32_t>(cursor.offset())};
  nodes_.push_back(node);
  const char first = cursor.peek();
  const auto add_child = [&](std::string_view key) {
    append(bytes_, key);
    add(cursor, bytes_.size() - key.size(), depth + 1);
    ++node.size;
  };
  node.text_end = node.key_end;
  if (first == '{' || first == '[') {
    cursor.check_depth(depth);
    node.is = first == '{' ? Is::object : Is::array;
    first == '{' ? cursor.each_member(add_child) : cursor.each_element([&] { add_child({}); });
  } else {
    append(bytes_, first == '"' ? cursor.string() : cursor.scalar());
    node.text_end = bytes_.size();
    node.is = first == '"' ? Is::string : Is::number;
    if (first == 't' || first == 'f') node.is = Is::boolean;
    if (first == 'n') node.is = Is::null;
  }
  node.end = nodes_.size();
  nodes_[index] = node;
}

std::string json_identity(Json value) {
  std::string text;
  switch (value.is()) {
    case JsonTree::Is::number:
      return "#" + canonical_numeral(value.numeral()) + ";";
    case JsonTree::Is::string:
      return fmt::format("s{}:{}", value.text().size(), value.text());
    case JsonTree::Is::array:
      for (const Json element : value) text += json_identity(element);
      return "[" + text + "]";
    case JsonTree::Is::object: {
      std::map<std::string_view, std::string> members;
      for (const Json member : value) members[member.key()] = json_identity(member);
      for (const auto& [key, member] : members) text += fmt::format("k{}:{}{}", key.size(), key, member);
      return "{" + text + "}";
    }
    default:
      return std::string(value.text());
  }
}

}  // namespace treefold
