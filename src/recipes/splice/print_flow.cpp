#include <algorithm>

#include "recipes/splice/lines.h"
#include "recipes/splice/printer.h"

namespace treefold::splicing {
namespace {

struct FlowItem {
  std::string text;
  LooseComments comments;
  const WrittenItem* position = nullptr;  // null unless it stays there

  // Whether the text around its position has just its comments.
  [[nodiscard]] bool is_at_home() const {
    if (position == nullptr) return false;
    LooseComments own;
    own.add_above(position->head);
    own.add_trail(position->trail);
    return comments == own;
  }
};

// Writes what stands between the items of a flow collection. Neighbours that were neighbours keep what was between
// them.
class FlowJoiner {
 public:
  FlowJoiner(const WrittenNode& layout, int shift) : layout_(layout), old_(layout.items), shift_(shift) {}

  std::string join(const std::vector<FlowItem>& items, LooseComments& loose) {
    std::string text;
    const FlowItem* previous = nullptr;
    for (const FlowItem& item : items) {
      const bool is_as_written = item.is_at_home() && follows(previous, item.position->index);
      text += shifted_rest(is_as_written ? written_before(item.position->index) : between(previous, item), shift_);
      text += item.text;
      if (item.position != nullptr) passed_ = item.position->index + 1;
      previous = &item;
    }
    return text +
           shifted_rest(follows(previous, old_.size()) ? written_before(old_.size()) : after(previous, loose), shift_);
  }

 private:
  static bool follows(const FlowItem* previous, std::size_t index) {
    return previous == nullptr ? index == 0 : previous->is_at_home() && previous->position->index + 1 == index;
  }

  [[nodiscard]] std::string written_before(std::size_t index) const {
    std::string text(index == 0 ? layout_.opening : old_[index - 1]->comma);
    if (index > 0) text.append(old_[index - 1]->trail).append(old_[index - 1]->shared_trail);
    if (index == old_.size()) return text.append(layout_.closing);
    return text.append(old_[index]->gap).append(old_[index]->head).append(old_[index]->before);
  }

  [[nodiscard]] int column() const {
    const auto found = std::ranges::find_if(old_, &WrittenItem::starts_line);
    return found != old_.end() ? (*found)->column : old_.empty() ? layout_.indent + 2 : old_.front()->column;
  }

  // Ends the line of `previous`, and adds the lines that belong to no item, up to the old item at `index`.
  [[nodiscard]] std::string line_break(const FlowItem* previous, std::optional<std::size_t> index) const {
    std::string text(previous == nullptr ? layout_.opening : "");
    if (previous != nullptr && !previous->comments.trails.empty()) text = previous->comments.trails.front();
    for (std::size_t i = passed_; index && i <= *index; ++i) {
      if (i > 0 && has_comment(old_[i - 1]->shared_trail)) {
        text += (text.empty() ? "" : spaces(column() - 1)) + std::string(old_[i - 1]->shared_trail);
      }
      if (i == old_.size() || old_[i]->gap.empty()) continue;
      text.append(text.empty() ? own_ending(previous) : "").append(old_[i]->gap);
    }
    return text.empty() ? std::string(own_ending(previous)) : text;
  }

  static std::string_view own_ending(const FlowItem* item) {
    if (item == nullptr || item->position == nullptr) return kNewBreak;
    return ending_of(item->position->trail.empty() ? item->position->shared_trail : item->position->trail);
  }

  [[nodiscard]] bool starts_line(const FlowItem* previous, const FlowItem& item) const {
    if (old_.empty() || previous == nullptr) return !layout_.opening.empty();
    if (item.position == nullptr) {
      return std::ranges::all_of(old_.begin() + (old_.size() > 1 ? 1 : 0), old_.end(), &WrittenItem::starts_line);
    }
    if (item.position->index == 0) return starts_line(previous, {});
    return std::ranges::any_of(old_.begin() + passed_, old_.begin() + item.position->index + 1,
                               &WrittenItem::starts_line);
  }

  [[nodiscard]] std::string between(const FlowItem* previous, const FlowItem& item) const {
    std::string text = previous == nullptr ? "" : ",";
    const std::string lines = line_break(previous, item.position ? std::optional(item.position->index) : std::nullopt);
    if (has_comment(lines) || !item.comments.above.empty() || starts_line(previous, item)) {
      const int at = item.position != nullptr && item.position->starts_line ? item.position->column : column();
      return text + lines + item.comments.lines_above(at) + spaces(at);
    }
    if (previous == nullptr) return std::string(old_.empty() ? "" : old_.front()->before);
    return text.append(old_.size() > 1 && !old_[1]->starts_line ? old_[1]->before : " ");
  }

  [[nodiscard]] std::string after(const FlowItem* last, LooseComments& loose) const {
    const std::string comma = last != nullptr && !old_.empty() && !old_.back()->comma.empty() ? "," : "";
    const std::string lines = line_break(last, old_.size());
    const bool bracket_starts_line =
        old_.empty() ? layout_.is_spread : !old_.back()->trail.empty() || !old_.back()->shared_trail.empty();
    if (bracket_starts_line) return comma + lines + std::string(layout_.closing);
    if (last != nullptr && !last->comments.trails.empty() && lines == last->comments.trails.front()) {
      loose.add_trail(last->comments.trails.front());
    } else if (has_comment(lines)) {
      return comma + lines + spaces(column());
    }
    return last == nullptr ? "" : comma + std::string(layout_.closing);
  }

  const WrittenNode& layout_;
  const std::vector<WrittenItem*>& old_;
  int shift_;
  std::size_t passed_ = 0;  // the old items before this one are dealt with
};

}  // namespace

SpeltScalar Printer::inline_value(const MatchedNode& node, ScalarPlace place, LooseComments& loose) const {
  const WrittenNode* written = node.written;
  if (written != nullptr && written->is_alias) return {std::string(written->text)};
  SpeltScalar spelt;
  if (node.yaml->is_scalar()) {
    place.step = document_.map_indent;
    if (const auto found = cautions_.find(node.yaml); found != cautions_.end()) place.caution = found->second;
    spelt = spell_scalar(node, place);
  } else if (node.yaml->form != Yaml::Form::nothing) {
    spelt.text = flow_collection(node, place, loose);
  } else if (written != nullptr) {
    spelt.text = written->text;
  }
  if (written != nullptr && !written->properties.empty()) {
    const bool needs_space = written->text.empty() && !spelt.text.empty();
    spelt.text.insert(0, shifted_rest(written->properties, place.indent - written->indent) + (needs_space ? " " : ""));
  }
  return spelt;
}

std::string Printer::key_of(const MatchedItem& item, int indent, bool is_flow, LooseComments& loose) const {
  const std::string key =
      inline_value(*item.key, {.is_key = true, .is_inside_flow = is_flow, .indent = indent}, loose).text;
  const WrittenItem* home = like_home(item, is_flow);
  // A colon directly after an alias would be part of its name.
  if (home == nullptr || (home->colon.empty() && item.value.yaml->form != Yaml::Form::nothing)) {
    return key + (key.starts_with('*') ? " :" : ":");
  }
  return std::string(home->marker) + key + shifted_rest(home->colon, indent - home->value->indent);
}

std::string Printer::flow_item(const MatchedItem& item, int indent, LooseComments& loose) const {
  for (const WrittenItem* written : item.comments) loose.add_above(written->head);
  for (const WrittenItem* written : item.trails) loose.add_trail(written->trail);
  std::string value = inline_value(item.value, {.is_inside_flow = true, .indent = indent}, loose).text;
  for (const WrittenItem* written : item.comments) loose.add_above(written->foot);
  const std::string lead = lead_of(item, value, indent, true, loose);
  if (item.key) return key_of(item, indent, true, loose) + lead + value;
  const WrittenNode* written = item.value.written;
  const bool is_bare_pair =
      written != nullptr && written->is_flow && !written->has_brackets && item.value.items.size() == 1;
  return is_bare_pair ? value.substr(1, value.size() - 2) : value;
}

std::string Printer::flow_collection(const MatchedNode& node, const ScalarPlace& place, LooseComments& loose) const {
  const WrittenNode unwritten;
  const bool has_layout = node.layout != nullptr && node.layout->is_flow;
  const WrittenNode& layout = has_layout ? *node.layout : unwritten;
  if (node.layout != nullptr && !has_layout) loose.add_unowned(*node.layout);
  const std::vector<bool> stays = staying_items(node);
  std::vector<FlowItem> items(node.items.size());
  for (std::size_t i = 0; i < items.size(); ++i) {
    LooseComments& comments = items[i].comments;
    items[i].text = flow_item(node.items[i], place.indent, layout.is_spread ? comments : loose);
    if (has_layout && stays[i]) items[i].position = node.items[i].position;
    comments.add_trail(comments.take_trail());
  }
  const std::string inner = FlowJoiner(layout, place.indent - layout.indent).join(items, loose);
  return node.yaml->is_map() ? '{' + inner + '}' : '[' + inner + ']';
}

}  // namespace treefold::splicing
