#include "formats/xml/cutter.h"

#include "base/strings.h"
#include "formats/xml/input.h"
#include "values/xml/names.h"

namespace treefold {

XmlCutter::XmlCutter(const Reading& reading, std::size_t file, const XmlPath* split, InputFile::OnRead on_read)
    : XmlParser([this](std::span<char> out) { return read(out); }),
      reading_(&reading),
      file_(file),
      split_(split),
      input_(open_xml_text(reading, file, std::move(on_read))),
      keeps_text_(reading.rejects.are_allowed()) {}

std::optional<XmlChunk> XmlCutter::next(std::size_t bytes) {
  if (has_ended()) return std::nullopt;
  wanted_bytes_ = bytes;
  try {
    advance();
  } catch (const BadXml& bad) {
    throw data_error(bad.code, bad.message)
        .with_place(DataPlace{.file = reading_->files[file_].name(), .line = bad.line, .column = bad.column})
        .with_hint(bad.hint);
  }
  if (records_ == 0) report_no_match();
  if (chunk_.records.empty()) return std::nullopt;
  const std::optional<XmlTree::Index> mixed = builder_.first_mixed();
  chunk_.tree = builder_.take();
  if (mixed) warn_of_mixed_text(*mixed);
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
  if (!is_record && !builder_.is_open()) return builder_.note_namespaces(attributes);
  const XmlTree::Index node = builder_.start(name, attributes, line());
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
    root_name_ = name;
  } else {
    if (split_ == nullptr) return false;
    const std::string original = name.find("_x") == std::string_view::npos ? "" : original_name(name);
    if (!original.empty()) name = original;
    root_has_children_ = true;
    root_holds_its_name_ |= open_.size() == 1 && name == root_name_;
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
  if (!builder_.is_open()) return;
  builder_.end();
  if (builder_.is_open()) return;
  if (keeps_text_) move_text_to_chunk();
  if (depth() > 1 && builder_.memory() >= wanted_bytes_) pause();
}

void XmlCutter::on_text(std::string_view text) {
  if (builder_.is_open()) builder_.add_text(text);
}

void XmlCutter::move_text_to_chunk() {
  chunk_.text.append(window_, needed_from_ - window_offset_, end_offset() - needed_from_);
}

void XmlCutter::warn_of_mixed_text(XmlTree::Index element) const {
  const auto record = std::ranges::upper_bound(chunk_.records, element) - chunk_.records.begin() - 1;
  reading_->context.warn(
      warning("mixed-text", reading_->span,
              "a record has text on both sides of a child element; the parts are joined in #text, and where the child "
              "stood is not kept"),
      0, reading_->ordinals[file_] + chunk_.first_record + record);
}

void XmlCutter::report_no_match() const {
  if (!root_has_children_) return;  // a document without records
  const DocumentPath& path = split_->parsed();
  const std::string message =
      fmt::format("the split path {} matches nothing in {}", excerpt(path.text.value), reading_->files[file_].name());
  const PathSegment& first = path.segments.front();
  if (first.is(PathSelector::Form::key) && first.selectors.front().name == root_name_ && !root_holds_its_name_) {
    throw mapping_error("no-match", path.span_of(first), message)
        .with_hint(fmt::format("$ is already the root element <{}>, so write ${}", root_name_,
                               path.text.value.substr(first.offset + first.length)));
  }
  // The source warns if it has no record at all.
  if (reading_->files.size() == 1) return;
  reading_->context.warn(
      warning("no-match", path.text.span, message, fmt::format("$ is its root element <{}>", root_name_)));
}

}  // namespace treefold
