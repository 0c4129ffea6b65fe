#include "storage/encoding.h"

#include <iconv.h>

#include <cerrno>

#include "base/byte_masks.h"
#include "base/errors.h"
#include "base/strings.h"

namespace treefold {
namespace {

using Converter = std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)>;

bool is_utf8(const Text& encoding) {
  return equal_ignoring_case(encoding.value, "UTF-8") || equal_ignoring_case(encoding.value, "UTF8");
}

Converter open_converter(const Text& encoding) {
  // An empty name would stand for the locale's, and //IGNORE would drop bytes.
  if (!encoding.value.empty() && encoding.value.find('/') == std::string::npos) {
    iconv_t converter = iconv_open("UTF-8", encoding.value.c_str());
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
    constexpr std::size_t kMostGrowth = 12;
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

}  // namespace

void check_encoding(const Text& encoding) {
  if (!is_utf8(encoding)) open_converter(encoding);
}

std::unique_ptr<InputStream> decoding(std::unique_ptr<InputStream> input, const Text& encoding, std::string name) {
  if (is_utf8(encoding)) return input;  // the readers check it as they go
  return std::make_unique<Decoding>(std::move(input), encoding, std::move(name));
}

}  // namespace treefold
