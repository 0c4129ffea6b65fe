// One file of a source, wherever it lies and however it is compressed.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "base/context.h"
#include "storage/compression.h"
#include "storage/file_system.h"

namespace treefold {

// Its members may be used from any thread. A pipe is copied to a temporary file when it is first opened, so that
// it can be read again. A file that has changed since it was first opened is refused.
class InputFile {
 public:
  using OnRead = std::function<void(std::uint64_t stored_bytes)>;
  enum class Passes : std::uint8_t { one, many };

  // With `Passes::one`, `open_stream` reads a pipe as it comes. `context` must outlive the file.
  InputFile(FileSystem& file_system, std::string path, Compression compression, Passes passes, const Context& context);
  // Stands for a table in a database: it has a name, and cannot be opened.
  explicit InputFile(std::string name) : path_(std::move(name)) {}

  [[nodiscard]] const std::string& path() const { return path_; }
  // What messages call it.
  [[nodiscard]] std::string name() const;
  // As stored; 0 for a pipe that has not been copied.
  [[nodiscard]] std::uint64_t stored_bytes() const;

  // Both give the bytes decompressed.
  [[nodiscard]] std::unique_ptr<InputStream> open_stream(OnRead on_read = {}) const;
  [[nodiscard]] std::shared_ptr<const RandomInput> open_random() const;

 private:
  struct Pipe;
  struct FirstVersion;

  [[nodiscard]] std::shared_ptr<const RandomInput> open_stored() const;

  FileSystem* file_system_ = nullptr;
  std::string path_;
  Compression compression_ = Compression::none;
  Passes passes_ = Passes::many;
  const Context* context_ = nullptr;
  std::shared_ptr<Pipe> pipe_;  // null for a regular file
  std::shared_ptr<FirstVersion> first_version_;
};

std::unique_ptr<InputStream> read_from_start(std::shared_ptr<const RandomInput> file);

}  // namespace treefold
