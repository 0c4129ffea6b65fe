// Cuts a document that declares no entities or defaults into tags and texts, several times as fast as expat.
//
// It takes only what it is sure that expat takes, and refuses nothing. At anything else it says `doubt` and stops, and
// expat reads the rest. So every message about bad XML is expat's.
#pragma once

#include <string>
#include <vector>

#include "base/vec.h"
#include "values/xml/parser.h"

namespace treefold {

class XmlTokenizer {
 public:
  // An empty element gives `start` and `end`. Nothing follows `doubt` or `finished`.
  enum class Token : std::uint8_t { start, end, text, doubt, finished };

  explicit XmlTokenizer(XmlParser::Read read);

  Token next();

  // Of the last token. Views last until the next.
  [[nodiscard]] std::string_view name_or_text() const { return value_; }
  [[nodiscard]] XmlAttributes attributes() const { return attributes_.data(); }
  [[nodiscard]] std::uint64_t begin_offset() const { return dropped_ + (begin_ - buffer_.data()); }
  [[nodiscard]] std::uint64_t end_offset() const { return dropped_ + (at_ - buffer_.data()); }
  // Lines count from 1, and columns from 0.
  std::uint64_t line() {
    while (next_break_ < begin_) pass_line_break();
    return line_;
  }
  std::uint64_t column();

  // After `doubt`, whose place is where the rest begins: markup on one line that brings a new parser into the state
  // that holds there. It is empty if the rest is the whole document.
  [[nodiscard]] std::string lead_in() const;
  // As XmlParser::Read.
  std::size_t read_rest(std::span<char> out);

 private:
  // A step takes a token, or passes something that is none, or gets stuck and takes nothing.
  enum class Step : std::uint8_t { start, end, text, passed, stuck };

  Step step();
  Step take_prolog_and_root();
  Step take_epilog();
  Step take_start_tag(const char* tag);
  Step take_end_tag();
  Step take_text();
  Step take_cdata();
  Step give_text(const char* from, const char* to);
  Step close_element();
  Step pass_to(const char* to);
  Step stuck_at(const char* place);

  // These give the end of what they read, or null if they are stuck.
  const char* read_attributes(const char* at);
  const char* read_value(const char* at, char*& out);
  const char* skip_declaration(const char* at);
  const char* skip_doctype(const char* at);
  const char* skip_identifier(const char* at, bool is_public);
  const char* skip_comment_or_instruction(const char* at);
  const char* skip_until(const char* at, std::string_view closer);
  const char* null_at(const char* place);

  [[nodiscard]] bool has_repeated_attribute();
  [[nodiscard]] std::string_view innermost() const;
  bool read_more();
  void find_line_break();
  void pass_line_break();

  XmlParser::Read read_;
  std::size_t piece_bytes_ = XmlParser::kFirstPieceBytes;
  bool has_read_all_ = false;
  Bytes buffer_;               // with a zero byte behind it
  std::uint64_t dropped_ = 0;  // the bytes of the document before the buffer
  const char* begin_;          // of the last token
  const char* at_;             // its end
  const char* stuck_ = nullptr;

  std::string_view value_;
  std::vector<const char*> attributes_;
  Vec<std::string_view> attribute_names_;
  Bytes decoded_;  // attributes or a reference. It has the buffer's room, which they cannot outgrow

  Bytes open_names_;
  Vec<std::size_t> name_sizes_;
  bool is_standalone_ = false;
  bool names_dtd_ = false;
  bool has_root_ = false;
  bool is_in_empty_element_ = false;
  bool is_in_cdata_ = false;

  // Lines are counted only when they are asked for.
  std::uint64_t line_ = 1;
  const char* line_begin_;             // or the start of the buffer
  std::uint64_t dropped_columns_ = 0;  // of that line, before the buffer
  const char* next_break_;
};

}  // namespace treefold
