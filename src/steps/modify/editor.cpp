// A path is first resolved to keys and indices, and only then is anything made. So an edit that changes nothing leaves
// no empty containers behind, and the next edit can still refer to its path.
#include "steps/modify/editor.h"

#include "base/limits.h"
#include "base/strings.h"
#include "values/json/cursor.h"

namespace treefold {
namespace {

using Select = PathSelector::Form;
using Action = Edit::Action;

constexpr std::int64_t kLargestGap = 1'000'000;

[[gnu::noinline]] std::string describe(const Document& document, NodeId node) {
  if (document.is_object(node)) return "an object";
  if (document.is_array(node)) return "an array";
  return "the plain value " + excerpt(document.json(node));
}

// Each level of a value takes two bytes, so a short one needs no look.
void check_nesting(std::string_view json, std::size_t depth) {
  if (depth + (json.size() / 2) > kMaxNesting && !json.starts_with('"')) JsonCursor(json).skip(depth);
}

}  // namespace

// Inlined whole, steps and reaches stay in registers.
[[gnu::flatten]] void Editor::apply(std::size_t row) {
  row_ = row;
  for (std::size_t i = 0; i < edits_.size(); ++i) {
    run(edits_[i], edits_[i].refers_back ? edits_[i - 1].path.segments.size() : 0);
  }
}

void Editor::run(const Edit& edit, std::size_t earlier_length) {
  edit_ = &edit;
  applies_ = (!edit.condition || columns_[*edit.condition].is_true(row_)) &&
             (edit.action != Action::set_unless_null || !columns_[edit.value].is_missing(row_));
  if (!applies_ && !edit_->is_referred_to) return;
  if (edit.is_query) return run_query_(edit, row_);
  std::swap(paths_, earlier_paths_);
  paths_.clear();
  path_.resize(edit.path.segments.size());
  if (!edit.refers_back) walk(0, {});
  for (std::size_t at = 0; edit.refers_back && at < earlier_paths_.size(); at += earlier_length) {
    earlier_path_ = {earlier_paths_.data() + at, earlier_length};
    walk(0, {});
  }
  for (const NodeId node : doomed_) document_.remove(node);
  doomed_.clear();
}

void Editor::walk(std::size_t depth, Reach reach) {
  for (; depth < path_.size(); ++depth) {
    const NodeId node = reach.node;
    const bool is_there = reach.depth == depth && !document_.is_null(node);
    const PathSegment& segment = edit_->path.segments[depth];
    const bool is_wildcard = segment.is(Select::wildcard);
    const bool is_by_key = segment.is(Select::key_from_row) || segment.is(Select::earlier_key);
    if (is_there && segment.takes_one && !is_by_key && !document_.is_array(node)) document_.wrap(node);
    if (!is_wildcard) {
      resolve(depth, is_there && document_.is_array(node) ? std::ssize(document_.children(node)) : 0);
    }
    const bool enters = is_there && can_enter(node, depth, is_wildcard);
    if (is_there && !enters && applies_) {
      // Among the matches of a wildcard, those of another shape have nothing to remove.
      if (reach.below_wildcard && !edit_->sets()) return;
      const char* wanted = is_wildcard ? "members" : path_[depth].form == Step::Form::key ? "keys" : "elements";
      throw BadValue(fmt::format("cannot edit {}: {} is {}, which has no {}",
                                 is_wildcard ? spell(depth) + "[*]" : spell(depth + 1), spell(depth),
                                 describe(document_, node), wanted),
                     "replace that value with an earlier edit, or skip the row with `where`");
    }
    if (is_wildcard) {
      if (enters) walk_children(depth, node);
      return;
    }
    if (!enters) continue;
    const Step& step = path_[depth];
    NodeId child = kNoNode;
    if (step.form == Step::Form::key) {
      child = document_.member(node, step.key);
    } else if (const auto elements = document_.children(node); step.index >= 0 && step.index < std::ssize(elements)) {
      child = elements[static_cast<std::size_t>(step.index)];
    }
    if (child != kNoNode) reach = {child, depth + 1, reach.below_wildcard};
  }
  arrive(reach);
}

[[gnu::noinline]] void Editor::walk_children(std::size_t depth, NodeId container) {
  const bool has_keys = document_.is_object(container);
  for (std::size_t i = 0; i < document_.children(container).size(); ++i) {
    const NodeId child = document_.children(container)[i];
    path_[depth] = {has_keys ? Step::Form::key : Step::Form::index, document_.key(child), static_cast<std::int64_t>(i)};
    walk(depth + 1, {child, depth + 1, true});
  }
}

bool Editor::can_enter(NodeId node, std::size_t depth, bool is_wildcard) const {
  if (document_.is_object(node)) return is_wildcard || path_[depth].form == Step::Form::key;
  return document_.is_array(node) && (is_wildcard || path_[depth].form == Step::Form::index);
}

// Member by member: a step that is put together and then copied makes the processor wait for its own stores.
void Editor::resolve(std::size_t depth, std::int64_t elements) {
  const PathSelector& selector = edit_->path.segments[depth].selectors.front();
  Step step{Step::Form::index, {}, selector.index};
  if (selector.form == Select::key) {
    step = {Step::Form::key, selector.name};
  } else if (selector.form == Select::append) {
    step.index = elements;
  } else if (selector.form == Select::key_from_row || selector.form == Select::index_from_row) {
    step = step_from_row(depth);
  } else if (selector.form != Select::index) {
    step = earlier_step(selector);
  }
  Step& resolved = path_[depth];
  resolved.form = step.form;
  resolved.key = {step.key.data(), step.key.size()};
  resolved.index = step.index < 0 && step.index + elements >= 0 ? step.index + elements : step.index;
}

Editor::Step Editor::step_from_row(std::size_t depth) const {
  const PathSelector& selector = edit_->path.segments[depth].selectors.front();
  const Column& column = columns_[edit_->from_row[depth]];
  const bool is_key = selector.form == Select::key_from_row;
  if (!column.is_missing(row_)) {
    return is_key ? Step{Step::Form::key, column.text(row_)}
                  : Step{Step::Form::index, {}, column.at<std::int64_t>(row_)};
  }
  if (!applies_) return {};
  throw BadValue(
      fmt::format("{} is null, so it cannot be {} in {}", selector.name, is_key ? "a key" : "an index", spell(depth)),
      fmt::format("skip such rows with `where: {} IS NOT NULL`", selector.name));
}

Editor::Step Editor::earlier_step(const PathSelector& selector) const {
  const Step& step = earlier_path_[static_cast<std::size_t>(selector.index - 1)];
  const bool wants_key = selector.form == Select::earlier_key;
  if (step.form == (wants_key ? Step::Form::key : Step::Form::index)) return step;
  if (!applies_) return {};
  const std::string segment = fmt::format("segment {} of the previous edit's path", selector.index);
  if (step.form == Step::Form::unknown) {
    throw BadValue(segment + " is null in this row", "give this edit the same `where` as that one");
  }
  throw BadValue(fmt::format("{} is {}", segment, wants_key ? "an index, not a key" : "a key, not an index"),
                 fmt::format("write [{1}{0}{1}]", selector.index, wants_key ? '@' : '$'));
}

void Editor::arrive(const Reach& reach) {
  if (edit_->is_referred_to) {
    Step* copy = paths_.extend(path_.size());
    for (const Step& step : path_) *copy++ = {step.form, {step.key.data(), step.key.size()}, step.index};
  }
  if (!applies_) return;
  const bool exists = reach.depth == path_.size();
  const bool is_null = !exists || document_.is_null(reach.node);
  if (!is_null && (edit_->action == Action::set_if_null || edit_->action == Action::unset_if_null)) return;
  if (edit_->sets()) {
    const Column& values = columns_[edit_->value];
    make_path(reach, values.is_missing(row_) ? "null" : values.text(row_));
  } else if (path_.empty()) {
    document_.replace(kRootNode, "null");
  } else if (exists) {
    doomed_.push_back(reach.node);
  }
}

void Editor::make_path(Reach reach, std::string_view json) {
  check_nesting(json, path_.size());
  const auto value_at = [&](std::size_t depth) -> std::string_view {
    if (depth == path_.size()) return json;
    return path_[depth].form == Step::Form::key ? "{}" : "[]";
  };
  NodeId node = reach.node;
  if (reach.depth == path_.size() || document_.is_null(node)) document_.replace(node, value_at(reach.depth));
  for (std::size_t depth = reach.depth; depth < path_.size(); ++depth) {
    const Step& step = path_[depth];
    if (step.form == Step::Form::index) {
      const std::size_t size = document_.children(node).size();
      if (step.index < 0 || step.index - static_cast<std::int64_t>(size) > kLargestGap) {
        throw BadValue(fmt::format("cannot set {}: the array has {}{}", spell(depth + 1), counted(size, "element"),
                                   step.index < 0 ? "" : ", and a gap may be at most " + counted(kLargestGap, "null")),
                       "[] appends an element, and [?column?] makes a key of a number");
      }
      for (auto gap = step.index - static_cast<std::int64_t>(size); gap > 0; --gap) document_.add(node, {}, "null");
    }
    node = document_.add(node, step.key, value_at(depth + 1));
  }
}

[[gnu::noinline]] std::string Editor::spell(std::size_t depth) const {
  std::string text = "$";
  for (const Step& step : std::span(path_).first(depth)) {
    if (step.form == Step::Form::key) {
      append_path_key(text, step.key);
    } else {
      text += fmt::format("[{}]", step.index);
    }
  }
  return text;
}

}  // namespace treefold
