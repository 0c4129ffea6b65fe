#include "formats/avro/codec.h"

#include <arrow/util/compression.h>
#include <zlib.h>

#include "base/errors.h"
#include "base/limits.h"
#include "base/strings.h"
#include "base/varint.h"
#include "formats/arrow/status.h"
#include "formats/typed/typed_reader.h"

namespace treefold {
namespace {

// Both in the order of the enum.
constexpr std::array<std::string_view, 5> kNames = {"snappy", "null", "deflate", "zstandard", "bzip2"};
constexpr std::array kArrowCodecs = {arrow::Compression::SNAPPY, arrow::Compression::UNCOMPRESSED,
                                     arrow::Compression::GZIP, arrow::Compression::ZSTD, arrow::Compression::BZ2};

// Arrow's default is 9, which takes far longer to gain next to nothing.
constexpr int kDeflateLevel = 4;
// Snappy's longest copy makes 64 bytes of 3.
constexpr std::size_t kMostSnappyGrowth = 22;
constexpr std::size_t kLeastRoom = 64 << 10;

const std::uint8_t* bytes_of(std::string_view text) { return reinterpret_cast<const std::uint8_t*>(text.data()); }
std::uint8_t* room_in(Bytes& out, std::int64_t size) {
  return reinterpret_cast<std::uint8_t*>(out.room(static_cast<std::size_t>(size)));
}

// A snappy block ends in the big-endian CRC-32 of what it holds.
using Checksum = std::array<char, 4>;

Checksum checksum_of(std::string_view block) {
  return std::bit_cast<Checksum>(
      __builtin_bswap32(static_cast<std::uint32_t>(crc32_z(0, bytes_of(block), block.size()))));
}

// Snappy begins with it, as a varint.
void check_block_size(std::size_t bytes) {
  if (bytes > kMaxRecordBytes) throw DamagedFile("it holds more than the limit of 1 GiB");
}

}  // namespace

std::string_view avro_codec_name(AvroCodec codec) { return kNames.at(static_cast<std::size_t>(codec)); }

AvroCodec avro_codec_named(std::string_view name) {
  const auto* found = std::ranges::find(kNames, name);
  if (found != kNames.end()) return static_cast<AvroCodec>(found - kNames.begin());
  throw BadValue(fmt::format("the Avro codec {} is not supported", excerpt(name)),
                 "have the file written with null, deflate, snappy, zstandard or bzip2");
}

AvroCodec choose_avro_codec(const Yaml* compression) {
  static const std::vector<std::string> names = {"snappy", "none", "deflate", "zstd", "bzip2", "gzip"};
  const std::size_t choice = compression != nullptr ? compression->as_choice(names) : 0;
  return names[choice] == "gzip" ? AvroCodec::deflate : static_cast<AvroCodec>(choice);
}

AvroBlockCodec::AvroBlockCodec(AvroCodec codec) : kind_(codec) {
  arrow::util::GZipCodecOptions options;
  options.gzip_format = arrow::util::GZipFormat::DEFLATE;
  if (codec == AvroCodec::deflate) options.compression_level = kDeflateLevel;
  codec_ = unwrap(arrow::util::Codec::Create(kArrowCodecs.at(static_cast<std::size_t>(codec)), options));
}

std::string_view AvroBlockCodec::compress(std::string_view block) {
  if (kind_ == AvroCodec::null) return block;
  out_.clear();
  const std::int64_t size = std::ssize(block);
  if (kind_ == AvroCodec::bzip2) {
    // Arrow has it only as a stream. The bound is the one in bzip2's manual.
    const std::int64_t room = size + (size / 100) + 600;
    std::uint8_t* out = room_in(out_, room);
    const auto compressor = unwrap(codec_->MakeCompressor());
    const std::int64_t written =
        block.empty() ? 0 : unwrap(compressor->Compress(size, bytes_of(block), room, out)).bytes_written;
    out_.resize(written + unwrap(compressor->End(room - written, out + written)).bytes_written);
  } else {
    const std::int64_t room = codec_->MaxCompressedLen(size, bytes_of(block));
    out_.resize(unwrap(codec_->Compress(size, bytes_of(block), room, room_in(out_, room))));
  }
  if (kind_ == AvroCodec::snappy) out_.append(checksum_of(block));
  return view(out_);
}

std::string_view AvroBlockCodec::decompress(std::string_view stored) {
  if (kind_ == AvroCodec::null) return stored;
  out_.clear();
  if (kind_ == AvroCodec::snappy) {
    decompress_snappy(stored);
  } else {
    decompress_stream(stored);
  }
  return view(out_);
}

void AvroBlockCodec::decompress_snappy(std::string_view stored) {
  if (stored.size() < sizeof(Checksum)) throw DamagedFile("it has no checksum");
  const std::string_view compressed = stored.substr(0, stored.size() - sizeof(Checksum));
  std::string_view header = compressed;
  const std::size_t length = take_varint(header, 32).value_or(0);
  if (length > compressed.size() * kMostSnappyGrowth) {
    throw DamagedFile(
        fmt::format("{} of snappy claim to hold {}", counted(compressed.size(), "byte"), fmt::group_digits(length)));
  }
  check_block_size(length);
  const auto room = static_cast<std::int64_t>(length);
  out_.resize(unwrap(codec_->Decompress(std::ssize(compressed), bytes_of(compressed), room, room_in(out_, room))));
  if (!std::ranges::equal(checksum_of(view(out_)), stored.substr(compressed.size()))) {
    throw DamagedFile("its checksum is wrong");
  }
}

void AvroBlockCodec::decompress_stream(std::string_view stored) {
  if (!decompressor_) decompressor_ = unwrap(codec_->MakeDecompressor());
  // Python's writers leave a part of zlib's trailer behind the deflate stream; other codecs may have several frames.
  do {
    check(decompressor_->Reset());
    while (!decompressor_->IsFinished()) {
      const auto room = static_cast<std::int64_t>(std::max(kLeastRoom, out_.size() / 4));
      const auto step =
          unwrap(decompressor_->Decompress(std::ssize(stored), bytes_of(stored), room, room_in(out_, room)));
      out_.resize(out_.size() + step.bytes_written);
      stored.remove_prefix(step.bytes_read);
      check_block_size(out_.size());
      if (step.bytes_read + step.bytes_written == 0 && !decompressor_->IsFinished()) {
        throw DamagedFile("its compressed bytes end too early");
      }
    }
  } while (!stored.empty() && kind_ != AvroCodec::deflate);
}

}  // namespace treefold
