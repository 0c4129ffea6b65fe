// The few requests that Treefold makes of a bucket on S3 or a container on Azure.
#pragma once

#include <chrono>
#include <optional>

#include "storage/file_system.h"
#include "treefold/diagnostic.h"

namespace treefold {

// What a request came to, if it failed.
struct RequestFailure : std::exception {
  RequestFailure(int http_status, std::string error_code, std::string error_message, bool may_pass = false)
      : status(http_status), code(std::move(error_code)), message(std::move(error_message)), is_passing(may_pass) {}

  int status;  // 0 if no answer came
  std::string code;
  std::string message;
  bool is_passing;  // the SDK expects another try to work, whatever the status
};

struct ObjectInfo {
  std::string key;  // that of a folder has no slash at its end
  std::uint64_t size = 0;
  std::string etag;
  bool is_folder = false;
};

// An object that nobody sees until it is completed. Parts count from 0, and may be sent by several threads at once.
class Upload : public Interface {
 public:
  virtual void send_part(std::size_t number, std::string_view bytes) = 0;
  virtual void complete(std::size_t parts) = 0;
  virtual void abort() = 0;
};

// For any threads at once. A request is tried once, and throws RequestFailure.
class Bucket : public Interface {
 public:
  struct Traits {
    std::string root;  // of addresses: s3://name
    std::string name;
    std::string noun;  // "bucket" or "container"
    std::string credentials_hint;
    std::string endpoint_hint;
    std::size_t part_bytes = 0;
  };
  struct Page {
    std::vector<ObjectInfo> entries;
    std::string next;  // empty after the last
  };
  // What a request is for, and how long after its first failure it is tried again.
  struct Errand {
    std::string_view action;
    const std::string& address;
    const std::atomic<bool>* cancel = nullptr;
    std::chrono::seconds patience{60};
  };

  explicit Bucket(Traits traits) : traits_(std::move(traits)) {}

  // Fails with the status 404 if there is no such object.
  virtual ObjectInfo describe(const std::string& key) = 0;
  // The keys that start with `prefix`. Unless it `descends`, those with a further slash come as their folder.
  virtual Page list(const std::string& prefix, bool descends, int most, const std::string& page) = 0;
  // Fills `out`. Fails with the status 412 if the object's ETag is another by now.
  virtual void read(const ObjectInfo& object, std::uint64_t offset, std::span<char> out) = 0;
  virtual std::unique_ptr<Upload> start_upload(const std::string& key) = 0;
  // Within the store, without a download.
  virtual void copy(const std::string& from, const std::string& to) = 0;
  virtual void remove(const std::string& key) = 0;

  [[nodiscard]] const Traits& traits() const { return traits_; }
  std::optional<ObjectInfo> find(const std::string& key);
  [[nodiscard]] std::string key_of(const std::string& address) const;
  // Runs `request` until it succeeds, with longer and longer pauses. Throws `Error` when there is no hope.
  void insist(const Errand& errand, const std::function<void()>& request) const;

 private:
  [[nodiscard]] Error explain(const Errand& errand, const RequestFailure& failure) const;

  Traits traits_;
};

std::unique_ptr<Bucket> open_s3(const std::string& root, const std::string& name);
// `authority` is CONTAINER or CONTAINER@HOST.
std::unique_ptr<Bucket> open_azure(const std::string& root, const std::string& authority);

// The first of these environment variables that is not empty.
std::string first_setting(std::initializer_list<const char*> names);

}  // namespace treefold
