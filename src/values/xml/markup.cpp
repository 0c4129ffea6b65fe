#include "values/xml/markup.h"

#include <algorithm>
#include <array>

#include "base/errors.h"
#include "base/strings.h"
#include "values/xml/names.h"

namespace treefold {
namespace {

[[noreturn]] void refuse_character(unsigned code, std::string_view text) {
  throw BadValue(fmt::format("XML cannot hold the character U+{:04X} in {}", code, excerpt(text)),
                 "remove it with REG_REPLACE, or write the value with ENC_BASE64");
}

// The bytes that may need an escape, or start a character that XML cannot hold.
constexpr auto kIsSpecial = [] {
  std::array<bool, 256> is_special{};
  std::fill_n(is_special.begin(), ' ', true);
  for (const char c : std::string_view("&<>\"\xEF")) is_special[static_cast<unsigned char>(c)] = true;
  return is_special;
}();

// A parser turns a carriage return into a line feed, and in an attribute all three into spaces.
void append_escaped(Bytes& out, std::string_view text, bool in_attribute) {
  std::size_t copied = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto c = static_cast<unsigned char>(text[at]);
    if (!kIsSpecial[c]) continue;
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

void append_declaration(Bytes& out, const XmlPrefixes::Entry& entry) {
  append(out, entry.first.empty() ? " xmlns" : " xmlns:");
  if (!entry.first.empty()) append_xml_name(out, entry.first);
  append(out, "=\"");
  append_escaped(out, entry.second, true);
  out.push_back('"');
}

}  // namespace

bool XmlMarkup::is_pending(std::string_view prefix) const {
  return std::ranges::count(std::span(scope_.entries).subspan(declared_), prefix, &XmlPrefixes::Entry::first) != 0;
}

void XmlMarkup::declare(std::string_view prefix, std::string_view uri) {
  if (!is_pending(prefix)) scope_.entries.emplace_back(prefix, uri);
}

const std::string& XmlMarkup::default_namespace() const {
  static const std::string none;
  const std::string* uri = scope_.uri_of("");
  return uri != nullptr ? *uri : none;
}

std::string XmlMarkup::own_namespace() const {
  const std::string* uri =
      scope_.uri_of(prefix_in(view(*out_).substr(open_.back().name_begin, open_.back().name_size)));
  return uri != nullptr ? *uri : "";
}

void XmlMarkup::open(std::string_view name, const std::string* uri, std::string_view prefix) {
  const bool is_verbatim = !open_.empty() && open_.back().is_verbatim;
  if (!open_.empty() && !open_.back().has_text && !is_verbatim) break_line(open_.size());
  out_->push_back('<');
  const std::size_t begin = out_->size();
  if (uri != nullptr && *uri != default_namespace()) {
    if (uri->empty() || (scope_.prefix_of(*uri) == nullptr && prefix.empty() && !is_pending(""))) {
      const auto is_default = [](const XmlPrefixes::Entry& entry) { return entry.first.empty(); };
      scope_.entries.erase(std::remove_if(scope_.entries.begin() + static_cast<std::ptrdiff_t>(declared_),
                                          scope_.entries.end(), is_default),
                           scope_.entries.end());
      declare("", *uri);
    } else {
      append_xml_name(*out_, scope_.prefix_for(*uri, prefix));
      out_->push_back(':');
    }
  }
  if (uri != nullptr) {
    append_xml_name(*out_, name);
  } else {
    append_name(*out_, name);
  }
  const std::size_t size = out_->size() - begin;
  for (const XmlPrefixes::Entry& entry : std::span(scope_.entries).subspan(declared_)) append_declaration(*out_, entry);
  open_.push_back({begin, size, out_->size(), std::exchange(declared_, scope_.entries.size()), false, is_verbatim});
  out_->push_back('>');
}

void XmlMarkup::close() {
  if (open_.size() == 1 && std::exchange(has_nil_, false) && scope_.uri_of("xsi") == nullptr) {
    add_to_tag(fmt::format(" xmlns:xsi=\"{}\"", kXmlSchemaInstance));
  }
  const Open element = open_.back();
  open_.pop_back();
  scope_.entries.resize(declared_ = element.prefixes);
  if (out_->size() == element.tag_end + 1) {
    (*out_)[element.tag_end] = '/';
    return out_->push_back('>');
  }
  if (!element.has_text && !element.is_verbatim) break_line(open_.size());
  append(*out_, "</");
  char* name = out_->extend(element.name_size);
  std::memcpy(name, out_->data() + element.name_begin, element.name_size);
  out_->push_back('>');
}

bool XmlMarkup::add_attribute(std::string_view name, std::string_view value, const std::string* uri,
                              std::string_view prefix) {
  scratch_.clear();
  if (uri != nullptr && !uri->empty()) {
    const std::string own = scope_.prefix_for(*uri, prefix.empty() && *uri == kXmlSchemaInstance ? "xsi" : prefix);
    if (declared_ != scope_.entries.size()) append_declaration(scratch_, scope_.entries.back());
    declared_ = scope_.entries.size();
    add_to_tag(view(scratch_));
    scratch_.clear();
    scratch_.push_back(' ');
    append_xml_name(scratch_, own);
    scratch_.push_back(':');
    append_xml_name(scratch_, name);
  } else {
    scratch_.push_back(' ');
    append_name(scratch_, name);
  }
  append(scratch_, "=\"");
  const Open& element = open_.back();
  if (has_attribute(view(*out_).substr(element.name_begin, element.tag_end - element.name_begin), view(scratch_))) {
    return false;
  }
  append_escaped(scratch_, value, true);
  scratch_.push_back('"');
  add_to_tag(view(scratch_));
  return true;
}

void XmlMarkup::add_text(std::string_view text) {
  if (!open_.empty()) open_.back().has_text |= !text.empty();
  append_escaped(*out_, text, false);
}

// Where it has no prefix yet, the outermost element declares one when it is closed.
void XmlMarkup::mark_nil() {
  static const std::string uri(kXmlSchemaInstance);
  if (scope_.prefix_of(uri) != nullptr || scope_.uri_of("xsi") != nullptr) {
    add_attribute("nil", "true", &uri);
  } else {
    add_to_tag(" xsi:nil=\"true\"");
    has_nil_ = true;
  }
}

void XmlMarkup::append_name(Bytes& out, std::string_view name) {
  const std::string_view prefix = prefix_in(name);
  if (!prefix.empty() && scope_.uri_of(prefix) != nullptr) {
    append_xml_name(out, prefix);
    out.push_back(':');
    name = local_name(name);
  } else if (!prefix.empty() && undeclared_.empty() && is_xml_name(prefix) && is_xml_name(local_name(name))) {
    undeclared_ = name;
  }
  append_xml_name(out, name);
}

void XmlMarkup::add_to_tag(std::string_view text) {
  const std::size_t at = std::exchange(open_.back().tag_end, open_.back().tag_end + text.size());
  const std::size_t after = out_->size() - at;
  out_->extend(text.size());
  std::memmove(out_->data() + at + text.size(), out_->data() + at, after);
  std::ranges::copy(text, out_->data() + at);
}

void XmlMarkup::break_line(std::size_t depth) {
  if (!level_) return;
  out_->push_back('\n');
  out_->resize(out_->size() + ((*level_ + depth) * 2), ' ');
}

}  // namespace treefold
