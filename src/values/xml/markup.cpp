#include "values/xml/markup.h"

#include "base/errors.h"
#include "base/strings.h"
#include "values/xml/names.h"
#include "values/xml/tree.h"

namespace treefold {
namespace {

[[noreturn]] void refuse_character(unsigned code, std::string_view text) {
  throw BadValue(fmt::format("XML cannot hold the character U+{:04X} in {}", code, excerpt(text)),
                 "remove it with REG_REPLACE, or write the value with ENC_BASE64");
}

// A parser turns a carriage return into a line feed, and in an attribute all three into spaces.
void append_escaped(Bytes& out, std::string_view text, bool in_attribute) {
  std::size_t copied = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto c = static_cast<unsigned char>(text[at]);
    if (c > '>' && c != 0xEF) continue;
    std::string_view escape;
    if (c == '&') escape = "&amp;";
    if (c == '<') escape = "&lt;";
    if (c == '>') escape = "&gt;";
    if (c == '\r') escape = "&#13;";
    if (in_attribute && c == '"') escape = "&quot;";
    if (in_attribute && c == '\n') escape = "&#10;";
    if (in_attribute && c == '\t') escape = "&#9;";
    if (c < ' ' && c != '\t' && c != '\n' && c != '\r') refuse_character(c, text);
    if (c == 0xEF && text.substr(at, 3) == "\xEF\xBF\xBE") refuse_character(0xFFFE, text);
    if (c == 0xEF && text.substr(at, 3) == "\xEF\xBF\xBF") refuse_character(0xFFFF, text);
    if (escape.empty()) continue;
    append(out, text.substr(copied, at - copied));
    append(out, escape);
    copied = at + 1;
  }
  append(out, text.substr(copied));
}

// `opening` is ` name="`, which may also be how a value ends.
bool has_attribute(std::string_view tag, std::string_view opening) {
  for (std::size_t at = tag.find(opening); at != std::string_view::npos; at = tag.find(opening, at + 1)) {
    if (std::ranges::count(tag.substr(0, at), '"') % 2 == 0) return true;
  }
  return false;
}

}  // namespace

void XmlMarkup::open(std::string_view name) {
  if (!open_.empty() && !open_.back().has_text) break_line(open_.size());
  out_->push_back('<');
  const std::size_t begin = out_->size();
  append_name(*out_, name);
  open_.push_back({name, begin, out_->size() - begin, out_->size(), prefixes_.size()});
  out_->push_back('>');
}

void XmlMarkup::close() {
  if (open_.size() == 1 && std::exchange(has_nil_, false)) add_attribute("xmlns:xsi", kXmlSchemaInstance);
  const Open element = open_.back();
  open_.pop_back();
  prefixes_.resize(element.prefixes);
  if (out_->size() == element.tag_end + 1) {
    (*out_)[element.tag_end] = '/';
    return out_->push_back('>');
  }
  if (!element.has_text) break_line(open_.size());
  append(*out_, "</");
  char* name = out_->extend(element.name_size);
  std::memcpy(name, out_->data() + element.name_begin, element.name_size);
  out_->push_back('>');
}

bool XmlMarkup::add_attribute(std::string_view name, std::string_view value) {
  constexpr std::string_view kDeclaration = "xmlns:";
  Open& element = open_.back();
  scratch_.clear();
  scratch_.push_back(' ');
  append_name(scratch_, name);
  append(scratch_, "=\"");
  if (has_attribute(view(*out_).substr(element.name_begin, element.tag_end - element.name_begin), view(scratch_))) {
    return false;
  }
  append_escaped(scratch_, value, true);
  scratch_.push_back('"');
  splice(element.tag_end, 0, view(scratch_));
  element.tag_end += scratch_.size();
  if (name.starts_with(kDeclaration)) declare(name.substr(kDeclaration.size()));
  return true;
}

void XmlMarkup::add_text(std::string_view text) {
  open_.back().has_text |= !text.empty();
  append_escaped(*out_, text, false);
}

// The outermost element declares the prefix when it is closed.
void XmlMarkup::mark_nil() {
  constexpr std::string_view kNil = " xsi:nil=\"true\"";
  splice(open_.back().tag_end, 0, kNil);
  open_.back().tag_end += kNil.size();
  has_nil_ = true;
}

void XmlMarkup::append_name(Bytes& out, std::string_view name) const {
  const std::string_view local = local_name(name);
  if (local.size() != name.size()) {
    const std::string_view prefix = name.substr(0, name.size() - local.size() - 1);
    if (prefix == "xml" || prefix == "xmlns" || std::ranges::count(prefixes_, prefix) != 0) {
      append_xml_name(out, prefix);
      out.push_back(':');
      name = local;
    }
  }
  append_xml_name(out, name);
}

// The element that declares a prefix may have it in its own name, which is already written.
void XmlMarkup::declare(std::string_view prefix) {
  prefixes_.emplace_back(prefix);
  Open& element = open_.back();
  scratch_.clear();
  append_name(scratch_, element.name);
  splice(element.name_begin, element.name_size, view(scratch_));
  element.tag_end += scratch_.size() - element.name_size;
  element.name_size = scratch_.size();
}

void XmlMarkup::splice(std::size_t at, std::size_t size, std::string_view text) {
  const std::size_t after = out_->size() - at - size;
  out_->reserve(out_->size() + text.size());
  std::memmove(out_->data() + at + text.size(), out_->data() + at + size, after);
  std::ranges::copy(text, out_->data() + at);
  out_->resize(at + text.size() + after);
}

void XmlMarkup::break_line(std::size_t depth) {
  if (!level_) return;
  out_->push_back('\n');
  out_->resize(out_->size() + ((*level_ + depth) * 2), ' ');
}

}  // namespace treefold
