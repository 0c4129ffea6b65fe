// Azure through the SDK of its Blob service, which also serves ADLS Gen2. Arrow's file system takes an endpoint apart,
// needs rights to a container's root, and empties a blob as soon as it is opened for writing.
#include <azure/core/base64.hpp>
#include <azure/core/http/curl_transport.hpp>
#include <azure/identity/default_azure_credential.hpp>
#include <azure/storage/blobs/blob_container_client.hpp>
#include <azure/storage/blobs/block_blob_client.hpp>

#include "base/errors.h"
#include "base/strings.h"
#include "storage/cloud/azure_account.h"
#include "storage/cloud/bucket.h"

namespace treefold {
namespace {

namespace blobs = Azure::Storage::Blobs;
namespace http = Azure::Core::Http;

template <class Call>
auto send_to_azure(const Call& call) {
  try {
    return call();
  } catch (const Azure::Core::RequestFailedException& failure) {
    throw RequestFailure(static_cast<int>(failure.StatusCode), failure.ErrorCode,
                         failure.Message.empty() ? failure.ReasonPhrase : failure.Message);
  } catch (const Azure::Core::Credentials::AuthenticationException&) {
    throw RequestFailure(401, "AuthenticationFailed", "");
  }
}

// Blocks are seen only once their list is committed. Azure removes the others after a week.
class BlobUpload final : public Upload {
 public:
  explicit BlobUpload(blobs::BlockBlobClient blob) : blob_(std::move(blob)) {}

  void send_part(std::size_t number, std::string_view bytes) override {
    if (bytes.empty()) return;  // an empty blob has no blocks
    has_blocks_ = true;
    Azure::Core::IO::MemoryBodyStream body(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
    send_to_azure([&] { blob_.StageBlock(block_id(number), body); });
  }

  void complete(std::size_t parts) override {
    std::vector<std::string> ids(has_blocks_ ? parts : 0);
    for (std::size_t number = 0; number < ids.size(); ++number) ids[number] = block_id(number);
    send_to_azure([&] { blob_.CommitBlockList(ids); });
  }

  void abort() override {}

 private:
  // All blocks of a blob need ids of one length; 64 bytes is what Azure's own SDK uses.
  [[nodiscard]] std::string block_id(std::size_t number) const {
    const std::string id = fmt::format("{}{:048}", id_prefix_, number);
    return Azure::Core::Convert::Base64Encode({id.begin(), id.end()});
  }

  blobs::BlockBlobClient blob_;
  std::string id_prefix_ = random_name();  // keeps apart two runs that write one blob
  std::atomic<bool> has_blocks_ = false;
};

// If the refusal of a PUT arrives together with its "100 Continue", the SDK reads the body from the wrong place, and
// then fails or waits a minute for more. So the body is left unread: the headers hold the code and the reason too.
class RefusalSafeTransport final : public http::HttpTransport {
 public:
  std::unique_ptr<http::RawResponse> Send(http::Request& request, const Azure::Core::Context& context) override {
    std::unique_ptr<http::RawResponse> response = curl_.Send(request, context);
    if (request.GetMethod() == http::HttpMethod::Put && response->GetStatusCode() >= http::HttpStatusCode::BadRequest) {
      response->SetHeader("Content-Type", "text/plain");
      response->SetBodyStream(std::make_unique<Azure::Core::IO::MemoryBodyStream>(nullptr, 0));
    }
    return response;
  }

 private:
  http::CurlTransport curl_;
};

blobs::BlobContainerClient container_client(const AzureAccount& account, const std::string& name) {
  const std::string address = account.endpoint + "/" + Azure::Core::Url::Encode(name);
  blobs::BlobClientOptions options;
  options.Retry.MaxRetries = 0;
  options.Transport.Transport = std::make_shared<RefusalSafeTransport>();
  if (!account.key.empty()) {
    return blobs::BlobContainerClient(
        address, std::make_shared<Azure::Storage::StorageSharedKeyCredential>(account.name, account.key), options);
  }
  if (!account.token.empty()) return blobs::BlobContainerClient(address + "?" + account.token, options);
  return blobs::BlobContainerClient(address, std::make_shared<Azure::Identity::DefaultAzureCredential>(), options);
}

// With a hierarchical namespace, a folder is a blob that says so.
bool is_marked_as_folder(const Azure::Storage::Metadata& metadata) {
  const auto mark = metadata.find("hdi_isfolder");
  return mark != metadata.end() && mark->second == "true";
}

class AzureContainer final : public Bucket {
 public:
  AzureContainer(Traits traits, const AzureAccount& account)
      : Bucket(std::move(traits)), container_(container_client(account, this->traits().name)) {}

  ObjectInfo describe(const std::string& key) override {
    const auto blob = send_to_azure([&] { return container_.GetBlobClient(key).GetProperties().Value; });
    return {key, static_cast<std::uint64_t>(blob.BlobSize), blob.ETag.ToString(), is_marked_as_folder(blob.Metadata)};
  }

  Page list(const std::string& prefix, bool descends, int most, const std::string& page) override {
    blobs::ListBlobsOptions options;
    options.Prefix = prefix;
    options.PageSizeHint = most;
    options.Include = blobs::Models::ListBlobsIncludeFlags::Metadata;
    if (!page.empty()) options.ContinuationToken = page;
    if (descends) return page_of(send_to_azure([&] { return container_.ListBlobs(options); }));
    const auto listed = send_to_azure([&] { return container_.ListBlobsByHierarchy("/", options); });
    Page found = page_of(listed);
    for (const std::string& folder : listed.BlobPrefixes) {
      found.entries.push_back({.key = folder.substr(0, folder.size() - 1), .is_folder = true});
    }
    return found;
  }

  void read(const ObjectInfo& object, std::uint64_t offset, std::span<char> out) override {
    blobs::DownloadBlobOptions options;
    options.Range = {static_cast<std::int64_t>(offset), std::ssize(out)};
    options.AccessConditions.IfMatch = Azure::ETag(object.etag);
    const std::size_t got = send_to_azure([&] {
      return container_.GetBlobClient(object.key)
          .Download(options)
          .Value.BodyStream->ReadToCount(reinterpret_cast<std::uint8_t*>(out.data()), out.size());
    });
    if (got != out.size()) throw RequestFailure(0, "", "");
  }

  std::unique_ptr<Upload> start_upload(const std::string& key) override {
    return std::make_unique<BlobUpload>(container_.GetBlockBlobClient(key));
  }

  void copy(const std::string& from, const std::string& to) override {
    constexpr std::chrono::milliseconds kPause{100};
    send_to_azure([&] {
      container_.GetBlobClient(to).StartCopyFromUri(container_.GetBlobClient(from).GetUrl()).PollUntilDone(kPause);
    });
  }

  void remove(const std::string& key) override {
    send_to_azure([&] { container_.GetBlobClient(key).DeleteIfExists(); });
  }

 private:
  template <class Listed>
  static Page page_of(const Listed& listed) {
    Page found{.next = listed.NextPageToken.ValueOr("")};
    for (const blobs::Models::BlobItem& blob : listed.Blobs) {
      const bool ends_in_slash = blob.Name.ends_with('/');
      found.entries.push_back({.key = blob.Name.substr(0, blob.Name.size() - (ends_in_slash ? 1 : 0)),
                               .size = static_cast<std::uint64_t>(blob.BlobSize),
                               .is_folder = ends_in_slash || is_marked_as_folder(blob.Details.Metadata)});
    }
    return found;
  }

  blobs::BlobContainerClient container_;
};

}  // namespace

std::unique_ptr<Bucket> open_azure(const std::string& root, const std::string& authority) {
  const std::size_t at = authority.find('@');
  return std::make_unique<AzureContainer>(
      Bucket::Traits{
          .root = root,
          .name = authority.substr(0, at),
          .noun = "container",
          .credentials_hint = "check AZURE_STORAGE_CONNECTION_STRING, AZURE_STORAGE_KEY or AZURE_STORAGE_SAS_TOKEN",
          .endpoint_hint = "check the network, and the account's name or BlobEndpoint",
          .part_bytes = std::size_t{8} << 20U},
      azure_account(at == std::string::npos ? "" : authority.substr(at + 1),
                    [](const char* name) { return first_setting({name}); }));
}

}  // namespace treefold
