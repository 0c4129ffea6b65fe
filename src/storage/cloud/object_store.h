// What S3 and Azure share: one bucket as a file system, listed and read through Arrow.
#pragma once

#include "storage/file_system.h"
#include "treefold/diagnostic.h"

namespace arrow::fs {
class FileSystem;
}

namespace treefold {

struct Bucket {
  std::string root;  // of addresses: s3://name
  std::string name;
  std::string noun;  // "bucket" or "container"
  std::string credentials_hint;
  std::string endpoint_hint;
  std::shared_ptr<arrow::fs::FileSystem> files;
  // Starts an object that nobody sees until it is published.
  std::function<std::unique_ptr<PendingFile>(const Bucket& bucket, const std::string& address)> upload;

  // What Arrow calls it: the bucket's name, and then the key.
  [[nodiscard]] std::string path_of(const std::string& address) const;
  // "cannot <action> <address>", with what an SDK's `report` comes to.
  [[nodiscard]] Error failure(std::string_view action, const std::string& address, const std::string& report) const;
};

Bucket open_s3(const std::string& root, const std::string& name);
// `authority` is CONTAINER or CONTAINER@HOST.
Bucket open_azure(const std::string& root, const std::string& authority);

std::unique_ptr<FileSystem> make_object_store(Bucket bucket);
// `bucket` must outlive it.
std::unique_ptr<RandomInput> open_object(const Bucket& bucket, const std::string& address);

// The first of these environment variables that is not empty.
std::string first_setting(std::initializer_list<const char*> names);

}  // namespace treefold
