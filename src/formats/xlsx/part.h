// What the parsers of a workbook's large parts share.
#pragma once

#include "base/vec.h"
#include "formats/xlsx/archive.h"

namespace treefold {

class PartParser : protected XmlParser {
 public:
  // `archive` and `context` must outlive the parser.
  PartParser(const Archive& archive, std::string part, const Context& context);

  using XmlParser::has_ended;

 protected:
  // As `advance`, but a fault in the XML is a data error.
  void parse();

  // Follows the tags of a string, which may be in runs of rich text. The readings of Japanese names are no part of it.
  void start_in_string(std::string_view name);
  void end_in_string(std::string_view name);
  void on_text(std::string_view text) override;
  // What was gathered since the last call, unescaped. It lasts until more is gathered.
  std::string_view take_text();

  // Null if there is none.
  static const char* find_attribute(XmlAttributes attributes, std::string_view name);

 private:
  const Archive* archive_;
  std::string part_;
  bool is_gathering_ = false;
  bool is_in_reading_ = false;
  Bytes gathered_;
  Bytes taken_;
};

}  // namespace treefold
