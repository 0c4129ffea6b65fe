// Streams one XML document in UTF-8.
//
// Our own tokenizer reads as far as it is sure, and expat reads the rest: all of a document whose DOCTYPE declares
// something, and bad XML from the faulty token on. The events, places and errors are those that expat alone would give.
//
// Nothing outside the document is loaded, and an entity whose text is not in it is an error, never a gap. Entities
// that blow the document up, and nesting past the limit, are refused.
#pragma once

#include <algorithm>
#include <cstdint>
#include <exception>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "base/errors.h"
#include "values/xml/names.h"

struct XML_ParserStruct;

namespace treefold {

struct BadXml : BadValue {
  BadXml(std::string error_code, std::string reason, std::string remedy = {})
      : BadValue(std::move(reason), std::move(remedy)), code(std::move(error_code)) {}

  std::string code;
  // The parser fills these in, also for what a subclass throws.
  std::uint64_t line = 0;
  std::uint64_t column = 0;
};

// Names and values in turn, and then null.
using XmlAttributes = const char* const*;

inline bool is_xml_blank(std::string_view text) {
  for (const char c : text) {
    if (c != ' ' && c != '\n' && c != '\t' && c != '\r') return false;
  }
  return true;
}

class XmlTokenizer;

class XmlParser {
 public:
  // Gives the number of bytes read, which is 0 only at the end.
  using Read = std::function<std::size_t(std::span<char> out)>;

  // Tests compare the two.
  enum class Engine : std::uint8_t { fastest, expat_alone };

  // The input is read in pieces that grow, so that a small document takes little memory.
  static constexpr std::size_t kFirstPieceBytes = 1024;
  static std::size_t next_piece_bytes(std::size_t asked, std::size_t got) {
    return got == asked ? std::min(asked * 4, std::size_t{64} << 10) : asked;
  }

  explicit XmlParser(Read read, Engine engine = Engine::fastest);
  // `text` must outlive the parser.
  explicit XmlParser(std::string_view text);
  XmlParser(const XmlParser&) = delete;
  XmlParser& operator=(const XmlParser&) = delete;
  virtual ~XmlParser();

  // Parses up to a `pause`, or to the end of the document. Throws BadXml, and what the handlers throw.
  void advance();
  [[nodiscard]] bool has_ended() const { return has_ended_; }

 protected:
  // Names are as they are written. Names and attributes lie in memory with `kPadding`. A text may come in several
  // pieces.
  virtual void on_start(std::string_view name, XmlAttributes attributes) = 0;
  virtual void on_end(std::string_view name) = 0;
  virtual void on_text(std::string_view text) = 0;

  // For `on_end`.
  void pause();

  // Of what is being handled. The root element's depth is 1.
  [[nodiscard]] std::size_t depth() const { return depth_; }
  [[nodiscard]] std::uint64_t line() const;
  [[nodiscard]] std::uint64_t column() const;
  [[nodiscard]] std::uint64_t begin_offset() const;
  [[nodiscard]] std::uint64_t end_offset() const;

 private:
  // Where expat has taken over, and how much it was given beforehand to bring it there.
  struct Handover {
    std::uint64_t line = 1;
    std::uint64_t column = 0;
    std::uint64_t offset = 0;
    std::uint64_t lead_in_lines = 0;
    std::uint64_t lead_in_bytes = 0;
  };

  void advance_tokenizer();
  void advance_expat();
  void start_expat();
  void enter_element();
  template <class Step>
  static void guarded(void* parser, const Step& step);
  void watch_entities();
  void check_attributes(XmlAttributes attributes);
  void check_entities_in_tag();
  [[nodiscard]] BadXml syntax_error() const;
  [[nodiscard]] bool stands_at_bad_utf8() const;

  std::unique_ptr<XmlTokenizer> tokenizer_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_ParserStruct*)> expat_;  // null until it takes over
  Handover handover_;
  std::exception_ptr failure_;
  std::size_t piece_bytes_ = kFirstPieceBytes;
  std::size_t depth_ = 0;
  bool has_root_ = false;
  bool is_paused_ = false;
  bool is_last_piece_ = false;
  bool has_ended_ = false;

  bool has_unread_dtd_ = false;
  std::map<std::string, std::string, std::less<>> unchecked_entities_;  // a checked one's text is empty
  std::uint64_t default_bytes_ = 0;                                     // of attributes that the DTD has added
};

}  // namespace treefold
