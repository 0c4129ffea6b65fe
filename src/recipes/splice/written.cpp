// Finds the tokens of a text. yaml-cpp's events say what comes next but not where it ends, so a cursor follows them.
#include "recipes/splice/written.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/mark.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "base/strings.h"
#include "recipes/splice/lines.h"

namespace treefold::splicing {
namespace {

class TokenFinder : public YAML::EventHandler {
 public:
  explicit TokenFinder(WrittenDocument& document) : document_(document), text_(document.text) {}

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {
    while (peek() == '%') at_ = next_line(text_, next_token());
    if (text_.substr(next_token()).starts_with("---") && is_space(char_at(next_token() + 3))) at_ = next_token() + 3;
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const bool is_key = awaits_key();
    WrittenNode& node = start(Yaml::Form::nothing, mark, anchor, false);
    const std::string_view rest = text_.substr(next_token());
    const std::string_view word = rest.substr(0, rest.find_first_of(" \t\r\n,]}:"));
    const bool is_next_key = !is_key && rest.substr(word.size()).starts_with(':');
    if (is_next_key || (word != "~" && !equal_ignoring_case(word, "null"))) return;
    // As in parse_yaml, the word is a scalar unless it has an anchor.
    if (anchor == YAML::NullAnchor) node.form = Yaml::Form::scalar;
    node.value = word;
    start_text(node);
    node.text = take(at_ + word.size());
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const WrittenNode& target = *anchors_.at(anchor);
    WrittenNode& node = start(target.form, mark, YAML::NullAnchor, false);
    node.is_alias = true;
    node.target = &target;
    node.offset = target.offset;
    node.anchor = target.anchor;
    start_text(node);
    node.text = take(at_ + 1 + node.anchor.size());
  }

  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& value) override {
    WrittenNode& node = start(Yaml::Form::scalar, mark, anchor, true);
    node.value = value;
    const char first = peek();
    if (first == '"' || first == '\'') {
      start_text(node);
      node.text = take(end_of_quotes());
    } else if (first == '|' || first == '>') {
      start_text(node);
      take_block_scalar(node);
    } else if (!value.empty()) {
      start_text(node);
      node.text = take(end_of_words(value, at_));
    }
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override {
    open(start(Yaml::Form::list, mark, anchor, tag.size() > 1), style, '[');
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    open(start(Yaml::Form::map, mark, anchor, tag.size() > 1), style, '{');
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  [[nodiscard]] char char_at(std::size_t at) const { return at < text_.size() ? text_[at] : '\0'; }
  [[nodiscard]] char peek() const { return char_at(next_token()); }
  [[nodiscard]] std::size_t offset_of(std::string_view part) const { return part.data() - text_.data(); }

  [[nodiscard]] std::size_t next_token() const {
    std::size_t at = at_;
    while (is_space(char_at(at)) || char_at(at) == '#') at = text_[at] == '#' ? next_line(text_, at) : at + 1;
    return at;
  }

  std::string_view take(std::size_t end) {
    const std::string_view taken = text_.substr(at_, end - at_);
    at_ += taken.size();
    return taken;
  }

  [[nodiscard]] bool awaits_key() const {
    if (open_.empty() || open_.back()->form != Yaml::Form::map) return false;
    return open_.back()->items.empty() || open_.back()->items.back()->value != nullptr;
  }

  void start_item(WrittenNode& parent) {
    if (parent.is_flow && !parent.items.empty() && peek() == ',') at_ = next_token() + 1;
    at_ = next_token();
    WrittenItem& item = document_.items.emplace_back(WrittenItem{.parent = &parent, .index = parent.items.size()});
    parent.items.push_back(&item);
    item.column = static_cast<int>(at_ - line_start(text_, at_));
    const bool has_marker =
        parent.form == Yaml::Form::list ? !parent.is_flow : peek() == '?' && is_space(char_at(at_ + 1));
    item.marker = take(at_ + (has_marker ? 1 : 0));
  }

  void add_to_parent(WrittenNode& node) {
    WrittenNode& parent = *open_.back();
    const bool is_key = awaits_key();
    if (is_key || parent.form == Yaml::Form::list) start_item(parent);
    WrittenItem& item = *parent.items.back();
    if (!is_key) item.colon = take(item.key != nullptr && peek() == ':' ? next_token() + 1 : at_);
    (is_key ? item.key : item.value) = &node;
    node.home = &item;
    node.is_inside_flow = parent.is_flow;
    node.indent = parent.is_flow ? parent.indent : item.column;
  }

  // Takes a node's properties. Those that the event does not report belong to a map's first key.
  WrittenNode& start(Yaml::Form form, const YAML::Mark& mark, YAML::anchor_t anchor, bool may_have_tag) {
    WrittenNode& node = document_.nodes.emplace_back(WrittenNode{.form = form});
    node.offset = static_cast<std::size_t>(std::max(mark.pos, 0));
    if (!open_.empty()) add_to_parent(node);
    if (document_.root == nullptr) document_.root = &node;
    if (anchor != YAML::NullAnchor) anchors_[anchor] = &node;
    std::size_t begin = std::string_view::npos;
    while ((peek() == '&' && anchor != YAML::NullAnchor && node.anchor.empty()) || (peek() == '!' && may_have_tag)) {
      at_ = next_token();
      begin = std::min(begin, at_);
      const std::string_view property = take(text_.find_first_of(peek() == '&' ? " \t\r\n,[]{}" : " \t\r\n", at_));
      if (property.starts_with('&')) node.anchor = property.substr(1);
      if (property.starts_with('!')) may_have_tag = false;
    }
    begin = std::min(begin, at_);
    node.properties = text_.substr(begin, at_ - begin);
    node.text = take(at_);
    return node;
  }

  void start_text(WrittenNode& node) {
    at_ = next_token();
    const std::size_t begin = node.properties.empty() ? at_ : offset_of(node.properties);
    node.properties = text_.substr(begin, at_ - begin);
  }

  [[nodiscard]] std::size_t end_of_quotes() const {
    const char quote = text_[at_];
    std::size_t at = at_ + 1;
    for (; at < text_.size(); ++at) {
      if (quote == '"' ? text_[at] == '\\' : text_.substr(at, 2) == "''") {
        ++at;
      } else if (text_[at] == quote) {
        break;
      }
    }
    return at + 1;
  }

  // Without quotes, a value differs from its text in white space alone.
  [[nodiscard]] std::size_t end_of_words(std::string_view value, std::size_t at) const {
    for (const char c : value) {
      if (!is_space(c)) at = std::min(text_.find(c, at), text_.size() - 1) + 1;
    }
    return at;
  }

  void take_block_scalar(WrittenNode& node) {
    node.text = take(text_.find_first_not_of("+-0123456789", at_ + 1));
    at_ = next_line(text_, at_);
    std::size_t end = next_line(text_, end_of_words(node.value, at_) - 1);
    const bool keeps_blank_lines = node.text.find('+') != std::string_view::npos;
    while (keeps_blank_lines && end < text_.size() && is_blank(text_.substr(end, next_line(text_, end) - end))) {
      end = next_line(text_, end);
    }
    node.lines = take(end);
  }

  void open(WrittenNode& node, YAML::EmitterStyle::value style, char bracket) {
    node.is_flow = style == YAML::EmitterStyle::Flow || node.is_inside_flow;
    if (node.is_flow) {
      start_text(node);
      node.has_brackets = peek() == bracket;
      node.text = take(at_ + (node.has_brackets ? 1 : 0));
    }
    open_.push_back(&node);
  }

  void close() {
    WrittenNode& node = *open_.back();
    open_.pop_back();
    if (node.has_brackets) {
      if (peek() == ',') at_ = next_token() + 1;
      take(next_token() + 1);
    }
    if (node.is_flow) {
      node.text = text_.substr(offset_of(node.text), at_ - offset_of(node.text));
    } else if (node.form == Yaml::Form::map) {
      const auto first = std::ranges::find_if_not(node.items, &WrittenItem::is_merge);
      if (first != node.items.end()) node.offset = (*first)->key->offset;
    }
  }

  WrittenDocument& document_;
  std::string_view text_;
  std::size_t at_ = 0;
  std::vector<WrittenNode*> open_;
  std::map<YAML::anchor_t, const WrittenNode*> anchors_;
};

}  // namespace

WrittenDocument::WrittenDocument(const std::string& source)
    : text(source.empty() || source.ends_with('\n') ? source : with_line_endings(source + std::string(kNewBreak))) {
  std::istringstream stream(source);
  TokenFinder finder(*this);
  YAML::Parser(stream).HandleNextDocument(finder);
  if (root == nullptr) root = &nodes.emplace_back();
  find_layout(*this);
}

}  // namespace treefold::splicing
