// All that Treefold asks of a place that holds files. An object store, or a test that injects faults, implements
// `FileSystem`. Failures throw a resource error that names the path.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "base/context.h"

namespace treefold {

// The path of standard input and standard output.
inline constexpr std::string_view kStandardStream = "-";

class Interface {
 public:
  Interface() = default;
  Interface(const Interface&) = delete;
  Interface& operator=(const Interface&) = delete;
  virtual ~Interface() = default;
};

// What may have to wait for a server.
class Waiting : public Interface {
 public:
  // From now on, waits end when `cancel` is set. It may be null.
  virtual void watch(const std::atomic<bool>* /*cancel*/) {}
};

// For one thread at a time.
class InputStream : public Interface {
 public:
  // Gives the number of bytes read, which is 0 only at the end.
  virtual std::size_t read(std::span<char> out) = 0;
};

// For any threads at once.
class RandomInput : public Waiting {
 public:
  [[nodiscard]] virtual std::uint64_t size() const = 0;
  // Fills `out`, unless the file ends first.
  [[nodiscard]] virtual std::size_t read_at(std::uint64_t offset, std::span<char> out) const = 0;
  // Differs once the file has been written to, as far as that can be told.
  [[nodiscard]] virtual std::string version() const { return std::to_string(size()); }
  // Also differs once another file has taken its place, or its times were set back.
  [[nodiscard]] virtual std::string stamp() const { return version(); }
};

// For one thread at a time.
class OutputStream : public Waiting {
 public:
  virtual void write(std::string_view bytes) = 0;
  virtual void close() = 0;
};

// A file that appears at its path only when it is published. Otherwise its destructor leaves no trace of it.
class PendingFile : public OutputStream {
 public:
  // After `close`.
  virtual void publish() = 0;
  // After `publish`: puts back what was there before, and says whether it could.
  [[nodiscard]] virtual bool take_back() { return false; }
  // Whether `publish` needs a server, and so is likelier to fail than a rename.
  [[nodiscard]] virtual bool is_remote() const { return false; }
};

// A change that needs no more bytes.
class PendingChange : public PendingFile {
 public:
  void write(std::string_view /*bytes*/) final { throw std::logic_error("this change takes no bytes"); }
  void close() final {}
};

// Writes the file that `old` becomes with `added`, and closes it. `old` is null if there is no file yet.
using Joiner = std::function<void(const std::shared_ptr<const RandomInput>& old,
                                  const std::shared_ptr<const RandomInput>& added, OutputStream& joined)>;

enum class FileKind : std::uint8_t {
  missing,
  regular,
  folder,
  stream,  // a pipe or a device: it can be read only once, and what is written cannot be taken back
};

// For any threads at once.
class FileSystem : public Interface {
 public:
  [[nodiscard]] virtual FileKind kind_of(const std::string& path) = 0;
  // The paths that match a pattern with `*`, `?`, `[...]` or `**`, in any order.
  [[nodiscard]] virtual std::vector<std::string> glob(const std::string& pattern) = 0;

  [[nodiscard]] virtual std::unique_ptr<RandomInput> open_file(const std::string& path) = 0;
  // For showing progress: it may be out of date.
  [[nodiscard]] virtual std::uint64_t size_of(const std::string& path) { return open_file(path)->size(); }
  // For a pipe or a device. Waiting for its bytes ends when the run is cancelled.
  [[nodiscard]] virtual std::unique_ptr<InputStream> open_stream(const std::string& path, const Context& context) = 0;
  // Makes the folders on the way, too.
  [[nodiscard]] virtual std::unique_ptr<PendingFile> create(const std::string& path) = 0;
  // These two give what takes no bytes, and only has to be published. `staged` is a file that may be renamed to `path`.
  [[nodiscard]] virtual std::unique_ptr<PendingFile> adopt(const std::string& staged, const std::string& path) = 0;
  [[nodiscard]] virtual std::unique_ptr<PendingFile> removal_of(const std::string& path) = 0;
  // In place of `create` for a pipe or a device, and null for any other path. `context` may be null.
  [[nodiscard]] virtual std::unique_ptr<PendingFile> create_if_stream(const std::string& /*path*/,
                                                                      const Context* /*context*/) {
    return nullptr;
  }
  // As `create`, but what is written goes through `joiner`, again if another run changes the file meanwhile. Null
  // from a file system that cannot keep two runs apart.
  [[nodiscard]] virtual std::unique_ptr<PendingFile> extend(const std::string& /*path*/, const Joiner& /*joiner*/) {
    return nullptr;
  }
};

inline bool has_wildcard(std::string_view path) { return path.find_first_of("*?[") != std::string_view::npos; }

// `key=value`, as Hive names its partitions.
inline bool is_partition_folder(std::string_view name) {
  return name.find('=') != std::string_view::npos && !name.starts_with('=');
}

// Whether one part of a glob matches a name. A wildcard matches no leading dot, but `**` enters every partition.
bool glob_part_matches(const std::string& part, const std::string& name);

// Absolute and without links, whether or not the file exists. An address stays as it is.
std::string resolved_path(const std::string& path);

// The file system that holds `path`.
FileSystem& file_system_of(const std::string& path);

}  // namespace treefold
