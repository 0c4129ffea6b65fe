#include "formats/xml/cutter.h"

#include "base/strings.h"
#include "storage/xml_text.h"
#include "values/xml/names.h"

namespace treefold {

XmlCutter::XmlCutter(const Reading& reading, std::size_t file, XmlCutting cutting)
    : XmlParser([this](std::span<char> out) { return read(out); }),
      reading_(&reading),
      file_(file),
      split_(cutting.split),
      builder_(cutting.tree),
      notes_events_(cutting.notes_events),
      keeps_text_(reading.rejects.are_allowed()) {
  const Yaml* encoding = reading.options.find("encoding");
  const InputFile& input = reading.files[file];
  input_ = xml_as_utf8(input.open_stream(std::move(cutting.on_read)),
                       encoding != nullptr ? &encoding->as_text() : nullptr, input.name());
}

std::optional<XmlChunk> XmlCutter::next(std::size_t bytes) {
  if (has_ended()) return std::nullopt;
  wanted_bytes_ = bytes;
  builder_.reserve_as_before(bytes);
  try {
    advance();
  } catch (const BadXml& bad) {
    throw data_error(bad.code, bad.message)
        .with_place(DataPlace{.file = reading_->files[file_].name(), .line = bad.line, .column = bad.column})
        .with_hint(bad.hint);
  }
  if (records_ == 0 && has_ended()) report_no_match();
  if (chunk_.records.empty() && !notes_events_) return std::nullopt;
  chunk_.tree = builder_.take();
  return std::exchange(chunk_, {.first_record = records_});
}

std::size_t XmlCutter::read(std::span<char> out) {
  reading_->context.check_cancel();
  const std::size_t got = input_->read(out);
  if (keeps_text_) {
    window_.erase(0, needed_from_ - window_offset_);
    window_offset_ = needed_from_;
    window_.append(out.data(), got);
  }
  return got;
}

void XmlCutter::on_start(std::string_view name, XmlAttributes attributes) {
  const bool is_record = depth() == open_.size() + 1 && enter(local_name(name));
  if (keeps_text_ && !builder_.is_open()) needed_from_ = begin_offset();
  const bool is_in_tree = is_record || builder_.is_open();
  const std::uint64_t own_line = is_in_tree || notes_events_ ? line() : 0;
  if (notes_events_)
    chunk_.events.start(name, attributes, own_line,
                        is_record ? std::optional<std::uint32_t>(chunk_.records.size()) : std::nullopt);
  const XmlTree::Index node = is_in_tree ? builder_.start(name, attributes, own_line) : 0;
  if (!is_in_tree) builder_.enter(name, attributes);
  const XmlScope& scope = builder_.scope();
  if (depth() == 1) start_.root_uri = scope.uri(scope.find(prefix_in(name)).value_or(0));
  if (depth() == 1 || (is_record && records_ == 0)) start_.default_uri = scope.uri(scope.find("").value_or(0));
  if (!is_record) return;
  open_.back().record = chunk_.records.size();
  chunk_.records.push_back(node);
  ++records_;
  if (keeps_text_) chunk_.extents.push_back({.begin = chunk_.text.size() + begin_offset() - needed_from_});
}

// For the root, and for a child of the last of `open_`. Says whether it is a record.
bool XmlCutter::enter(std::string_view name) {
  XmlPath::States states = PathMatcher::kRoot;
  if (open_.empty()) {
    start_.root_name = name;
  } else {
    if (split_ == nullptr) return false;
    const std::string original = name.find("_x") == std::string_view::npos ? "" : original_name(name);
    if (!original.empty()) name = original;
    root_has_children_ = true;
    root_holds_its_name_ |= open_.size() == 1 && name == start_.root_name;
    states = split_->selected(open_.back().way, name) | split_->handed_down(open_.back().way);
    if (states == 0) return false;
  }
  open_.push_back({.way = {.states = states}});
  return split_ == nullptr || split_->matches(states);
}

void XmlCutter::on_end(std::string_view /*name*/) {
  if (depth() == open_.size()) {
    if (const auto record = open_.back().record; record && keeps_text_) {
      chunk_.extents[*record].end = chunk_.text.size() + end_offset() - needed_from_;
    }
    open_.pop_back();
  }
  if (notes_events_) chunk_.events.end();
  const bool is_in_tree = builder_.is_open();
  is_in_tree ? builder_.end() : builder_.leave();
  if (builder_.is_open()) return;
  if (keeps_text_ && is_in_tree) move_text_to_chunk();
  const std::size_t held = is_in_tree ? builder_.memory() : 0;
  if (depth() > 1 && std::max(held, chunk_.events.memory() / 2) >= wanted_bytes_) pause();
}

void XmlCutter::on_text(std::string_view text) {
  if (builder_.is_open()) builder_.add_text(text);
  if (notes_events_) chunk_.events.text(text);
}

void XmlCutter::move_text_to_chunk() {
  chunk_.text.append(window_, needed_from_ - window_offset_, end_offset() - needed_from_);
}

void XmlCutter::report_no_match() const {
  if (!root_has_children_) return;  // a document without records
  const DocumentPath& path = split_->parsed();
  const std::string message =
      fmt::format("the split path {} matches nothing in {}", excerpt(path.text.value), reading_->files[file_].name());
  const PathSegment& first = path.segments.front();
  if (first.is(PathSelector::Form::key) && first.selectors.front().name == start_.root_name && !root_holds_its_name_) {
    throw mapping_error("no-match", path.span_of(first), message)
        .with_hint(fmt::format("$ is already the root element <{}>, so write ${}", start_.root_name,
                               path.text.value.substr(first.offset + first.length)));
  }
  // The source warns if it has no record at all.
  if (reading_->files.size() == 1) return;
  reading_->context.warn(
      warning("no-match", path.text.span, message, fmt::format("$ is its root element <{}>", start_.root_name)));
}

}  // namespace treefold
