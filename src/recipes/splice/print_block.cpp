#include <algorithm>
#include <ranges>

#include "recipes/splice/lines.h"
#include "recipes/splice/printer.h"

namespace treefold::splicing {
namespace {

constexpr std::size_t kWidestFlowLine = 120;

bool ends_in_blank_line(std::string_view lines) {
  return !lines.empty() && is_blank(lines.substr(line_start(lines, lines.size() - 1)));
}

// The gaps of the items from `first` to `last`, of which all but the last are gone. Blank lines that only set those
// apart go with them, so that none pile up or are left at an edge.
std::string gaps_between(const std::vector<WrittenItem*>& items, std::size_t first, std::size_t last, bool is_at_top) {
  std::string lines;
  for (std::size_t i = first; i <= last && i < items.size(); ++i) {
    const bool is_at_edge = last == items.size() || (is_at_top && lines.empty() && i > 0);
    if (!is_blank(items[i]->gap) || !(is_at_edge || ends_in_blank_line(lines))) lines += items[i]->gap;
  }
  return lines;
}

// Flow has no way to say an item of a list that is `nothing`.
bool gains_empty_item(const MatchedNode& node) {
  if (node.written != nullptr && node.written->is_alias) return false;
  return std::ranges::any_of(node.items, [](const MatchedItem& item) {
    const bool was_in_flow = item.value.written != nullptr && item.value.written->is_inside_flow;
    return (!item.key && item.value.yaml->form == Yaml::Form::nothing && !was_in_flow) || gains_empty_item(item.value);
  });
}

// The heads or the feet of an item.
std::string comment_lines(const MatchedItem& item, std::string_view WrittenItem::* part, int column) {
  std::vector<const WrittenItem*> owners = item.comments;
  std::ranges::sort(owners, {}, [&](const WrittenItem* owner) { return (owner->*part).data(); });
  std::string lines;
  for (const WrittenItem* owner : owners) lines += shifted(owner->*part, column - owner->column);
  return lines;
}

// The end of an item's line where it has no comment.
std::string_view bare_trail(const MatchedItem& item) {
  const WrittenItem* written = item.trails.empty() ? item.home : item.trails.front();
  if (written == nullptr) return kNewBreak;
  return written->trail.empty() || has_comment(written->trail) ? ending_of(written->trail) : written->trail;
}

// Puts the first item of `lines` on the line of `front`, and its comments above that.
std::string compacted(std::string_view front, std::string_view lines, int column, int inner_column) {
  std::size_t first = 0;
  for (const std::string_view line : lines_of(lines)) {
    if (!is_blank(line) && !is_comment(line)) break;
    first += line.size();
  }
  return shifted(lines.substr(0, first), column - inner_column)
      .append(front)
      .append(lines.substr(first + inner_column));
}

}  // namespace

std::string Printer::block_items(const MatchedNode& node, int column) const {
  std::string lines;
  if (node.layout == nullptr || node.layout->is_flow) {
    LooseComments loose;
    if (node.layout != nullptr) loose.add_unowned(*node.layout);
    lines = loose.lines_above(column);
    for (const MatchedItem& item : node.items) lines += block_item(item, column);
    return lines;
  }
  const std::vector<WrittenItem*>& old = node.layout->items;
  const int shift = column - old.front()->column;
  const std::vector<bool> stays = staying_items(node);
  std::vector<bool> is_gone(old.size(), true);
  for (const MatchedItem& item : node.items) {
    if (item.position != nullptr) is_gone[item.position->index] = false;
  }
  // Where blank lines set all items apart, they still do after a change of order.
  const bool is_spaced = old.size() > 1 && std::ranges::none_of(old | std::views::drop(1), [](const WrittenItem* item) {
                           return item->gap.empty();
                         });
  std::size_t passed = 0;
  for (std::size_t i = 0; i < node.items.size(); ++i) {
    const WrittenItem* position = node.items[i].position;
    const bool is_replacement = position == nullptr && passed < old.size() && is_gone[passed];
    std::string gap;
    if (stays[i] || is_replacement) {
      const std::size_t index = is_replacement ? passed : position->index;
      gap = gaps_between(old, passed, index, i == 0);
      passed = index + 1;
    }
    if (is_spaced && gap.empty() && i > 0 && position != nullptr) gap = kNewBreak;
    lines += shifted(gap, shift) + block_item(node.items[i], column);
  }
  return lines + shifted(gaps_between(old, passed, old.size(), false), shift);
}

bool Printer::is_block(const MatchedItem& item, int column) const {
  const MatchedNode& node = item.value;
  const WrittenNode* written = node.written;
  if (node.items.empty() || (written != nullptr && written->is_alias)) return false;
  if (written == nullptr ? !node.yaml->is_flow : !written->is_flow || written->items.empty()) return true;
  if (gains_empty_item(node)) return true;
  if (written == nullptr) return false;
  if (written->is_spread) return false;
  // Only flow needed the braces in `[{cost: price}]`.
  if (written->is_inside_flow && !item.key && node.yaml->is_map() && node.items.size() == 1) return true;
  LooseComments loose;
  const std::string text = flow_collection(node, {.indent = column}, loose);
  if (!loose.empty()) return true;
  const std::size_t width = column + (item.key ? item.key->yaml->text.value.size() : 0) + 2 + text.size();
  return width > kWidestFlowLine && text.size() > written->text.size() && !has_break(text) &&
         (node.yaml->is_map() || std::ranges::any_of(node.yaml->items, &Yaml::is_map));
}

int Printer::column_of_items(const MatchedItem& item, int column) const {
  const WrittenNode* layout = item.value.layout;
  if (layout != nullptr && !layout->is_flow && layout->form == item.value.yaml->form && layout->home != nullptr &&
      (layout->home->key != nullptr) == item.key.has_value()) {
    return column + layout->items.front()->column - layout->indent;
  }
  if (!item.key) return column + 2;
  return column + (item.value.yaml->is_map() ? document_.map_indent : document_.list_indent);
}

std::string Printer::block_item(const MatchedItem& item, int column) const {
  LooseComments loose;
  for (const WrittenItem* written : item.trails) loose.add_trail(written->trail);
  std::string front = spaces(column) + (item.key ? key_of(item, column, false, loose) : "-");
  const bool has_block = is_block(item, column);
  const int inner_column = has_block ? column_of_items(item, column) : 0;
  const WrittenNode* written = item.value.written;
  SpeltScalar value;
  if (has_block) {
    value.lines = block_items(item.value, inner_column);
    if (written != nullptr)
      value.text = written->properties.substr(0, written->properties.find_last_not_of(" \t\r\n") + 1);
  } else {
    value = inline_value(item.value, {.is_after_dash = !item.key, .indent = column}, loose);
  }
  front += lead_of(item, value.text, column, false, loose) + value.text;

  const WrittenItem* home = like_home(item, false);
  const bool was_block = home != nullptr && home->value == item.value.layout && home->value->is_block_collection();
  const int padding = inner_column - static_cast<int>(front.size() - line_start(front, front.size()));
  const bool is_compact =
      has_block && value.text.empty() && padding > 0 && (was_block ? home->is_compact() : !item.key);
  const std::string_view trail = loose.take_trail();
  std::string lines;
  if (is_compact) {
    loose.add_above(trail);
    lines = compacted(front + spaces(padding), value.lines, column, inner_column);
  } else {
    lines = front.append(trail.empty() ? bare_trail(item) : trail) + value.lines;
  }
  return comment_lines(item, &WrittenItem::head, column) + loose.lines_above(column) + lines +
         comment_lines(item, &WrittenItem::foot, column);
}

}  // namespace treefold::splicing
