#include "page.h"

// Each file becomes a text that ends in a zero.
#define TREEFOLD_EMBED(symbol, file)                                                                          \
  asm(".pushsection .rodata\n" #symbol ": .incbin \"" TREEFOLD_PAGE_DIR "/" file "\"\n.byte 0\n.popsection"); \
  extern "C" [[gnu::visibility("hidden")]] const char symbol[]  // NOLINT(bugprone-macro-parentheses)

TREEFOLD_EMBED(treefold_page_html, "index.html");
TREEFOLD_EMBED(treefold_page_script, "index.js");
TREEFOLD_EMBED(treefold_page_style, "index.css");

namespace treefold::server {

HttpReply page_file(const std::string& path) {
  if (path == "/") return {.type = "text/html; charset=utf-8", .body = treefold_page_html};
  if (path == "/index.js") return {.type = "text/javascript; charset=utf-8", .body = treefold_page_script};
  if (path == "/index.css") return {.type = "text/css; charset=utf-8", .body = treefold_page_style};
  throw HttpRefusal(404, "bad-request", "there is no such page");
}

}  // namespace treefold::server
