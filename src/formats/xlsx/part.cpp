#include "formats/xlsx/part.h"

#include "base/limits.h"
#include "values/xml/names.h"

namespace treefold {

PartParser::PartParser(const Archive& archive, std::string part, const Context& context)
    : XmlParser([read = archive.open(part), &context](std::span<char> out) {
        context.check_cancel();
        return read(out);
      }),
      archive_(&archive),
      part_(std::move(part)) {}

void PartParser::parse() {
  try {
    advance();
  } catch (const BadXml& bad) {
    throw archive_->damage(fmt::format("in {}, {}", part_, bad.message));
  }
}

void PartParser::start_in_string(std::string_view name) {
  is_in_reading_ |= name == "rPh";
  is_gathering_ = (name == "t" || name == "v") && !is_in_reading_;
}

void PartParser::end_in_string(std::string_view name) {
  is_in_reading_ &= name != "rPh";
  is_gathering_ = false;
}

void PartParser::on_text(std::string_view text) {
  if (!is_gathering_) return;
  append(gathered_, text);
  if (gathered_.size() <= kMaxRecordBytes) return;
  throw BadXml("record-too-large", fmt::format("a cell is over the limit of {} GiB", kMaxRecordBytes >> 30U));
}

std::string_view PartParser::take_text() {
  constexpr std::size_t kEscapeDigits = 4;
  std::swap(taken_, gathered_);
  gathered_.clear();
  if (view(taken_).find("_x") != std::string_view::npos) {
    const std::string plain = without_escapes(view(taken_), kEscapeDigits);
    taken_.clear();
    append(taken_, plain);
  }
  return view(taken_);
}

const char* PartParser::find_attribute(XmlAttributes attributes, std::string_view name) {
  for (; *attributes != nullptr; attributes += 2) {
    if (*attributes == name) return attributes[1];
  }
  return nullptr;
}

}  // namespace treefold
