// All that a parser says about a document, as text that can be compared.
#pragma once

#include <fmt/format.h>

#include "values/xml/parser.h"

namespace treefold {

class XmlTrace final : XmlParser {
 public:
  struct Both {
    std::string found;
    std::string expected;  // by expat alone
  };

  // For `found`, no read gives more than `piece` bytes.
  static Both of(std::string_view document, std::size_t piece) {
    const bool is_one_piece = document.size() <= std::min(piece, kFirstPieceBytes);
    return {run(document, Engine::fastest, piece, is_one_piece),
            run(document, Engine::expat_alone, document.size(), is_one_piece)};
  }

 private:
  static std::string run(std::string_view document, Engine engine, std::size_t piece, bool is_one_piece) {
    XmlTrace trace(document, engine, piece);
    try {
      while (!trace.has_ended()) {
        trace.advance();
        trace.lines_ += "returned\n";
      }
    } catch (const BadXml& bad) {
      // After the root, what expat says of a fault depends on where its pieces end.
      if (trace.has_left_root_ && !is_one_piece) return trace.lines_ + "refused\n";
      // So does how much of a text came before its fault, and so `text_` is left out.
      trace.lines_ += fmt::format("{} at {}:{}: {}; {}\n", bad.code, bad.line, bad.column, bad.message, bad.hint);
    }
    return trace.lines_;
  }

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
    has_left_root_ = depth() == 1;
    if (depth() == 2) pause();
  }

  void on_text(std::string_view text) override { text_ += text; }

  void note(std::string_view what, std::string_view name) {
    lines_ += fmt::format("[{}] {} {} in depth {} at {}:{}, bytes {} to {}\n", text_, what, name, depth(), line(),
                          column(), begin_offset(), end_offset());
    text_.clear();
  }

  bool has_left_root_ = false;
  std::string lines_;
  std::string text_;  // since the last tag
};

}  // namespace treefold
