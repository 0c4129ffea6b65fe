#include "storage/encoding.h"

#include <iconv.h>

#include <algorithm>
#include <bit>
#include <bitset>
#include <cerrno>
#include <optional>
#include <set>
#include <utility>

#include "base/byte_masks.h"
#include "base/errors.h"
#include "base/strings.h"

namespace treefold {
namespace {

using Converter = std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)>;

constexpr std::size_t kMostGrowth = 12;

enum class Direction : std::uint8_t { to_utf8, from_utf8 };

Converter open_converter(const Text& encoding, Direction direction = Direction::to_utf8) {
  // An empty name would stand for the locale's, and //IGNORE would drop bytes.
  if (!encoding.value.empty() && encoding.value.find('/') == std::string::npos) {
    const char* const name = encoding.value.c_str();
    iconv_t converter = direction == Direction::to_utf8 ? iconv_open("UTF-8", name) : iconv_open(name, "UTF-8");
    if (reinterpret_cast<std::intptr_t>(converter) != -1) return {converter, iconv_close};
  }
  throw mapping_error("unknown-encoding", encoding.span, fmt::format("unknown encoding {}", excerpt(encoding.value)))
      .with_hint("usual ones are UTF-8, UTF-16, windows-1252, ISO-8859-1 and Shift_JIS");
}

class Decoding final : public InputStream {
 public:
  Decoding(std::unique_ptr<InputStream> input, const Text& encoding, std::string name)
      : input_(std::move(input)),
        converter_(open_converter(encoding)),
        encoding_(encoding.value),
        place_{.file = std::move(name), .line = 1} {}

  std::size_t read(std::span<char> out) override {
    while (unread_.empty() && !ended_) convert_more();
    const std::size_t size = unread_.copy(out.data(), out.size());
    unread_.remove_prefix(size);
    return size;
  }

 private:
  void convert_more() {
    constexpr std::size_t kPieceBytes = std::size_t{64} << 10;
    const std::size_t kept = raw_.size();  // of a character that the last piece cut
    raw_.resize(kept + kPieceBytes);
    raw_.resize(kept + input_->read(std::span(raw_).subspan(kept)));
    ended_ = raw_.size() == kept;
    text_.resize(kPieceBytes * kMostGrowth);
    char* from = raw_.data();
    char* to = text_.data();
    std::size_t left = raw_.size();
    std::size_t room = text_.size();
    const bool stopped = iconv(converter_.get(), ended_ ? nullptr : &from, &left, &to, &room) == ~std::size_t{0};
    const bool invalid = ended_ ? kept != 0 : stopped && errno == EILSEQ;
    raw_.erase(0, raw_.size() - left);
    unread_ = {text_.data(), to};
    place_.line += count_byte(unread_, '\n');
    if (!invalid) return;
    throw data_error("bad-encoding", fmt::format("the bytes here are not {}", encoding_))
        .with_place(place_)
        .with_hint("name the file's character set with the option `encoding`");
  }

  std::unique_ptr<InputStream> input_;
  Converter converter_;
  std::string encoding_;
  DataPlace place_;
  std::string raw_;
  std::string text_;
  std::string_view unread_;
  bool ended_ = false;
};

// With `is_last`, the converter gives up what it holds back, and starts afresh.
std::optional<std::string> convert(const Converter& converter, std::string text, bool is_last) {
  std::string converted((text.size() + 1) * kMostGrowth, '\0');
  char* from = text.data();
  char* to = converted.data();
  std::size_t left = text.size();
  std::size_t room = converted.size();
  const bool failed = iconv(converter.get(), &from, &left, &to, &room) == ~std::size_t{0};
  if (is_last) iconv(converter.get(), nullptr, nullptr, &to, &room);
  if (failed) return std::nullopt;
  converted.resize(converted.size() - room);
  return converted;
}

class Encoding final : public OutputStream {
 public:
  Encoding(OutputStream& output, const Text& encoding, std::string name)
      : output_(&output),
        encoding_(encoding),
        converter_(open_converter(encoding, Direction::from_utf8)),
        trial_(open_converter(encoding, Direction::from_utf8)),
        back_(open_converter(encoding)),
        place_{.file = std::move(name), .line = 1} {}

  void write(std::string_view bytes) override {
    constexpr std::size_t kPieceBytes = std::size_t{64} << 10;
    if (!bytes.empty() && std::exchange(at_start_, false) && bytes.starts_with(kUtf8Mark) && !needs_mark()) {
      bytes.remove_prefix(kUtf8Mark.size());
    }
    for (std::size_t at = 0; at < bytes.size(); at += kPieceBytes) {
      unwritten_ += bytes.substr(at, kPieceBytes);
      const std::size_t whole = check_characters();
      pass_on(unwritten_.substr(0, whole), false);
      unwritten_.erase(0, whole);
    }
  }

  void close() override {
    pass_on(unwritten_, true);
    output_->close();
  }

 private:
  // Not where the encoding has none, nor where iconv writes its own.
  [[nodiscard]] bool needs_mark() const {
    const auto size_of = [&](const std::string& text) { return convert(trial_, text, true).value_or("").size(); };
    return reads_back(kUtf8Mark) && size_of("aa") == 2 * size_of("a");
  }

  // iconv drops some characters, and writes look-alikes for others, without a word.
  [[nodiscard]] bool reads_back(std::string_view character) const {
    const std::string text = " " + std::string(character);
    const std::optional<std::string> there = convert(trial_, text, true);
    return there && convert(back_, *there, true) == text;
  }

  // Gives the length of the whole characters.
  std::size_t check_characters() {
    std::size_t at = 0;
    while (at < unwritten_.size()) {
      const auto lead = static_cast<unsigned char>(unwritten_[at]);
      const auto length = static_cast<std::size_t>(std::max(1, std::countl_one(lead)));
      if (at + length > unwritten_.size()) break;
      if (!checked_bytes_[lead]) check(std::string_view(unwritten_).substr(at, length));
      place_.line += lead == '\n' ? 1 : 0;
      at += length;
    }
    return at;
  }

  void check(std::string_view character) {
    if (checked_.contains(character)) return;
    if (!reads_back(character)) throw refusal(excerpt(character));
    checked_.emplace(character);
    checked_bytes_[static_cast<unsigned char>(character[0])] = character.size() == 1;
  }

  void pass_on(std::string text, bool is_last) {
    const std::optional<std::string> converted = convert(converter_, std::move(text), is_last);
    if (!converted) throw refusal("the text here");
    output_->write(*converted);
  }

  [[nodiscard]] Error refusal(std::string_view what) const {
    return data_error("bad-encoding", fmt::format("{} cannot be written in {}", what, encoding_.value), encoding_.span)
        .with_place(place_)
        .with_hint("name another character set with the option `encoding`; UTF-8 and UTF-16 hold all text");
  }

  OutputStream* output_;
  Text encoding_;
  Converter converter_;
  Converter trial_;
  Converter back_;
  DataPlace place_;
  bool at_start_ = true;
  std::string unwritten_;
  std::bitset<256> checked_bytes_;
  std::set<std::string, std::less<>> checked_;
};

}  // namespace

bool is_utf8(const Text& encoding) {
  return equal_ignoring_case(encoding.value, "UTF-8") || equal_ignoring_case(encoding.value, "UTF8");
}

std::unique_ptr<OutputStream> encoding_as(OutputStream& output, const Text& encoding, std::string name) {
  return std::make_unique<Encoding>(output, encoding, std::move(name));
}

void check_encoding(const Text& encoding) {
  if (!is_utf8(encoding)) open_converter(encoding);
}

std::unique_ptr<InputStream> decoding(std::unique_ptr<InputStream> input, const Text& encoding, std::string name) {
  if (is_utf8(encoding)) return input;  // the readers check it as they go
  return std::make_unique<Decoding>(std::move(input), encoding, std::move(name));
}

}  // namespace treefold
