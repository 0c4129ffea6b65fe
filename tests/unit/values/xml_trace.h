// All that a parser says about a document, as text that can be compared.
#pragma once

#include <fmt/format.h>

#include "values/xml/parser.h"

namespace treefold {

class XmlTrace final : XmlParser {
 public:
  // No read gives more than `piece` bytes.
  static std::string of(std::string_view document, Engine engine, std::size_t piece = std::string_view::npos) {
    XmlTrace trace(document, engine, piece);
    try {
      while (!trace.has_ended()) {
        trace.advance();
        trace.lines_ += "returned\n";
      }
    } catch (const BadXml& bad) {
      // After the root, expat counts CR LF as two lines if a piece ends between them.
      const bool is_line_sure = document.find("\r\n", trace.root_end_) == std::string_view::npos;
      // How much of a text came before its fault depends on the pieces too, so `text_` is left out.
      trace.lines_ += fmt::format("{} at {}:{}: {}; {}\n", bad.code, is_line_sure ? bad.line : 0, bad.column,
                                  bad.message, bad.hint);
    }
    return trace.lines_;
  }

 private:
  XmlTrace(std::string_view rest, Engine engine, std::size_t piece)
      : XmlParser(
            [rest, piece](std::span<char> out) mutable {
              const std::size_t size = rest.copy(out.data(), std::min(out.size(), piece));
              rest.remove_prefix(size);
              return size;
            },
            engine) {}

  void on_start(std::string_view name, XmlAttributes attributes) override {
    note("start", name);
    for (; *attributes != nullptr; attributes += 2) lines_ += fmt::format("  {}=[{}]\n", attributes[0], attributes[1]);
  }

  void on_end(std::string_view name) override {
    note("end", name);
    if (depth() == 1) root_end_ = end_offset();
    if (depth() == 2) pause();
  }

  void on_text(std::string_view text) override { text_ += text; }

  void note(std::string_view what, std::string_view name) {
    lines_ += fmt::format("[{}] {} {} in depth {} at {}:{}, bytes {} to {}\n", text_, what, name, depth(), line(),
                          column(), begin_offset(), end_offset());
    text_.clear();
  }

  std::size_t root_end_ = std::string_view::npos;
  std::string lines_;
  std::string text_;  // since the last tag
};

}  // namespace treefold
