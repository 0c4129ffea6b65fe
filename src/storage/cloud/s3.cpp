// S3 through its own SDK. Arrow's file system can neither read one version of an object, nor abort an upload whose last
// part has failed.
#include <aws/core/Aws.h>
#include <aws/core/auth/AWSCredentialsProviderChain.h>
#include <aws/core/client/DefaultRetryStrategy.h>
#include <aws/core/utils/stream/PreallocatedStreamBuf.h>
#include <aws/s3/S3Client.h>
#include <aws/s3/model/AbortMultipartUploadRequest.h>
#include <aws/s3/model/CompleteMultipartUploadRequest.h>
#include <aws/s3/model/CreateMultipartUploadRequest.h>
#include <aws/s3/model/GetObjectRequest.h>
#include <aws/s3/model/HeadObjectRequest.h>
#include <aws/s3/model/ListObjectsV2Request.h>
#include <aws/s3/model/UploadPartRequest.h>

#include <aws/s3/model/CopyObjectRequest.h>
#include <aws/s3/model/DeleteObjectRequest.h>
#include <cstdlib>
#include <mutex>

#include "base/errors.h"
#include "base/strings.h"
#include "storage/cloud/bucket.h"

namespace treefold {
namespace {

namespace s3 = Aws::S3::Model;
using Aws::S3::S3Client;

std::shared_ptr<const S3Client> make_s3_client(const std::string& region) {
  constexpr int kConnectMilliseconds = 10'000;
  constexpr int kSilentMilliseconds = 60'000;
  static const Aws::SDKOptions& sdk = *[] {
    auto* options = new Aws::SDKOptions;  // it is needed until the process ends
    Aws::InitAPI(*options);
    return options;
  }();
  // The bucket tells its region, so the machine's metadata service is not asked for one.
  Aws::S3::S3ClientConfiguration settings(Aws::Client::ClientConfigurationInitValues{.shouldDisableIMDS = true});
  if (!region.empty()) settings.region = region;
  settings.endpointOverride = first_setting({"AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"});
  settings.useVirtualAddressing = settings.endpointOverride.empty();
  settings.caFile = first_setting({"AWS_CA_BUNDLE"});
  settings.connectTimeoutMs = kConnectMilliseconds;
  settings.requestTimeoutMs = kSilentMilliseconds;
  settings.retryStrategy = std::make_shared<Aws::Client::DefaultRetryStrategy>(0);
  // Many servers that speak S3 refuse the checksums that the SDK would add.
  settings.checksumConfig = {Aws::Client::RequestChecksumCalculation::WHEN_REQUIRED,
                             Aws::Client::ResponseChecksumValidation::WHEN_REQUIRED};
  // With keys at hand, the SDK's chain of providers, which ends at the metadata service, is not made.
  std::shared_ptr<Aws::Auth::AWSCredentialsProvider> credentials;
  if (const std::string key = first_setting({"AWS_ACCESS_KEY_ID"}); key.empty()) {
    credentials = std::make_shared<Aws::Auth::DefaultAWSCredentialsProviderChain>();
  } else {
    credentials = std::make_shared<Aws::Auth::SimpleAWSCredentialsProvider>(
        key, first_setting({"AWS_SECRET_ACCESS_KEY"}), first_setting({"AWS_SESSION_TOKEN"}));
  }
  auto client = std::make_shared<const S3Client>(credentials, nullptr, settings);
  // After the first client, so that this runs before the statics that it made are destroyed.
  [[maybe_unused]] static const int registered = std::atexit([] { Aws::ShutdownAPI(sdk); });
  return client;
}

class S3Bucket final : public Bucket {
 public:
  explicit S3Bucket(Traits traits)
      : Bucket(std::move(traits)),
        region_(first_setting({"AWS_REGION", "AWS_DEFAULT_REGION"})),
        client_(make_s3_client(region_)) {}

  // `call` makes the request of a client, and gives its outcome.
  template <class Call>
  auto send(const Call& call) {
    std::unique_lock lock(mutex_);
    const std::shared_ptr<const S3Client> client = client_;
    lock.unlock();
    auto outcome = call(*client);
    if (!outcome.IsSuccess()) fail(outcome.GetError(), *client);
    return outcome.GetResultWithOwnership();
  }

  ObjectInfo describe(const std::string& key) override {
    const auto head = send([&](const S3Client& client) {
      return client.HeadObject(s3::HeadObjectRequest().WithBucket(traits().name).WithKey(key));
    });
    return {key, static_cast<std::uint64_t>(head.GetContentLength()), head.GetETag()};
  }

  Page list(const std::string& prefix, bool descends, int most, const std::string& page) override {
    auto request = s3::ListObjectsV2Request().WithBucket(traits().name).WithPrefix(prefix).WithMaxKeys(most);
    if (!descends) request.SetDelimiter("/");
    if (!page.empty()) request.SetContinuationToken(page);
    const auto listed = send([&](const S3Client& client) { return client.ListObjectsV2(request); });
    Page found{.next = listed.GetNextContinuationToken()};
    const auto add = [&](std::string key, std::uint64_t size) {
      const bool is_folder = key.ends_with('/');
      if (is_folder) key.pop_back();
      found.entries.push_back({.key = std::move(key), .size = size, .is_folder = is_folder});
    };
    for (const s3::Object& object : listed.GetContents()) add(object.GetKey(), object.GetSize());
    for (const s3::CommonPrefix& folder : listed.GetCommonPrefixes()) add(folder.GetPrefix(), 0);
    return found;
  }

  void read(const ObjectInfo& object, std::uint64_t offset, std::span<char> out) override {
    auto request = s3::GetObjectRequest()
                       .WithBucket(traits().name)
                       .WithKey(object.key)
                       .WithRange(fmt::format("bytes={}-{}", offset, offset + out.size() - 1));
    if (!object.etag.empty()) request.SetIfMatch(object.etag);
    const auto got = send([&](const S3Client& client) { return client.GetObject(request); });
    // Not every server heeds If-Match.
    if (got.GetETag() != object.etag) throw RequestFailure(412, "PreconditionFailed", "");
    if (got.GetContentLength() != std::ssize(out) || !got.GetBody().read(out.data(), std::ssize(out))) {
      throw RequestFailure(206, "IncompleteBody", "its answer is not the range that was asked for", true);
    }
  }

  std::unique_ptr<Upload> start_upload(const std::string& key) override;

  void copy(const std::string& from, const std::string& to) override {
    const auto request =
        s3::CopyObjectRequest().WithBucket(traits().name).WithKey(to).WithCopySource(traits().name + "/" + from);
    send([&](const S3Client& client) { return client.CopyObject(request); });
  }

  void remove(const std::string& key) override {
    send([&](const S3Client& client) {
      return client.DeleteObject(s3::DeleteObjectRequest().WithBucket(traits().name).WithKey(key));
    });
  }

 private:
  // A bucket in another region names it, and the request is then tried again.
  [[noreturn]] void fail(const Aws::S3::S3Error& error, const S3Client& used) {
    const auto header = error.GetResponseHeaders().find("x-amz-bucket-region");
    const std::string region = header == error.GetResponseHeaders().end() ? "" : header->second;
    const int status =
        error.GetErrorType() == Aws::S3::S3Errors::NETWORK_CONNECTION ? 0 : static_cast<int>(error.GetResponseCode());
    const std::scoped_lock lock(mutex_);
    if ((status == 301 || status == 400) && !region.empty() && region != region_ &&
        std::ranges::all_of(region, [](char c) { return is_word_byte(c) || c == '-'; })) {
      region_ = region;
      client_ = make_s3_client(region);
    }
    throw RequestFailure(std::max(status, 0), error.GetExceptionName(), error.GetMessage(),
                         client_.get() != &used || error.ShouldRetry());
  }

  std::mutex mutex_;
  std::string region_;
  std::shared_ptr<const S3Client> client_;
};

class S3Upload final : public Upload {
 public:
  S3Upload(S3Bucket& bucket, std::string key) : bucket_(bucket), key_(std::move(key)) {
    auto request = s3::CreateMultipartUploadRequest()
                       .WithBucket(bucket.traits().name)
                       .WithKey(key_)
                       .WithContentType("application/octet-stream");
    id_ = bucket.send([&](const S3Client& client) { return client.CreateMultipartUpload(request); }).GetUploadId();
  }

  void send_part(std::size_t number, std::string_view bytes) override {
    Aws::Utils::Stream::PreallocatedStreamBuf buffer(reinterpret_cast<unsigned char*>(const_cast<char*>(bytes.data())),
                                                     bytes.size());
    auto request = addressed<s3::UploadPartRequest>();
    request.SetPartNumber(static_cast<int>(number + 1));
    request.SetContentLength(std::ssize(bytes));
    request.SetBody(std::make_shared<Aws::IOStream>(&buffer));
    std::string etag = bucket_.send([&](const S3Client& client) { return client.UploadPart(request); }).GetETag();
    const std::scoped_lock lock(mutex_);
    etags_[number] = std::move(etag);
  }

  void complete(std::size_t parts) override {
    s3::CompletedMultipartUpload whole;
    for (std::size_t number = 0; number < parts; ++number) {
      whole.AddParts(s3::CompletedPart().WithPartNumber(static_cast<int>(number + 1)).WithETag(etags_.at(number)));
    }
    auto request = addressed<s3::CompleteMultipartUploadRequest>();
    request.SetMultipartUpload(std::move(whole));
    bucket_.send([&](const S3Client& client) { return client.CompleteMultipartUpload(request); });
  }

  void abort() override {
    bucket_.send([&](const S3Client& client) {
      return client.AbortMultipartUpload(addressed<s3::AbortMultipartUploadRequest>());
    });
  }

 private:
  template <class Request>
  [[nodiscard]] Request addressed() const {
    return Request().WithBucket(bucket_.traits().name).WithKey(key_).WithUploadId(id_);
  }

  S3Bucket& bucket_;
  std::string key_;
  std::string id_;
  std::mutex mutex_;
  std::map<std::size_t, std::string> etags_;
};

std::unique_ptr<Upload> S3Bucket::start_upload(const std::string& key) {
  return std::make_unique<S3Upload>(*this, key);
}

}  // namespace

std::unique_ptr<Bucket> open_s3(const std::string& root, const std::string& name) {
  return std::make_unique<S3Bucket>(
      Bucket::Traits{.root = root,
                     .name = name,
                     .noun = "bucket",
                     .credentials_hint = "check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE",
                     .endpoint_hint = "check the network, AWS_REGION and AWS_ENDPOINT_URL",
                     .part_bytes = std::size_t{10} << 20U});
}

}  // namespace treefold
