// Writes well-formed XML, whatever the names are and in whatever order attributes and children come.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/vec.h"

namespace treefold {

// A name keeps its prefix if an attribute has declared that. A character that XML cannot hold throws BadValue.
class XmlMarkup {
 public:
  // With a `level`, each element starts a line and is indented, as if the first stood so deep.
  XmlMarkup(Bytes& out, std::optional<std::size_t> level) : out_(&out), level_(level) {}

  // `name` must last until the element is closed.
  void open(std::string_view name);
  void close();

  // For the innermost open element. It says false, and adds nothing, if that has the attribute already.
  bool add_attribute(std::string_view name, std::string_view value);
  void add_text(std::string_view text);
  void mark_nil();

 private:
  struct Open {
    std::string_view name;
    std::size_t name_begin = 0;
    std::size_t name_size = 0;  // as it is written
    std::size_t tag_end = 0;    // at its `>`
    std::size_t prefixes = 0;   // that were declared before it
    bool has_text = false;
  };

  void append_name(Bytes& out, std::string_view name) const;
  void declare(std::string_view prefix);
  void splice(std::size_t at, std::size_t size, std::string_view text);
  void break_line(std::size_t depth);

  Bytes* out_;
  std::optional<std::size_t> level_;
  std::vector<Open> open_;
  std::vector<std::string> prefixes_;
  bool has_nil_ = false;
  Bytes scratch_;
};

}  // namespace treefold
