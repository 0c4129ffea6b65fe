// Cuts a file between its blocks. They are decompressed and decoded on all cores.
#include <map>

#include "base/errors.h"
#include "base/limits.h"
#include "base/strings.h"
#include "formats/arrow/status.h"
#include "formats/avro/avro.h"
#include "formats/avro/codec.h"
#include "formats/avro/decoder.h"
#include "formats/typed/logical_types.h"

namespace treefold {
namespace {

constexpr std::size_t kUsualHeaderBytes = 16 << 10;
constexpr std::size_t kMostHeaderBytes = 16 << 20;

struct Header {
  std::string schema;
  AvroCodec codec = AvroCodec::null;
  std::string sync;
  std::size_t bytes = 0;
  std::map<std::string, std::string> spark_notes;
};

// Fewer at the end of the file.
Bytes read_range(const RandomInput& input, std::uint64_t offset, std::size_t size) {
  Bytes bytes(std::min<std::uint64_t>(size, input.size() - offset));
  bytes.resize(input.read_at(offset, bytes));
  return bytes;
}

Header parse_header(std::string_view start) {
  if (!start.starts_with(kAvroMagic)) throw DamagedFile("it does not begin as an Avro file does");
  AvroCursor cursor(start.substr(kAvroMagic.size()));
  Header header;
  while (std::int64_t count = cursor.read_long()) {
    if (count < 0) cursor.read_size();
    for (; count != 0; count += count < 0 ? 1 : -1) {
      const std::string_view key = cursor.read_bytes();
      const std::string_view value = cursor.read_bytes();
      if (key == kAvroSchemaKey) header.schema = value;
      if (key == kAvroCodecKey) header.codec = avro_codec_named(value);
      if (key.starts_with("org.apache.spark.")) header.spark_notes.emplace(key, value);
    }
  }
  header.sync = cursor.read_fixed(kAvroSyncBytes);
  header.bytes = start.size() - cursor.left();
  if (header.schema.empty()) throw DamagedFile("its header has no schema");
  return header;
}

Header read_header(const RandomInput& input) {
  for (std::size_t size = kUsualHeaderBytes;; size *= 4) {
    try {
      return parse_header(view(read_range(input, 0, size)));
    } catch (const AvroEndsEarly&) {
      if (size >= input.size()) throw DamagedFile("it ends within its header");
      if (size >= kMostHeaderBytes) throw DamagedFile("its header is longer than the limit of 16 MiB");
    }
  }
}

struct Block {
  std::uint64_t offset = 0;  // in the file
  std::size_t rows = 0;
  std::size_t head_bytes = 0;  // of the two numbers
  std::size_t stored_bytes = 0;

  [[nodiscard]] std::uint64_t end() const { return offset + head_bytes + stored_bytes + kAvroSyncBytes; }
  [[nodiscard]] DamagedFile damaged(std::string_view reason) const {
    return DamagedFile{fmt::format("the block at byte {} is damaged: {}", fmt::group_digits(offset), reason)};
  }
};

// What the pieces of a file share.
struct Decoding {
  explicit Decoding(Header file_header) : header(std::move(file_header)), schema(header.schema) {}

  // `bytes` are the file's from the first block on.
  Column decode(std::span<const Block> blocks, std::string_view bytes) {
    ColumnBuilder records(schema.root().type, usage);
    AvroBlockCodec codec(header.codec);
    std::size_t plain_bytes = 0;
    for (const Block& block : blocks) {
      const std::string_view body = bytes.substr(block.offset - blocks.front().offset + block.head_bytes);
      try {
        if (!body.substr(block.stored_bytes).starts_with(header.sync)) throw DamagedFile("its sync marker is wrong");
        const std::string_view plain = codec.decompress(body.substr(0, block.stored_bytes));
        plain_bytes += plain.size();
        decode_block(AvroCursor(plain), block.rows, records);
      } catch (const DamagedFile& damage) {
        throw block.damaged(damage.what());
      } catch (const ArrowFailure& failure) {
        throw block.damaged(failure.what());
      } catch (BadValue& bad) {
        bad.row = records.size();
        throw;
      }
    }
    growth = 1 + (plain_bytes / (blocks.back().end() - blocks.front().offset));
    return std::move(records).finish();
  }

  void decode_block(AvroCursor cursor, std::size_t rows, ColumnBuilder& records) const {
    cursor.expect_values(rows, schema.root().least_bytes);
    for (std::size_t row = 0; row < rows; ++row) decode_avro(schema.root(), cursor, records);
    if (cursor.left() != 0) throw DamagedFile("bytes follow its last record");
  }

  Header header;
  AvroSchema schema;
  Usage usage;
  // How many times larger the latest blocks were once decompressed. Until that is known, a piece is one block.
  std::atomic<std::size_t> growth = std::numeric_limits<std::size_t>::max();
};

class AvroFile final : public TypedFile {
 public:
  explicit AvroFile(std::shared_ptr<const RandomInput> input)
      : input_(std::move(input)),
        decoding_(std::make_shared<Decoding>(read_header(*input_))),
        offset_(decoding_->header.bytes) {}

  [[nodiscard]] const TypePtr& type() const override { return decoding_->schema.root().type; }

  [[nodiscard]] LogicalType logical_type() const {
    const std::map<std::string, std::string>& notes = decoding_->header.spark_notes;
    LogicalType logical;
    if (has_sparks_hybrid_calendar([&](const std::string& key) {
          return notes.contains(key) ? std::optional(notes.at(key)) : std::nullopt;
        })) {
      logical.mark_hybrid_calendar(*type());
    }
    return logical;
  }

  void select(Usage usage) override { decoding_->usage = std::move(usage); }

  std::optional<Piece> next(std::size_t bytes) override {
    while (offset_ != input_->size()) {
      Piece piece = next_blocks(bytes);
      if (piece.rows != 0) return piece;
      piece.decode();  // checks blocks without records
    }
    return std::nullopt;
  }

 private:
  // The whole blocks within one read, or else the first alone.
  Piece next_blocks(std::size_t bytes) {
    const std::uint64_t start = offset_;
    const auto window =
        std::make_shared<Bytes>(read_range(*input_, start, (bytes / decoding_->growth) + (2 * kLongestVarint)));
    std::vector<Block> blocks{block_at(view(*window))};
    std::size_t rows = blocks.front().rows;
    offset_ = blocks.front().end();
    while (offset_ - start + (2 * kLongestVarint) <= window->size() && rows < bytes / sizeof(Offset)) {
      const Block block = block_at(view(*window).substr(offset_ - start));
      if (block.end() - start > window->size()) break;
      blocks.push_back(block);
      rows += block.rows;
      offset_ = block.end();
    }
    if (offset_ - start > window->size()) *window = read_range(*input_, start, offset_ - start);
    if (offset_ - start > window->size()) throw DamagedFile("it became shorter while it was read");
    return {
        rows, static_cast<double>(offset_) / static_cast<double>(input_->size()),
        [decoding = decoding_, blocks = std::move(blocks), window] { return decoding->decode(blocks, view(*window)); }};
  }

  // `bytes` are those from `offset_` on.
  [[nodiscard]] Block block_at(std::string_view bytes) const {
    Block block{.offset = offset_};
    AvroCursor cursor(bytes);
    try {
      block.rows = cursor.read_size();
      block.stored_bytes = cursor.read_size();
    } catch (const DamagedFile& damage) {
      throw block.damaged(damage.what());
    }
    block.head_bytes = bytes.size() - cursor.left();
    if (block.stored_bytes > input_->size() || block.end() > input_->size()) {
      throw DamagedFile(fmt::format("it ends within the block at byte {}, which claims {}", fmt::group_digits(offset_),
                                    counted(block.stored_bytes, "byte")));
    }
    if (block.stored_bytes > kMaxRecordBytes) throw block.damaged("it holds more than the limit of 1 GiB");
    if (block.rows > kMaxRecordBytes) throw block.damaged("it claims " + counted(block.rows, "record"));
    return block;
  }

  std::shared_ptr<const RandomInput> input_;
  std::shared_ptr<Decoding> decoding_;
  std::uint64_t offset_;
};

}  // namespace

std::unique_ptr<Reader> make_avro_reader(Reading& reading) {
  return make_typed_reader(reading, "Avro", [&reading](std::size_t file) {
    auto opened = std::make_unique<AvroFile>(reading.files[file].open_random());
    LogicalType logical = opened->logical_type();
    return with_logical_types(std::move(opened), std::move(logical));
  });
}

}  // namespace treefold
