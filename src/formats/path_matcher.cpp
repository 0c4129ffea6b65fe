#include "formats/path_matcher.h"

#include <algorithm>

#include "base/byte_masks.h"
#include "base/errors.h"
#include "values/path/filter.h"
#include "values/path/query.h"

namespace treefold {
namespace {

using Form = PathSelector::Form;

constexpr std::size_t kMostSegments = 63;

bool looks_at_root(const PathFilter& filter) {
  const auto in_segment = [](const PathSegment& segment) {
    return std::ranges::any_of(segment.selectors,
                               [](auto& each) { return each.filter && looks_at_root(*each.filter); });
  };
  return filter.from_root || std::ranges::any_of(filter.args, looks_at_root) ||
         std::ranges::any_of(filter.segments, in_segment);
}

bool counts_from_end(const PathSelector& selector) {
  if (selector.form == Form::index) return selector.index < 0;
  return selector.form == Form::slice &&
         (selector.start.value_or(0) < 0 || selector.end.value_or(0) < 0 || selector.step < 0);
}

bool is_in_slice(const PathSelector& slice, std::int64_t index, std::int64_t length) {
  const auto from_start = [&](std::int64_t bound) { return bound < 0 ? bound + length : bound; };
  if (slice.step > 0) {
    const std::int64_t first = std::max<std::int64_t>(from_start(slice.start.value_or(0)), 0);
    return index >= first && (!slice.end || index < from_start(*slice.end)) && (index - first) % slice.step == 0;
  }
  const std::int64_t last = std::min(from_start(slice.start.value_or(-1)), length - 1);
  return slice.step != 0 && index <= last && (!slice.end || index > from_start(*slice.end)) &&
         (last - index) % slice.step == 0;
}

bool passes(const PathSelector& filter, std::string_view json) {
  thread_local PathQuery query;
  thread_local std::string array;
  array.assign("[").append(json).append("]");
  query.load(array);
  const PathSegment segment{.selectors = {filter}};
  Vec<NodeId> matches;
  query.select(kRootNode, {&segment, 1}, matches);
  return !matches.empty();
}

bool selects(const PathSelector& selector, const PathMatcher::Child& child) {
  const auto index = static_cast<std::int64_t>(child.index);
  const auto length = static_cast<std::int64_t>(child.length);
  switch (selector.form) {
    case Form::key:
      return child.key == selector.name;
    case Form::index:
      return !child.key && index == selector.index + (selector.index < 0 ? length : 0);
    case Form::slice:
      return !child.key && is_in_slice(selector, index, length);
    case Form::filter:
      return passes(selector, child.json);
    default:
      return true;
  }
}

}  // namespace

PathMatcher::PathMatcher(const Text& text) : path_(parse_path(text)) {
  if (path_.segments.size() > kMostSegments) {
    throw mapping_error("bad-path", path_.span_of(path_.segments[kMostSegments]),
                        fmt::format("a source's path has at most {} segments", kMostSegments));
  }
  States bit = kRoot;
  for (const PathSegment& segment : path_.segments) {
    if (segment.descends) descending_ |= bit;
    for (const PathSelector& selector : segment.selectors) {
      if (counts_from_end(selector)) counting_ |= bit;
      if (!selector.filter) continue;
      filtering_ |= bit;
      if (!looks_at_root(*selector.filter)) continue;
      throw mapping_error("bad-path", path_.span_of(segment),
                          "a source's filter sees only the value that it tests, not $")
          .with_hint("read the record whole, and use this path in an `extract` step");
    }
    bit <<= 1U;
  }
}

PathMatcher::States PathMatcher::selected(States parent, const Child& child) const {
  States states = 0;
  for (States live = parent & ~at_match(); live != 0;) {
    const std::size_t segment = take_lowest_bit(live);
    const auto takes_child = [&](const PathSelector& selector) { return selects(selector, child); };
    if (std::ranges::any_of(path_.segments[segment].selectors, takes_child)) states |= States{2} << segment;
  }
  return states;
}

}  // namespace treefold
