// Builds the Yaml tree from yaml-cpp's events, which unlike its own tree keep quoting and repeated keys.
#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/parser.h>

#include <map>
#include <set>
#include <sstream>
#include <utility>

#include "base/errors.h"
#include "base/limits.h"
#include "base/strings.h"
#include "base/yaml.h"

namespace treefold {
namespace {

Error too_large(const Span& span) {
  return mapping_error(
      "mapping-too-large", span,
      fmt::format("the file is over the limit of {} MiB, with its aliases expanded", kMaxMappingBytes >> 20));
}

class TreeBuilder : public YAML::EventHandler {
 public:
  explicit TreeBuilder(std::shared_ptr<const SourceText> source) : source_(std::move(source)) {}

  Yaml take() { return std::move(root_); }
  [[nodiscard]] Span span_at(const YAML::Mark& mark, std::size_t length = 1) const {
    return {source_, std::min(static_cast<std::size_t>(std::max(mark.pos, 0)), source_->text.size()), length};
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    if (root_.form != Yaml::Form::nothing) {
      throw mapping_error("yaml", span_at(mark, 3), "a second YAML document starts here, but the file must be one");
    }
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const std::string_view rest = std::string_view(source_->text).substr(span_at(mark).offset);
    const std::string_view word = rest.substr(0, rest.find_first_of(" \t\r\n,]}:"));
    const bool is_next_key = !awaits_key() && rest.substr(word.size()).starts_with(':');
    if (!is_next_key && (word == "~" || equal_ignoring_case(word, "null"))) {
      OnScalar(mark, "?", anchor, std::string(word));
      return;
    }
    Yaml nothing{.text = {.span = span_at(mark)}};
    if (!open_.empty() && open_.back().key) nothing.text.span = open_.back().key->span;
    add(std::move(nothing), anchor, size_);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) throw mapping_error("yaml", span_at(mark), "this alias lies inside its own anchor");
    grow(found->second.size, span_at(mark));
    add(found->second.node, YAML::NullAnchor, size_);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    const std::size_t start = size_;
    grow(value.size() + 1, span_at(mark));
    const std::string_view rest = std::string_view(source_->text).substr(span_at(mark).offset);
    const bool quoted = tag == "!" && (rest.starts_with('"') || rest.starts_with('\''));
    add(yaml_scalar({.value = value, .span = span_at(mark, value.size() + (quoted ? 2 : 0)), .quoted = quoted}), anchor,
        start);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override {
    open(Yaml::Form::list, mark, anchor, style);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    open(Yaml::Form::map, mark, anchor, style);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Open {
    Yaml node;
    YAML::anchor_t anchor = YAML::NullAnchor;
    std::size_t start = 0;
    std::optional<Text> key;
    std::set<std::string> keys;
    std::vector<YamlEntry> merged;
  };
  struct Anchored {
    Yaml node;
    std::size_t size = 0;
  };

  [[nodiscard]] bool awaits_key() const { return !open_.empty() && open_.back().node.is_map() && !open_.back().key; }

  void grow(std::size_t bytes, const Span& span) {
    size_ += bytes;
    if (size_ > kMaxMappingBytes) throw too_large(span);
  }

  void open(Yaml::Form form, const YAML::Mark& mark, YAML::anchor_t anchor, YAML::EmitterStyle::value style) {
    open_.push_back(
        {.node = {.form = form, .text = {.span = span_at(mark)}, .is_flow = style == YAML::EmitterStyle::Flow},
         .anchor = anchor,
         .start = size_});
    grow(2, span_at(mark));
  }

  void close() {
    Open closed = std::move(open_.back());
    open_.pop_back();
    for (YamlEntry& entry : closed.merged) {
      if (closed.keys.insert(entry.key.value).second) closed.node.entries.push_back(std::move(entry));
    }
    if (!closed.node.is_flow && !closed.node.entries.empty())
      closed.node.text.span = closed.node.entries.front().key.span;
    add(std::move(closed.node), closed.anchor, closed.start);
  }

  void add(Yaml node, YAML::anchor_t anchor, std::size_t start) {
    if (anchor != YAML::NullAnchor) anchors_[anchor] = {.node = node, .size = size_ - start + 1};
    if (open_.empty()) {
      root_ = std::move(node);
      return;
    }
    Open& parent = open_.back();
    if (!parent.node.is_map()) {
      parent.node.items.push_back(std::move(node));
    } else if (!parent.key) {
      parent.key = node.as_text();
      if (!parent.keys.insert(node.text.value).second) {
        throw mapping_error("repeated-key", node.span(), fmt::format("{} is given twice", excerpt(node.text.value)));
      }
    } else if (const Text key = *std::exchange(parent.key, {}); key.value == "<<" && !key.quoted) {
      for (const Yaml& map : node.as_list()) std::ranges::copy(map.as_map(), std::back_inserter(parent.merged));
    } else {
      parent.node.entries.push_back({.key = key, .value = std::move(node)});
    }
  }

  std::shared_ptr<const SourceText> source_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Anchored> anchors_;
  std::size_t size_ = 0;
  Yaml root_;
};

}  // namespace

Yaml parse_yaml(std::string name, std::string text) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  const auto source = std::make_shared<const SourceText>(std::move(name), std::move(text));
  if (source->text.size() > kMaxMappingBytes) throw too_large({});
  if (const auto invalid = find_invalid_utf8(source->text)) {
    throw mapping_error("yaml", {source, *invalid, 0}, "the file is not UTF-8").with_hint("save it as UTF-8");
  }
  TreeBuilder builder(source);
  std::istringstream stream(source->text);
  try {
    for (YAML::Parser parser(stream); parser.HandleNextDocument(builder);) {
    }
  } catch (const YAML::DeepRecursion& error) {
    throw mapping_error("yaml", builder.span_at(error.mark), "the YAML is nested too deeply");
  } catch (const YAML::Exception& error) {
    throw mapping_error("yaml", builder.span_at(error.mark), fmt::format("this is not valid YAML: {}", error.msg))
        .with_hint(
            "check the indentation, and put quotes around a whole value that starts with one of * ' \" [ { or holds ': "
            "'");
  }
  Yaml root = builder.take();
  if (root.form == Yaml::Form::nothing) root.text.span = {source, 0, 0};
  return root;
}

}  // namespace treefold
