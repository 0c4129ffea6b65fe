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

// What yaml-cpp parses, with a plain value at the bottom.
constexpr std::size_t kMostYamlLevels = 498;

Error too_large(const Span& span) {
  return mapping_error(
      "mapping-too-large", span,
      fmt::format("the file is over the limit of {} MiB, with its aliases expanded", kMaxMappingBytes >> 20));
}

Error too_deep(const Span& span) {
  return mapping_error("yaml", span,
                       fmt::format("the YAML nests deeper than the limit of {}", counted(kMostYamlLevels, "level")));
}

Span span_in(const std::shared_ptr<const SourceText>& source, const YAML::Mark& mark, std::size_t length = 1) {
  return {source, std::min(static_cast<std::size_t>(std::max(mark.pos, 0)), source->text.size()), length};
}

// Holds the tree to its limits before any of it is built, since a node takes far more memory than its text.
class TreeGauge : public YAML::EventHandler {
 public:
  explicit TreeGauge(std::shared_ptr<const SourceText> source) : source_(std::move(source)) {}

  std::set<YAML::anchor_t> take_used_anchors() { return std::move(used_anchors_); }

  // At a token that can start nothing, yaml-cpp gives empty documents without end.
  void OnDocumentStart(const YAML::Mark& mark) override {
    if (std::exchange(document_start_, mark.pos) == mark.pos) throw YAML::ParserException(mark, "unexpected character");
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { add({1, 0}, mark, anchor); }
  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& value) override {
    add({value.size() + 1, 0}, mark, anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) {
      throw mapping_error("yaml", span_in(source_, mark), "this alias lies inside its own anchor");
    }
    used_anchors_.insert(anchor);
    add(found->second, mark, YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open_.push_back({mark, anchor});
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open_.push_back({mark, anchor});
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Size {
    std::size_t bytes = 0;
    std::size_t levels = 0;
  };
  struct Open {
    YAML::Mark mark;
    YAML::anchor_t anchor = YAML::NullAnchor;
    Size size{2, 1};
  };

  void close() {
    const Open closed = open_.back();
    open_.pop_back();
    add(closed.size, closed.mark, closed.anchor);
  }

  void add(Size size, const YAML::Mark& mark, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) anchors_[anchor] = size;
    Size& parent = open_.empty() ? whole_ : open_.back().size;
    parent = {parent.bytes + size.bytes, std::max(parent.levels, size.levels + 1)};
    if (parent.bytes > kMaxMappingBytes) throw too_large(span_in(source_, mark));
    if (size.levels > kMostYamlLevels) throw too_deep(span_in(source_, mark));
  }

  std::shared_ptr<const SourceText> source_;
  int document_start_ = -1;
  Size whole_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Size> anchors_;
  std::set<YAML::anchor_t> used_anchors_;
};

class TreeBuilder : public YAML::EventHandler {
 public:
  TreeBuilder(std::shared_ptr<const SourceText> source, std::set<YAML::anchor_t> used_anchors)
      : source_(std::move(source)), used_anchors_(std::move(used_anchors)) {}

  Yaml take() { return std::move(root_); }
  [[nodiscard]] Span span_at(const YAML::Mark& mark, std::size_t length = 1) const {
    return span_in(source_, mark, length);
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
    add(std::move(nothing), anchor);
  }

  void OnAlias(const YAML::Mark& /*mark*/, YAML::anchor_t anchor) override {
    add(anchors_.at(anchor), YAML::NullAnchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    const std::string_view rest = std::string_view(source_->text).substr(span_at(mark).offset);
    const bool quoted = tag == "!" && (rest.starts_with('"') || rest.starts_with('\''));
    add(yaml_scalar({.value = value, .span = span_at(mark, value.size() + (quoted ? 2 : 0)), .quoted = quoted}),
        anchor);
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
    std::optional<Text> key;
    std::set<std::string> keys;
    std::vector<YamlEntry> merged;
  };

  [[nodiscard]] bool awaits_key() const { return !open_.empty() && open_.back().node.is_map() && !open_.back().key; }

  void open(Yaml::Form form, const YAML::Mark& mark, YAML::anchor_t anchor, YAML::EmitterStyle::value style) {
    open_.push_back(
        {.node = {.form = form, .text = {.span = span_at(mark)}, .is_flow = style == YAML::EmitterStyle::Flow},
         .anchor = anchor});
  }

  void close() {
    Open closed = std::move(open_.back());
    open_.pop_back();
    for (YamlEntry& entry : closed.merged) {
      if (closed.keys.insert(entry.key.value).second) closed.node.entries.push_back(std::move(entry));
    }
    if (!closed.node.is_flow && !closed.node.entries.empty())
      closed.node.text.span = closed.node.entries.front().key.span;
    add(std::move(closed.node), closed.anchor);
  }

  void add(Yaml node, YAML::anchor_t anchor) {
    if (used_anchors_.contains(anchor)) anchors_[anchor] = node;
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
  std::set<YAML::anchor_t> used_anchors_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Yaml> anchors_;
  Yaml root_;
};

void send_events(const std::shared_ptr<const SourceText>& source, YAML::EventHandler& handler) {
  std::istringstream stream(source->text);
  try {
    for (YAML::Parser parser(stream); parser.HandleNextDocument(handler);) {
    }
  } catch (const YAML::DeepRecursion& error) {
    throw too_deep(span_in(source, error.mark));
  } catch (const YAML::Exception& error) {
    throw mapping_error("yaml", span_in(source, error.mark), fmt::format("this is not valid YAML: {}", error.msg))
        .with_hint(
            "check the indentation, and put quotes around a whole value that starts with one of * ' \" [ { or holds ': "
            "'");
  }
}

}  // namespace

Yaml parse_yaml(std::string name, std::string text) {
  if (text.starts_with(kUtf8Mark)) text.erase(0, kUtf8Mark.size());
  const auto source = std::make_shared<const SourceText>(std::move(name), std::move(text));
  if (source->text.size() > kMaxMappingBytes) throw too_large({});
  if (const auto invalid = find_invalid_utf8(source->text)) {
    throw mapping_error("yaml", {source, *invalid, 0}, "the file is not UTF-8").with_hint("save it as UTF-8");
  }
  TreeGauge gauge(source);
  send_events(source, gauge);
  TreeBuilder builder(source, gauge.take_used_anchors());
  send_events(source, builder);
  Yaml root = builder.take();
  if (root.form == Yaml::Form::nothing) root.text.span = {source, 0, 0};
  return root;
}

}  // namespace treefold
