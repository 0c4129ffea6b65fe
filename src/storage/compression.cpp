#include "storage/compression.h"

#include <arrow/buffer.h>
#include <arrow/io/compressed.h>
#include <arrow/util/compression.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/errors.h"
#include "base/strings.h"
#include "storage/gzip_input.h"

namespace treefold {
namespace {

std::unique_ptr<arrow::util::Codec> codec_of(Compression compression) {
  constexpr int kUsualGzipLevel = 6;  // Arrow's own is the slowest
  constexpr std::array kCodecs{arrow::Compression::UNCOMPRESSED, arrow::Compression::GZIP, arrow::Compression::ZSTD,
                               arrow::Compression::BZ2};
  const int level = compression == Compression::gzip ? kUsualGzipLevel : arrow::util::kUseDefaultCompressionLevel;
  auto codec = arrow::util::Codec::Create(kCodecs.at(static_cast<std::size_t>(compression)), level);
  if (!codec.ok()) throw resource_error("compression", codec.status().message());
  return codec.MoveValueUnsafe();
}

Error damaged_file_error(Compression compression, const std::string& name, std::string_view reason) {
  return data_error("bad-compression", fmt::format("the file is cut off, damaged or not {}: {}",
                                                   compression_names()[static_cast<std::size_t>(compression)], reason))
      .with_place(DataPlace{.file = name})
      .with_hint("if the file is whole, name its compression with the option `compression`");
}

// One of our streams as Arrow's. Errors pass through Arrow as exceptions.
template <class ArrowStream>
class Adapter : public ArrowStream {
 public:
  arrow::Status Close() override { return arrow::Status::OK(); }
  [[nodiscard]] bool closed() const override { return false; }
  [[nodiscard]] arrow::Result<std::int64_t> Tell() const override { return arrow::Status::NotImplemented("Tell"); }
};

class InputAdapter final : public Adapter<arrow::io::InputStream> {
 public:
  explicit InputAdapter(std::unique_ptr<treefold::InputStream> input) : input_(std::move(input)) {}

  arrow::Result<std::int64_t> Read(std::int64_t size, void* out) override {
    const std::size_t got = input_->read({static_cast<char*>(out), static_cast<std::size_t>(size)});
    // Even no text takes some bytes when it is compressed.
    if (got == 0 && !has_bytes_) return arrow::Status::IOError("it is empty");
    has_bytes_ = true;
    return static_cast<std::int64_t>(got);
  }
  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(std::int64_t size) override {
    std::string bytes(static_cast<std::size_t>(size), '\0');
    ARROW_ASSIGN_OR_RAISE(const std::int64_t got, Read(size, bytes.data()));
    bytes.resize(static_cast<std::size_t>(got));
    return arrow::Buffer::FromString(std::move(bytes));
  }

 private:
  std::unique_ptr<treefold::InputStream> input_;
  bool has_bytes_ = false;
};

// Arrow's stream writes from its destructor, so it gets a place that cannot fail.
class Collector final : public Adapter<arrow::io::OutputStream> {
 public:
  using arrow::io::OutputStream::Write;
  arrow::Status Write(const void* data, std::int64_t size) override {
    bytes.append(static_cast<const char*>(data), static_cast<std::size_t>(size));
    return arrow::Status::OK();
  }

  std::string bytes;
};

class Decompressing final : public InputStream {
 public:
  Decompressing(std::unique_ptr<InputStream> input, Compression compression, std::string name)
      : compression_(compression),
        name_(std::move(name)),
        codec_(codec_of(compression)),
        stream_(checked(
            arrow::io::CompressedInputStream::Make(codec_.get(), std::make_shared<InputAdapter>(std::move(input))))) {}

  std::size_t read(std::span<char> out) override {
    return static_cast<std::size_t>(checked(stream_->Read(std::ssize(out), out.data())));
  }

 private:
  template <class T>
  [[nodiscard]] T checked(arrow::Result<T> result) const {
    if (result.ok()) return result.MoveValueUnsafe();
    throw damaged_file_error(compression_, name_, trim(result.status().message()));
  }

  Compression compression_;
  std::string name_;
  std::unique_ptr<arrow::util::Codec> codec_;
  std::shared_ptr<arrow::io::InputStream> stream_;
};

class Compressing final : public OutputStream {
 public:
  Compressing(OutputStream& output, Compression compression) : output_(&output), codec_(codec_of(compression)) {
    pass_on(arrow::io::CompressedOutputStream::Make(codec_.get(), compressed_).Value(&stream_));
  }

  void write(std::string_view bytes) override { pass_on(stream_->Write(bytes.data(), std::ssize(bytes))); }
  void close() override {
    pass_on(stream_->Close());
    output_->close();
  }

 private:
  void pass_on(const arrow::Status& status) {
    if (!status.ok()) throw resource_error("compression", "cannot compress: " + status.message());
    output_->write(compressed_->bytes);
    compressed_->bytes.clear();
  }

  OutputStream* output_;
  std::unique_ptr<arrow::util::Codec> codec_;
  std::shared_ptr<Collector> compressed_ = std::make_shared<Collector>();
  std::shared_ptr<arrow::io::CompressedOutputStream> stream_;
};

std::string lower_extension(const std::filesystem::path& path) {
  std::string extension = path.extension();
  for (char& c : extension) c = is_letter(c) ? static_cast<char>(c | ' ') : c;
  return extension;
}

}  // namespace

std::span<const std::string> compression_names() {
  static const std::vector<std::string> names{"none", "gzip", "zstd", "bzip2"};
  return names;
}

Extensions extensions_of(const std::string& path) {
  static constexpr auto kExtensions = std::to_array<std::pair<std::string_view, Compression>>({
      {".gz", Compression::gzip},
      {".gzip", Compression::gzip},
      {".zst", Compression::zstd},
      {".zstd", Compression::zstd},
      {".bz2", Compression::bzip2},
  });
  const std::string last = lower_extension(path);
  for (const auto& [extension, compression] : kExtensions) {
    if (extension == last) return {lower_extension(std::filesystem::path(path).stem()), compression};
  }
  return {last};
}

std::unique_ptr<InputStream> decompressing(std::unique_ptr<InputStream> input, Compression compression,
                                           std::string name) {
  if (compression == Compression::none) return input;
  if (compression == Compression::gzip) {
    return inflating(std::move(input), [name = std::move(name)](std::string_view reason) {
      return damaged_file_error(Compression::gzip, name, reason);
    });
  }
  return std::make_unique<Decompressing>(std::move(input), compression, std::move(name));
}

std::unique_ptr<OutputStream> compressing(OutputStream& output, Compression compression) {
  return std::make_unique<Compressing>(output, compression);
}

}  // namespace treefold
