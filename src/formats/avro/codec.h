// The compression of Avro's blocks.
#pragma once

#include <memory>

#include "base/vec.h"
#include "base/yaml.h"

namespace arrow::util {
class Codec;
class Decompressor;
}  // namespace arrow::util

namespace treefold {

enum class AvroCodec : std::uint8_t { snappy, null, deflate, zstandard, bzip2 };

// As a file's header spells it. The second throws BadValue.
std::string_view avro_codec_name(AvroCodec codec);
AvroCodec avro_codec_named(std::string_view name);
// `compression` is the option, or null.
AvroCodec choose_avro_codec(const Yaml* compression);

// For one thread. What it gives is valid until the next call, and as long as what it was given.
class AvroBlockCodec {
 public:
  explicit AvroBlockCodec(AvroCodec codec);

  std::string_view compress(std::string_view block);
  // Into padded memory. Throws DamagedFile or ArrowFailure.
  std::string_view decompress(std::string_view stored);

 private:
  void decompress_snappy(std::string_view stored);
  void decompress_stream(std::string_view stored);

  AvroCodec kind_;
  std::shared_ptr<arrow::util::Codec> codec_;
  std::shared_ptr<arrow::util::Decompressor> decompressor_;
  Bytes out_;
};

}  // namespace treefold
