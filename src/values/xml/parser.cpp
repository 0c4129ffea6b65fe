#include "values/xml/parser.h"

#include "values/xml/expat.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "base/limits.h"
#include "base/memory.h"
#include "base/strings.h"
#include "values/xml/tokenizer.h"

namespace treefold {
namespace {

// Past so many bytes, a DTD may make a document at most so many times as large.
constexpr std::uint64_t kFreeExpansionBytes = std::uint64_t{4} << 20;
constexpr std::uint64_t kMostExpansion = 10;

// Expat holds a whole tag or comment, and every name that it has met, so its memory counts towards the limit.
struct alignas(std::max_align_t) ExpatBlock {
  std::size_t bytes;
};

thread_local std::exception_ptr expat_shortage;

void* grow_for_expat(void* memory, std::size_t bytes) {
  ExpatBlock* block = memory == nullptr ? nullptr : static_cast<ExpatBlock*>(memory) - 1;
  const std::size_t had = block == nullptr ? 0 : block->bytes;
  const std::size_t needed = bytes + sizeof(ExpatBlock);
  if (needed <= had) return memory;
  try {
    return new (grow_block(block, had, needed)) ExpatBlock{needed} + 1;
  } catch (...) {
    expat_shortage = std::current_exception();
    return nullptr;
  }
}

void free_for_expat(void* memory) {
  if (memory == nullptr) return;
  ExpatBlock* block = static_cast<ExpatBlock*>(memory) - 1;
  free_block(block, block->bytes);
}

constexpr XML_Memory_Handling_Suite kExpatMemory{[](std::size_t bytes) { return grow_for_expat(nullptr, bytes); },
                                                 grow_for_expat, free_for_expat};

BadXml expansion_error() {
  return {"entity-bomb",
          fmt::format("the DTD expands the document past the limit of {} times its size", kMostExpansion),
          "if the file can be trusted, expand it first, as `xmllint --noent --dtdattr --dropdtd` does"};
}

[[gnu::noinline]] BadXml nesting_error() {
  return {"too-deep", "the elements nest deeper than the limit of " + counted(kMaxNesting, "level")};
}

BadXml unknown_entity_error(std::string_view name) {
  return {"external-entity",
          fmt::format("the entity &{}; is not declared in the document, and no external DTD is loaded", name),
          "declare it in the DOCTYPE, or write its text in its place"};
}

bool is_predefined(std::string_view name) {
  return name.starts_with('#') || name == "amp" || name == "lt" || name == "gt" || name == "quot" || name == "apos";
}

}  // namespace

// An exception must not pass through expat.
template <class Step>
void XmlParser::guarded(void* parser, const Step& step) {
  XmlParser& self = *static_cast<XmlParser*>(parser);
  if (self.failure_) return;
  try {
    return step(self);
  } catch (BadXml& bad) {
    bad.line = self.line();
    bad.column = self.column();
    self.failure_ = std::current_exception();
  } catch (...) {
    self.failure_ = std::current_exception();
  }
  XML_StopParser(self.expat_.get(), XML_FALSE);
}

XmlParser::XmlParser(Read read, Engine engine)
    : tokenizer_(std::make_unique<XmlTokenizer>(std::move(read))), expat_(nullptr, XML_ParserFree) {
  if (engine == Engine::expat_alone) start_expat();
}

XmlParser::XmlParser(std::string_view text)
    : XmlParser([text](std::span<char> out) mutable {
        const std::size_t size = text.copy(out.data(), out.size());
        text.remove_prefix(size);
        return size;
      }) {}

XmlParser::~XmlParser() = default;

void XmlParser::advance() {
  if (!expat_) advance_tokenizer();
  if (expat_) advance_expat();
}

// A token takes a few nanoseconds, so calls would be much of the time.
[[gnu::flatten]] void XmlParser::advance_tokenizer() try {
  XmlTokenizer& tokenizer = *tokenizer_;
  for (is_paused_ = false; !is_paused_;) {
    switch (tokenizer.next()) {
      case XmlTokenizer::Token::start:
        enter_element();
        on_start(tokenizer.name_or_text(), tokenizer.attributes());
        break;
      case XmlTokenizer::Token::end:
        on_end(tokenizer.name_or_text());
        --depth_;
        break;
      case XmlTokenizer::Token::text:
        on_text(tokenizer.name_or_text());
        break;
      case XmlTokenizer::Token::doubt:
        return start_expat();
      case XmlTokenizer::Token::finished:
        has_ended_ = true;
        return;
    }
  }
} catch (BadXml& bad) {
  bad.line = line();
  bad.column = column();
  throw;
}

inline void XmlParser::enter_element() {
  if (++depth_ > kMaxNesting) throw nesting_error();
  has_root_ = true;
}

[[gnu::noinline]] void XmlParser::start_expat() {
  expat_.reset(XML_ParserCreate_MM("UTF-8", &kExpatMemory, nullptr));
  if (!expat_) std::rethrow_exception(std::exchange(expat_shortage, nullptr));
  XML_SetUserData(expat_.get(), this);
  watch_entities();
  // Before elements have handlers. The line break makes expat's columns start anew.
  if (std::string lead_in = tokenizer_->lead_in(); !lead_in.empty()) {
    lead_in += '\n';
    handover_ = {tokenizer_->line(), tokenizer_->column(), tokenizer_->begin_offset(), 1, lead_in.size()};
    if (XML_Parse(expat_.get(), lead_in.data(), static_cast<int>(lead_in.size()), XML_FALSE) != XML_STATUS_OK)
      throw syntax_error();
  }
  XML_SetStartElementHandler(expat_.get(), [](void* parser, const char* name, const char** attributes) {
    guarded(parser, [&](XmlParser& self) {
      self.enter_element();
      if (*attributes != nullptr) self.check_attributes(attributes);
      self.on_start(name, attributes);
    });
  });
  XML_SetEndElementHandler(expat_.get(), [](void* parser, const char* name) {
    guarded(parser, [&](XmlParser& self) {
      self.on_end(name);
      --self.depth_;
    });
  });
  XML_SetCharacterDataHandler(expat_.get(), [](void* parser, const char* text, int size) {
    guarded(parser, [&](XmlParser& self) { self.on_text({text, static_cast<std::size_t>(size)}); });
  });
}

void XmlParser::watch_entities() {
  XML_Parser expat = expat_.get();
  XML_SetBillionLaughsAttackProtectionActivationThreshold(expat, kFreeExpansionBytes);
  XML_SetBillionLaughsAttackProtectionMaximumAmplification(expat, static_cast<float>(kMostExpansion));
  XML_SetExternalEntityRefHandler(
      expat, [](XML_Parser, const char*, const char*, const char*, const char*) -> int { return XML_STATUS_ERROR; });
  XML_SetSkippedEntityHandler(expat, [](void* parser, const char* name, int is_parameter) {
    if (is_parameter == 0) guarded(parser, [&](XmlParser&) { throw unknown_entity_error(name); });
  });
  XML_SetNotStandaloneHandler(expat, [](void* parser) -> int {
    static_cast<XmlParser*>(parser)->has_unread_dtd_ = true;
    return XML_STATUS_OK;
  });
  XML_SetEntityDeclHandler(expat, [](void* parser, const char* name, int is_parameter, const char* text, int size,
                                     const char*, const char*, const char*, const char*) {
    if (is_parameter != 0 || text == nullptr) return;
    guarded(parser, [&](XmlParser& self) { self.unchecked_entities_.emplace(name, std::string(text, size)); });
  });
}

void XmlParser::check_attributes(XmlAttributes attributes) {
  if (has_unread_dtd_) check_entities_in_tag();
  for (attributes += XML_GetSpecifiedAttributeCount(expat_.get()); *attributes != nullptr; ++attributes) {
    default_bytes_ += std::strlen(*attributes);
    if (default_bytes_ > std::max(kFreeExpansionBytes, begin_offset() * kMostExpansion)) throw expansion_error();
  }
}

// Where a DTD that it has not read might declare an entity, expat leaves it out of an attribute without a word.
void XmlParser::check_entities_in_tag() {
  int offset = 0;
  int size = 0;
  const char* input = XML_GetInputContext(expat_.get(), &offset, &size);
  std::vector<std::string> texts{std::string(input + offset, XML_GetCurrentByteCount(expat_.get()))};
  while (!texts.empty()) {
    const std::string text = std::move(texts.back());
    texts.pop_back();
    for (std::size_t at = text.find('&'); at != std::string::npos; at = text.find('&', at + 1)) {
      const std::string_view name = std::string_view(text).substr(at + 1, text.find(';', at) - at - 1);
      if (is_predefined(name)) continue;
      const auto found = unchecked_entities_.find(name);
      if (found == unchecked_entities_.end()) throw unknown_entity_error(name);
      texts.push_back(std::exchange(found->second, {}));
    }
  }
}

void XmlParser::advance_expat() {
  while (!has_ended_) {
    XML_Status status = XML_STATUS_OK;
    if (is_paused_) {
      status = XML_ResumeParser(expat_.get());
    } else {
      auto* piece = static_cast<char*>(XML_GetBuffer(expat_.get(), static_cast<int>(piece_bytes_)));
      if (piece == nullptr) throw syntax_error();
      const std::size_t got = tokenizer_->read_rest({piece, piece_bytes_});
      piece_bytes_ = next_piece_bytes(piece_bytes_, got);
      is_last_piece_ = got == 0;
      status = XML_ParseBuffer(expat_.get(), static_cast<int>(got), is_last_piece_ ? XML_TRUE : XML_FALSE);
    }
    if (failure_) std::rethrow_exception(failure_);
    if (status == XML_STATUS_ERROR) throw syntax_error();
    is_paused_ = status == XML_STATUS_SUSPENDED;
    if (is_paused_) return;
    has_ended_ = is_last_piece_;
  }
}

BadXml XmlParser::syntax_error() const {
  const XML_Error error = XML_GetErrorCode(expat_.get());
  if (expat_shortage) std::rethrow_exception(std::exchange(expat_shortage, nullptr));
  BadXml bad = [&]() -> BadXml {
    switch (error) {
      case XML_ERROR_AMPLIFICATION_LIMIT_BREACH:
        return expansion_error();
      case XML_ERROR_EXTERNAL_ENTITY_HANDLING:
      case XML_ERROR_ATTRIBUTE_EXTERNAL_ENTITY_REF:
        return {"external-entity", "the entity here stands for another file, and no external entity is loaded",
                "write its text in its place"};
      case XML_ERROR_NO_MEMORY:
        return {"record-too-large", fmt::format("the markup here is over the limit of {} GiB", kMaxRecordBytes >> 30U)};
      case XML_ERROR_NO_ELEMENTS:
      case XML_ERROR_UNCLOSED_TOKEN:
      case XML_ERROR_UNCLOSED_CDATA_SECTION:
      case XML_ERROR_PARTIAL_CHAR:
        if (!has_root_ && error == XML_ERROR_NO_ELEMENTS) return {"bad-xml", "the XML has no root element"};
        return {"bad-xml", "the XML ends before all that it opened is closed", "it may have been cut off"};
      case XML_ERROR_TAG_MISMATCH:
        return {"bad-xml", "this end tag does not match the element that is open"};
      case XML_ERROR_JUNK_AFTER_DOC_ELEMENT:
        return {"bad-xml", "more follows the end of the root element",
                "a document has one root: put one element around all, and name the records with the option `split`"};
      case XML_ERROR_UNDEFINED_ENTITY:
        return {"bad-xml", "the entity here is not declared",
                "XML knows only &amp; &lt; &gt; &quot; and &apos;. Write others by number, such as &#160; for &nbsp;"};
      case XML_ERROR_MISPLACED_XML_PI:
        return {"bad-xml", "<?xml ...?> must stand at the very start", "remove what is before it, empty lines too"};
      case XML_ERROR_INVALID_TOKEN:
      case XML_ERROR_SYNTAX:
        if (!has_root_) return {"bad-xml", "this is not how XML starts"};
        return {"bad-xml", "XML does not allow the character here",
                "in text, & is written &amp; and < is written &lt;, and there are no control characters"};
      default:
        return {"bad-xml", fmt::format("the XML is not well-formed: {}", XML_ErrorString(error))};
    }
  }();
  if (error == XML_ERROR_INVALID_TOKEN && stands_at_bad_utf8()) {
    bad = {"bad-encoding", "the bytes here are not UTF-8", "name the file's character set with the option `encoding`"};
  }
  bad.line = line();
  bad.column = column();
  return bad;
}

bool XmlParser::stands_at_bad_utf8() const {
  int offset = 0;
  int size = 0;
  const char* input = XML_GetInputContext(expat_.get(), &offset, &size);
  if (input == nullptr) return false;
  std::array<char, 4> character{};
  std::size_t held = std::string_view(input, size).copy(character.data(), character.size(), offset);
  // The piece may end inside it.
  for (std::size_t got = is_last_piece_ ? 0 : 1; got != 0 && held < character.size(); held += got)
    got = tokenizer_->read_rest(std::span(character).subspan(held));
  return find_invalid_utf8({character.data(), held}) == 0;
}

void XmlParser::pause() {
  if (expat_) {
    XML_StopParser(expat_.get(), XML_TRUE);
  } else {
    is_paused_ = true;
  }
}

std::uint64_t XmlParser::line() const {
  if (!expat_) return tokenizer_->line();
  return handover_.line + XML_GetCurrentLineNumber(expat_.get()) - 1 - handover_.lead_in_lines;
}

std::uint64_t XmlParser::column() const {
  if (!expat_) return tokenizer_->column() + 1;
  return (line() == handover_.line ? handover_.column : 0) + XML_GetCurrentColumnNumber(expat_.get()) + 1;
}

std::uint64_t XmlParser::begin_offset() const {
  if (!expat_) return tokenizer_->begin_offset();
  return handover_.offset + XML_GetCurrentByteIndex(expat_.get()) - handover_.lead_in_bytes;
}

std::uint64_t XmlParser::end_offset() const {
  return expat_ ? begin_offset() + XML_GetCurrentByteCount(expat_.get()) : tokenizer_->end_offset();
}

}  // namespace treefold
