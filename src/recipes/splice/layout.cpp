// Decides whose each comment is, and how the file indents.
#include <algorithm>
#include <map>

#include "recipes/splice/lines.h"
#include "recipes/splice/written.h"

namespace treefold::splicing {
namespace {

class LayoutFinder {
 public:
  explicit LayoutFinder(std::string_view text) : text_(text) {}

  void divide(WrittenDocument& document) const {
    WrittenNode& root = *document.root;
    std::size_t begin = text_.size();
    std::size_t end = text_.size();
    if (root.is_block_collection()) {
      // The comment that opens a mapping is about the file, and not about its first key.
      begin = line_start(text_, begin_of(root.items.front()->marker));
      if (root.form == Yaml::Form::list) begin = start_of_comments(0, begin);
      end = divide_block(root, begin);
    } else if (root.form != Yaml::Form::nothing) {
      begin = begin_of(root.properties);
      end = end_of(root.is_block_scalar() ? root.lines : root.text);
      divide_flow(root);
    }
    document.prologue = text_.substr(0, begin);
    document.epilogue = text_.substr(end);
  }

 private:
  [[nodiscard]] std::size_t begin_of(std::string_view part) const { return part.data() - text_.data(); }
  [[nodiscard]] std::size_t end_of(std::string_view part) const { return begin_of(part) + part.size(); }
  [[nodiscard]] std::string_view between(std::size_t begin, std::size_t end) const {
    return text_.substr(begin, std::max(begin, end) - begin);
  }
  [[nodiscard]] std::string_view rest_of_line(std::size_t at) const { return between(at, next_line(text_, at)); }

  // Of the comment lines that end at `end`.
  [[nodiscard]] std::size_t start_of_comments(std::size_t least, std::size_t end) const {
    while (end > least && is_comment(rest_of_line(line_start(text_, end - 1)))) end = line_start(text_, end - 1);
    return end;
  }

  // Comments that are indented under an item are inside it, unless they stand apart from it and head the next one.
  [[nodiscard]] std::size_t end_of_foot(std::size_t end, int column) const {
    bool is_apart = false;
    for (std::size_t at = end;; at = next_line(text_, at)) {
      const std::string_view line = rest_of_line(at);
      if (is_blank(line)) {
        if (at > end && is_comment(rest_of_line(line_start(text_, at - 1)))) end = at;
        if (line.empty()) return end;
        is_apart = true;
      } else if (!is_comment(line) || indent_of(line) <= column) {
        return end;
      } else if (!is_apart) {
        end = at + line.size();
      }
    }
  }

  // All from `at` up to the item's value.
  void divide_front(WrittenItem& item, std::size_t at) const {
    const std::size_t begin = begin_of(item.marker);
    const std::size_t line = begin - item.column;
    item.starts_line = line >= at;
    if (item.starts_line) {
      const std::size_t head = start_of_comments(at, line);
      item.gap = between(at, head);
      item.head = between(head, line);
    }
    item.before = between(std::max(at, line), begin);
    if (item.key != nullptr) item.marker = between(begin, begin_of(item.key->properties));
    item.lead = between(end_of(item.colon), begin_of(item.value->properties));
  }

  // Gives the end of the last item's lines.
  [[nodiscard]] std::size_t divide_block(WrittenNode& node, std::size_t at) const {
    for (WrittenItem* item : node.items) {
      divide_front(*item, at);
      WrittenNode& value = *item->value;
      at = end_of(value.text);
      if (!value.is_block_collection() || begin_of(value.items.front()->marker) >= next_line(text_, at)) {
        item->trail = rest_of_line(at);
        at = end_of(value.is_block_scalar() ? value.lines : item->trail);
      }
      if (value.is_block_collection()) at = divide_block(value, at);
      divide_flow(value);
      item->foot = between(at, end_of_foot(at, item->column));
      at = end_of(item->foot);
    }
    return at;
  }

  void divide_flow(WrittenNode& node) const {
    if (!node.is_flow) return;
    const std::size_t bracket = node.has_brackets ? 1 : 0;
    const std::size_t end = end_of(node.text) - bracket;
    std::size_t at = begin_of(node.text) + bracket;
    // Takes the rest of the line, unless the item at `index`, or else the last bracket, is on it.
    const auto take_line_before = [&](std::size_t index) {
      const std::size_t next = index < node.items.size() ? begin_of(node.items[index]->marker) : end;
      const std::string_view taken = has_break(between(at, next)) ? rest_of_line(at) : std::string_view();
      at += taken.size();
      node.is_spread |= !taken.empty();
      return taken;
    };
    node.opening = take_line_before(0);
    for (WrittenItem* item : node.items) {
      divide_front(*item, at);
      if (!node.has_brackets) item->starts_line = false;
      divide_flow(*item->value);
      at = end_of(item->value->text);
      const std::size_t comma = text_.find_first_not_of(" \t", at);
      if (comma < end && text_[comma] == ',') item->comma = between(at, comma + 1);
      at += item->comma.size();
      (item->starts_line || item->index == 0 ? item->trail : item->shared_trail) = take_line_before(item->index + 1);
    }
    node.closing = between(at, end);
  }

  std::string_view text_;
};

int usual_indent(const WrittenDocument& document, Yaml::Form form, int otherwise) {
  std::map<int, int> counts;
  for (const WrittenItem& item : document.items) {
    if (item.key != nullptr && item.value->is_block_collection() && item.value->form == form) {
      ++counts[item.value->items.front()->column - item.column];
    }
  }
  if (counts.empty()) return otherwise;
  return std::ranges::max_element(counts, {}, [](const auto& count) { return count.second; })->first;
}

}  // namespace

void find_layout(WrittenDocument& document) {
  LayoutFinder(document.text).divide(document);
  const int list_indent = usual_indent(document, Yaml::Form::list, 0);
  document.map_indent = usual_indent(document, Yaml::Form::map, std::max(list_indent, 2));
  document.list_indent = usual_indent(document, Yaml::Form::list, document.map_indent);
}

}  // namespace treefold::splicing
