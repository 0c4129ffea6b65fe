#include "storage/cloud/object_store.h"

#include <arrow/filesystem/filesystem.h>
#include <fnmatch.h>

#include <cstdlib>

#include "base/errors.h"
#include "base/strings.h"

namespace treefold {
namespace {

using Parts = std::span<const std::string>;

bool matches(const std::string& part, const std::string& name) {
  return part == name || fnmatch(part.c_str(), name.c_str(), FNM_PERIOD) == 0;
}

bool matches(Parts parts, Parts names) {
  if (parts.empty() || names.empty()) return parts.empty() && names.empty();
  if (parts.front() == "**" && matches(parts.subspan(1), names)) return true;
  if (!matches(parts.front(), names.front())) return false;
  return matches(parts.subspan(1), names.subspan(1)) || (parts.front() == "**" && matches(parts, names.subspan(1)));
}

class ObjectStore final : public FileSystem {
 public:
  explicit ObjectStore(Bucket bucket) : bucket_(std::move(bucket)) {}

  FileKind kind_of(const std::string& path) override {
    if (listed_size(path)) return FileKind::regular;
    const std::string object = bucket_.path_of(path);
    if (object == bucket_.name) {
      check_bucket(path);
      return FileKind::folder;
    }
    const auto info = bucket_.files->GetFileInfo(object);
    if (!info.ok()) throw bucket_.failure("open", path, info.status().message());
    if (info->IsFile()) return FileKind::regular;
    if (info->IsDirectory()) return FileKind::folder;
    check_bucket(path);
    return FileKind::missing;
  }

  std::uint64_t size_of(const std::string& path) override {
    const auto listed = listed_size(path);
    return listed ? *listed : FileSystem::size_of(path);
  }

  std::vector<std::string> glob(const std::string& pattern) override {
    const std::vector<std::string> parts = split(bucket_.path_of(pattern), '/');
    Sizes found;
    if (parts.size() > 1) match_below(bucket_.name, Parts(parts).subspan(1), found);
    std::vector<std::string> paths;
    paths.reserve(found.size());
    for (const auto& [path, size] : found) paths.push_back(path);
    const std::scoped_lock lock(mutex_);
    listed_ = std::move(found);
    return paths;
  }

  std::unique_ptr<RandomInput> open_file(const std::string& path) override { return open_object(bucket_, path); }

  std::unique_ptr<InputStream> open_stream(const std::string& path, const Context& /*context*/) override {
    throw resource_error("file", fmt::format("{} is not a pipe", path));
  }

  std::unique_ptr<PendingFile> create(const std::string& path) override {
    if (path == bucket_.root || path.ends_with('/')) {
      throw resource_error("file", fmt::format("cannot write {}: it is a folder", path));
    }
    return bucket_.upload(bucket_, path);
  }

 private:
  using Sizes = std::unordered_map<std::string, std::uint64_t>;

  [[nodiscard]] std::string address_of(const std::string& path) const {
    return bucket_.root + path.substr(bucket_.name.size());
  }

  // Credentials for a bucket's objects need not allow this question, so only a clear no counts.
  void check_bucket(const std::string& address) {
    if (is_checked_) return;
    const auto info = bucket_.files->GetFileInfo(bucket_.name);
    if (info.ok() && !info->IsDirectory()) throw bucket_.failure("open", address, "NoSuchBucket");
    is_checked_ = true;
  }

  std::optional<std::uint64_t> listed_size(const std::string& path) {
    const std::scoped_lock lock(mutex_);
    const auto found = listed_.find(path);
    return found == listed_.end() ? std::nullopt : std::optional(found->second);
  }

  // Lists only the folders that the pattern can lead through.
  void match_below(const std::string& folder, Parts parts, Sizes& found) const {
    if (parts.size() > 1 && !has_wildcard(parts.front())) {
      return match_below(folder + "/" + parts.front(), parts.subspan(1), found);
    }
    arrow::fs::FileSelector selector;
    selector.base_dir = folder;
    selector.allow_not_found = true;
    selector.recursive = parts.front() == "**";
    const auto entries = bucket_.files->GetFileInfo(selector);
    if (!entries.ok()) throw bucket_.failure("list", address_of(folder), entries.status().message());
    for (const arrow::fs::FileInfo& entry : *entries) {
      if (entry.IsFile()) {
        if (matches(parts, split(entry.path().substr(folder.size() + 1), '/'))) {
          found[address_of(entry.path())] = entry.size();
        }
      } else if (!selector.recursive && parts.size() > 1 && matches(parts.front(), entry.base_name())) {
        match_below(entry.path(), parts.subspan(1), found);
      }
    }
  }

  Bucket bucket_;
  std::atomic<bool> is_checked_ = false;
  std::mutex mutex_;
  Sizes listed_;  // by the last glob, which saves requests for each of its files; reading never relies on it
};

}  // namespace

std::string Bucket::path_of(const std::string& address) const {
  std::string path = name + address.substr(root.size());
  while (path.ends_with('/')) path.pop_back();
  return path;
}

Error Bucket::failure(std::string_view action, const std::string& address, const std::string& report) const {
  const auto tells = [&](std::initializer_list<std::string_view> signs) {
    return std::ranges::any_of(signs, [&](std::string_view sign) { return report.find(sign) != std::string::npos; });
  };
  const auto error = [&](const char* code, std::string_view reason) {
    return resource_error(code, fmt::format("cannot {} {}: {}", action, address, reason));
  };
  if (tells({"NO_SUCH_BUCKET", "NoSuchBucket", "ContainerNotFound"})) {
    return error("no-bucket", fmt::format("there is no {} {}", noun, name))
        .with_hint(fmt::format("check its name; Treefold creates no {}s", noun));
  }
  if (tells({"ACCESS_DENIED", "INVALID_ACCESS_KEY_ID", "SIGNATURE_DOES_NOT_MATCH", "ExpiredToken", "Authentication",
             "Authorization", "failed to authenticate", "not authorized"})) {
    return error("access-denied", "the credentials are wrong, or do not allow it").with_hint(credentials_hint);
  }
  if (tells({"NETWORK_CONNECTION", "Fail to get a new connection", "Error while sending request",
             "Connection was closed", "Error while reading from network", "Connection closed",
             "Error while polling"})) {
    return error("no-connection", "the server does not answer").with_hint(endpoint_hint);
  }
  return error("object-store", trim(std::string_view(report).substr(0, report.find('\n'))));
}

std::unique_ptr<FileSystem> make_object_store(Bucket bucket) {
  return std::make_unique<ObjectStore>(std::move(bucket));
}

std::string first_setting(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (const char* value = std::getenv(name); value != nullptr && *value != '\0') return value;
  }
  return {};
}

}  // namespace treefold
