// An object is a multipart upload, which is completed when it is published.
#include <arrow/filesystem/s3fs.h>

#include <cstdlib>
#include <mutex>

#include "base/errors.h"
#include "storage/cloud/object_store.h"
#include "storage/spill.h"

namespace treefold {
namespace {

// Arrow sends an upload's last part only when it completes the upload. Until then the last parts wait on disk, since a
// run may write thousands of objects.
Spill& last_parts() {
  static const std::shared_ptr<Spill> spill = spill_in({});
  return *spill;
}

// Arrow's destructor would complete the upload, with a part of the data, if the server came back.
void abandon(std::shared_ptr<arrow::io::OutputStream> stream) {
  static auto& abandoned = *new std::vector<std::shared_ptr<arrow::io::OutputStream>>;
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  abandoned.push_back(std::move(stream));
}

class S3Upload final : public PendingFile {
 public:
  S3Upload(const Bucket& bucket, std::string address) : bucket_(bucket), address_(std::move(address)) {
    auto stream = bucket.files->OpenOutputStream(bucket.path_of(address_));
    check(stream.status());
    stream_ = *std::move(stream);
  }

  ~S3Upload() override {
    if (stream_->closed()) return;
    std::ignore = stream_->Flush();
    if (!stream_->Abort().ok()) abandon(std::move(stream_));
  }

  void write(std::string_view bytes) override {
    while (part_.size() + bytes.size() >= kPartBytes) {
      const std::size_t room = kPartBytes - part_.size();
      part_ += bytes.substr(0, room);
      bytes.remove_prefix(room);
      if (++parts_ % kPartsInFlight == 0) check(stream_->Flush());
      check(stream_->Write(part_));
      part_.clear();
    }
    part_ += bytes;
  }

  void close() override {
    check(stream_->Flush());
    last_size_ = part_.size();
    if (last_size_ != 0) last_part_ = last_parts().write(part_);
    std::string().swap(part_);
  }

  [[nodiscard]] bool is_remote() const override { return true; }

  void publish() override {
    std::string bytes(last_size_, '\0');
    if (last_part_) last_part_->read(0, bytes);
    check(stream_->Write(bytes));
    check(stream_->Close());
  }

 private:
  static constexpr std::size_t kPartBytes = 10 << 20;  // as Arrow's, so that it holds nothing back
  static constexpr std::size_t kPartsInFlight = 4;

  void check(const arrow::Status& status) const {
    if (!status.ok()) throw bucket_.failure("write", address_, status.message());
  }

  const Bucket& bucket_;
  std::string address_;
  std::shared_ptr<arrow::io::OutputStream> stream_;
  std::string part_;
  std::size_t parts_ = 0;
  std::shared_ptr<const SpilledBytes> last_part_;
  std::size_t last_size_ = 0;
};

arrow::Result<std::shared_ptr<arrow::fs::S3FileSystem>> connect(const std::string& bucket) {
  constexpr int kRetries = 6;  // about 1.5 s in all
  constexpr double kConnectSeconds = 10;
  constexpr double kSilentSeconds = 60;
  ARROW_RETURN_NOT_OK(arrow::fs::EnsureS3Initialized());
  // With keys at hand, the SDK's chain of providers, which ends at the machine's metadata service, is not made.
  const std::string key = first_setting({"AWS_ACCESS_KEY_ID"});
  arrow::fs::S3Options options =
      key.empty() ? arrow::fs::S3Options::Defaults()
                  : arrow::fs::S3Options::FromAccessKey(key, first_setting({"AWS_SECRET_ACCESS_KEY"}),
                                                        first_setting({"AWS_SESSION_TOKEN"}));
  options.endpoint_override = first_setting({"AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"});
  if (const std::size_t end = options.endpoint_override.find("://"); end != std::string::npos) {
    options.scheme = options.endpoint_override.substr(0, end);
    options.endpoint_override.erase(0, end + 3);
  }
  options.region = first_setting({"AWS_REGION", "AWS_DEFAULT_REGION"});
  if (options.region.empty() && options.endpoint_override.empty()) {
    ARROW_ASSIGN_OR_RAISE(options.region, arrow::fs::ResolveS3BucketRegion(bucket));
  }
  if (options.region.empty()) options.region = "us-east-1";
  options.tls_ca_file_path = first_setting({"AWS_CA_BUNDLE"});
  options.connect_timeout = kConnectSeconds;
  options.request_timeout = kSilentSeconds;
  options.retry_strategy = arrow::fs::S3RetryStrategy::GetAwsDefaultRetryStrategy(kRetries);
  return arrow::fs::S3FileSystem::Make(options);
}

}  // namespace

Bucket open_s3(const std::string& root, const std::string& name) {
  Bucket bucket{
      .root = root,
      .name = name,
      .noun = "bucket",
      .credentials_hint = "check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE",
      .endpoint_hint = "check the network, AWS_REGION and AWS_ENDPOINT_URL",
      .upload = [](const Bucket& of, const std::string& address) { return std::make_unique<S3Upload>(of, address); }};
  auto files = connect(name);
  // After the first client, so that this runs before the statics that it made are destroyed.
  [[maybe_unused]] static const int registered = std::atexit([] { std::ignore = arrow::fs::EnsureS3Finalized(); });
  if (!files.ok()) throw bucket.failure("open", root, files.status().message());
  bucket.files = *std::move(files);
  return bucket;
}

}  // namespace treefold
