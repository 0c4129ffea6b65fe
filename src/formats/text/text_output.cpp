#include "formats/text/text_output.h"

#include "base/errors.h"
#include "formats/format_choice.h"
#include "storage/encoding.h"

namespace treefold {
namespace {

class Stored final : public OutputStream {
 public:
  Stored(OutputStream& file, Compression compression, const Text& encoding, const std::string& name) : top_(&file) {
    if (compression != Compression::none) {
      compressor_ = compressing(*top_, compression);
      top_ = compressor_.get();
    }
    if (!is_utf8(encoding)) {
      encoder_ = encoding_as(*top_, encoding, name);
      top_ = encoder_.get();
    }
  }

  void write(std::string_view bytes) override { top_->write(bytes); }
  void close() override { top_->close(); }

 private:
  std::unique_ptr<OutputStream> compressor_;
  std::unique_ptr<OutputStream> encoder_;
  OutputStream* top_;
};

// The bytes from `begin` to `end`, as far as there are any.
void copy(InputStream& from, std::uint64_t begin, std::uint64_t end, OutputStream& to) {
  std::uint64_t at = 0;
  for_each_piece(from, [&](std::string_view piece) {
    const std::string_view wanted = piece.substr(0, end - at);
    if (at + wanted.size() > begin) to.write(wanted.substr(std::max(at, begin) - at));
    at += piece.size();
    return at < end;
  });
}

}  // namespace

TextStorage::TextStorage(const Yaml& options, const std::string& path)
    : compression_(choose_compression(options, path)) {
  if (const Yaml* option = options.find("encoding")) encoding_ = option->as_text();
  check_encoding(encoding_);
}

std::unique_ptr<OutputStream> TextStorage::store(OutputStream& file, const std::string& name) const {
  return std::make_unique<Stored>(file, compression_, encoding_, name);
}

std::unique_ptr<InputStream> TextStorage::load(std::shared_ptr<const RandomInput> file, const std::string& name) const {
  return decoding(decompressing(read_from_start(std::move(file)), compression_, name), encoding_, name);
}

Seam TextStorage::find_seam(const std::shared_ptr<const RandomInput>& old, const Writer& writer,
                            const std::string& name) const {
  char first = 0;
  if (!old || old->size() == 0 || load(old, name)->read({&first, 1}) == 0) return {.kept = 0};
  return writer.seam(*load(old, name));
}

void TextStorage::join(const std::shared_ptr<const RandomInput>& old, const Seam& seam,
                       const std::shared_ptr<const RandomInput>& added, OutputStream& joined,
                       const std::string& name) const {
  // Compressed streams may follow one another. Another encoding may have a byte order or a state.
  const bool keeps_bytes = seam.kept == Seam::kAll && is_utf8(encoding_);
  if (keeps_bytes) copy(*read_from_start(old), 0, Seam::kAll, joined);
  const std::unique_ptr<OutputStream> text = store(joined, name);
  if (!keeps_bytes && seam.kept != 0) copy(*load(old, name), 0, seam.kept, *text);
  text->write(seam.glue);
  copy(*read_from_start(added), seam.skipped, Seam::kAll, *text);
  text->close();
}

void for_each_piece(InputStream& input, const std::function<bool(std::string_view)>& take) {
  constexpr std::size_t kPieceBytes = std::size_t{256} << 10;
  Bytes piece(kPieceBytes);
  while (const std::size_t got = input.read(piece)) {
    if (!take({piece.data(), got})) return;
  }
}

std::string read_lines_to_end(InputStream& text, std::size_t head_bytes) {
  std::string head;
  char last = '\n';
  for_each_piece(text, [&](std::string_view piece) {
    head += piece.substr(0, head_bytes - head.size());
    last = piece.back();
    return true;
  });
  if (last != '\n') {
    throw BadValue("its last line has no line feed, and may be cut off",
                   "if that line is whole, add a line feed after it");
  }
  return head;
}

}  // namespace treefold
