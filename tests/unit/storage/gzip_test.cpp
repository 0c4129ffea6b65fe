#include <gtest/gtest.h>

#include "storage/compression.h"
#include "treefold/diagnostic.h"

namespace treefold {
namespace {

using namespace std::string_literals;

// "one\n" with a file name and an extra field in its header, as bgzip has; and "two\n" in zlib's wrapper.
const std::string kNamedMember =
    "\x1f\x8b\x08\x0c\x00\x00\x00\x00\x00\x03\x06\x00\x42\x43\x02\x00\x20\x00\x61\x2e\x74\x78"
    "\x74\x00\xcb\xcf\x4b\xe5\x02\x00\x9f\xa8\x17\xf8\x04\x00\x00\x00"s;
const std::string kZlibStream = "\x78\x9c\x2b\x29\xcf\xe7\x02\x00\x04\x21\x01\x65"s;

class InPieces final : public InputStream {
 public:
  InPieces(std::string bytes, std::size_t piece) : bytes_(std::move(bytes)), piece_(piece) {}

  std::size_t read(std::span<char> out) override {
    const std::size_t count = bytes_.copy(out.data(), std::min(out.size(), piece_), at_);
    at_ += count;
    return count;
  }

 private:
  std::string bytes_;
  std::size_t piece_;
  std::size_t at_ = 0;
};

class IntoText final : public OutputStream {
 public:
  void write(std::string_view bytes) override { text += bytes; }
  void close() override {}

  std::string text;
};

std::string gzipped(const std::string& text) {
  IntoText output;
  const auto stream = compressing(output, Compression::gzip);
  stream->write(text);
  stream->close();
  return output.text;
}

std::string gunzipped(const std::string& bytes, std::size_t piece = 1 << 20) {
  const auto stream = decompressing(std::make_unique<InPieces>(bytes, piece), Compression::gzip, "a.gz");
  std::string text;
  std::string out(piece, '\0');
  while (const std::size_t count = stream->read(out)) text += out.substr(0, count);
  return text;
}

TEST(Gzip, ReadsAllMembersWhereverTheInputIsCut) {
  std::string numbers;
  for (int i = 0; i < 30'000; ++i) numbers += std::to_string(i * i) + '\n';
  const std::string file = kNamedMember + gzipped("") + gzipped(numbers) + kNamedMember;
  for (const std::size_t piece : {1, 2, 3, 7, 4096, 1 << 20})
    EXPECT_EQ(gunzipped(file, piece), "one\n" + numbers + "one\n") << piece;
  EXPECT_EQ(gunzipped(kZlibStream), "two\n");
}

TEST(Gzip, PassesOverZerosAtTheEndAndNothingElse) {
  const std::string padded = gzipped("one\n") + std::string(600, '\0');
  EXPECT_EQ(gunzipped(padded, 7), "one\n");
  EXPECT_THROW(gunzipped(padded + gzipped("two\n"), 7), Error);
}

TEST(Gzip, RefusesAFileThatIsCutOffOrDamaged) {
  for (std::size_t size = 0; size < kNamedMember.size(); ++size)
    EXPECT_THROW(gunzipped(kNamedMember.substr(0, size)), Error) << size;
  // The text, its checksum and its length.
  for (const std::size_t from_end : {12, 6, 2}) {
    std::string damaged = kNamedMember;
    damaged[damaged.size() - from_end] ^= 4;
    EXPECT_THROW(gunzipped(damaged), Error) << from_end;
  }
  EXPECT_THROW(gunzipped(kNamedMember + "more"), Error);
  EXPECT_THROW(gunzipped("id,name\n1,a\n"), Error);
}

}  // namespace
}  // namespace treefold
