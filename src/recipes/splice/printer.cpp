#include "recipes/splice/printer.h"

#include <algorithm>
#include <ranges>

#include "recipes/splice/lines.h"

namespace treefold::splicing {

void LooseComments::add_above(std::string_view text) {
  std::ranges::copy(comments_in(text), std::back_inserter(above));
}

void LooseComments::add_trail(std::string_view trail) {
  if (has_comment(trail)) trails.push_back(trail);
}

void LooseComments::add_unowned(const WrittenNode& collection) {
  add_above(collection.opening);
  for (const WrittenItem* item : collection.items) {
    add_above(item->gap);
    add_above(item->shared_trail);
  }
  add_above(collection.closing);
}

std::string_view LooseComments::take_trail() {
  const std::string_view first = trails.empty() ? "" : trails.front();
  for (const std::string_view other : trails | std::views::drop(1)) add_above(other);
  trails.clear();
  return first;
}

std::string LooseComments::lines_above(int column) const {
  std::string lines;
  for (const std::string_view comment : above) lines.append(spaces(column)).append(comment);
  return lines;
}

const WrittenItem* like_home(const MatchedItem& item, bool is_flow) {
  const WrittenItem* home = item.home;
  const bool is_like =
      home != nullptr && home->parent->is_flow == is_flow && (home->key != nullptr) == item.key.has_value();
  return is_like ? home : nullptr;
}

std::string lead_of(const MatchedItem& item, std::string_view value, int indent, bool is_flow, LooseComments& loose) {
  const WrittenItem* home = like_home(item, is_flow);
  // Only JSON's `"a":1` has no space before a value.
  const bool is_kept =
      home != nullptr && !value.empty() &&
      (!home->lead.empty() || (is_flow && item.key && !home->value->text.empty() && !home->colon.empty()));
  for (const WrittenItem* written : item.comments) {
    if (!is_kept || written != home) loose.add_above(written->lead);
  }
  if (is_kept) return shifted_rest(home->lead, indent - home->value->indent);
  return value.empty() ? "" : " ";
}

std::string Printer::print(const MatchedNode& root) const {
  const WrittenNode& old = *document_.root;
  const bool was_inline = !old.is_block_collection() && old.form != Yaml::Form::nothing;
  const bool is_flow =
      root.written != nullptr ? root.written->is_flow && !root.written->items.empty() : root.yaml->is_flow;
  std::string text(document_.prologue);
  if (!root.items.empty() && !is_flow) {
    if (!text.empty() && !text.ends_with('\n')) text += kNewBreak;
    text += block_items(root, old.is_block_collection() ? old.items.front()->column : 0);
    const std::string_view rest_of_line =
        was_inline ? document_.epilogue.substr(0, next_line(document_.epilogue, 0)) : "";
    return text.append(document_.epilogue.substr(is_blank(rest_of_line) ? rest_of_line.size() : 0));
  }
  LooseComments loose;
  if (root.yaml->form != Yaml::Form::nothing) {
    text += inline_value(root, {.is_inside_flow = root.yaml->is_scalar()}, loose).text;
    if (!was_inline || old.is_block_scalar()) text += kNewBreak;
  }
  loose.add_above(loose.take_trail());
  return text.append(document_.epilogue) + loose.lines_above(0);
}

}  // namespace treefold::splicing
