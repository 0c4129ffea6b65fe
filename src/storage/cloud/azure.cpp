// Arrow's Azure output empties a blob as soon as it is opened. So blobs are written with the client that Arrow
// configures: as blocks that nobody sees until their list is committed.
#include <arrow/filesystem/azurefs.h>

#include <azure/core/base64.hpp>
#include <azure/storage/blobs/blob_service_client.hpp>
#include <azure/storage/blobs/block_blob_client.hpp>
#include <deque>
#include <future>
#include <random>

#include "base/errors.h"
#include "base/strings.h"
#include "storage/cloud/object_store.h"

namespace treefold {
namespace {

namespace blobs = Azure::Storage::Blobs;

class BlobUpload final : public PendingFile {
 public:
  BlobUpload(const Bucket& bucket, std::string address, blobs::BlockBlobClient blob)
      : bucket_(bucket), address_(std::move(address)), blob_(std::move(blob)) {
    std::random_device random;
    id_prefix_ = fmt::format("{:08x}{:08x}", random(), random());
  }

  void write(std::string_view bytes) override {
    block_ += bytes;
    if (block_.size() >= kBlockBytes) send_block();
  }

  void close() override {
    if (!block_.empty()) send_block();
    wait_until(0);
  }

  [[nodiscard]] bool is_remote() const override { return true; }
  void publish() override {
    request([&] { blob_.CommitBlockList(ids_); });
  }

 private:
  static constexpr std::size_t kBlockBytes = 8 << 20;
  static constexpr std::size_t kBlocksInFlight = 4;

  void request(const std::function<void()>& send) const {
    try {
      send();
    } catch (const Azure::Core::RequestFailedException& failure) {
      throw bucket_.failure("write", address_, fmt::format("{} {}", failure.ErrorCode, failure.what()));
    } catch (const Azure::Core::Credentials::AuthenticationException&) {
      throw bucket_.failure("write", address_, "AuthenticationFailed");
    }
  }

  void wait_until(std::size_t in_flight) {
    for (; sending_.size() > in_flight; sending_.pop_front()) sending_.front().get();
  }

  void send_block() {
    wait_until(kBlocksInFlight - 1);
    // All blocks of a blob need ids of one length; 64 bytes is what Azure's own SDK uses.
    const std::string id = fmt::format("{}{:048}", id_prefix_, ids_.size());
    ids_.push_back(Azure::Core::Convert::Base64Encode({id.begin(), id.end()}));
    sending_.push_back(std::async(std::launch::async, [this, id = ids_.back(), block = std::exchange(block_, {})] {
      Azure::Core::IO::MemoryBodyStream body(reinterpret_cast<const std::uint8_t*>(block.data()), block.size());
      request([&] { blob_.StageBlock(id, body); });
    }));
  }

  const Bucket& bucket_;
  std::string address_;
  blobs::BlockBlobClient blob_;
  std::string id_prefix_;  // keeps apart two runs that write one blob
  std::vector<std::string> ids_;
  std::string block_;
  std::deque<std::future<void>> sending_;  // last, since it waits for what uses the rest
};

struct Account {
  std::string name;
  std::string key;
  std::string token;
  std::string endpoint;  // https://NAME.blob.SUFFIX, or http://HOST:PORT/NAME
};

Account account_in_environment() {
  const std::string connection = first_setting({"AZURE_STORAGE_CONNECTION_STRING"});
  if (connection.empty()) {
    return {.name = first_setting({"AZURE_STORAGE_ACCOUNT", "AZURE_STORAGE_ACCOUNT_NAME"}),
            .key = first_setting({"AZURE_STORAGE_KEY", "AZURE_STORAGE_ACCOUNT_KEY"}),
            .token = first_setting({"AZURE_STORAGE_SAS_TOKEN"})};
  }
  std::map<std::string, std::string> parts{{"DEFAULTENDPOINTSPROTOCOL", "https"}};
  for (const std::string& part : split(connection, ';')) {
    const std::size_t sign = part.find('=');
    if (sign != std::string::npos) parts[ascii_upper(trim(part.substr(0, sign)))] = part.substr(sign + 1);
  }
  Account account{parts["ACCOUNTNAME"], parts["ACCOUNTKEY"], parts["SHAREDACCESSSIGNATURE"], parts["BLOBENDPOINT"]};
  if (account.key.empty() && account.token.empty()) {
    throw resource_error("access-denied", "AZURE_STORAGE_CONNECTION_STRING has no AccountKey or SharedAccessSignature");
  }
  if (account.endpoint.empty() && parts.contains("ENDPOINTSUFFIX")) {
    account.endpoint =
        fmt::format("{}://{}.blob.{}", parts["DEFAULTENDPOINTSPROTOCOL"], account.name, parts["ENDPOINTSUFFIX"]);
  }
  return account;
}

// Also takes the account's name from it.
void set_endpoint(arrow::fs::AzureOptions& options, const std::string& endpoint) {
  const std::vector<std::string> parts = split(endpoint, '/');
  const bool names_account = parts.size() > 3 && !parts[3].empty();
  const std::size_t service = parts.size() > 2 ? parts[2].find('.') : std::string::npos;
  const std::size_t suffix = service == std::string::npos ? service : parts[2].find('.', service + 1);
  if (!names_account && suffix == std::string::npos) {
    throw mapping_error("bad-address", {}, fmt::format("{} is not the address of a storage account", endpoint));
  }
  options.blob_storage_scheme = options.dfs_storage_scheme = parts[0].substr(0, parts[0].find(':'));
  options.account_name = names_account ? parts[3] : parts[2].substr(0, service);
  options.blob_storage_authority = names_account ? parts[2] : ".blob" + parts[2].substr(suffix);
  options.dfs_storage_authority = names_account ? parts[2] : ".dfs" + parts[2].substr(suffix);
}

arrow::Result<arrow::fs::AzureOptions> options_for(const std::string& host) {
  const Account account = account_in_environment();
  arrow::fs::AzureOptions options;
  options.account_name = account.name;
  if (!account.endpoint.empty()) set_endpoint(options, account.endpoint);
  const std::string named = host.substr(0, host.find('.'));
  if (!host.empty() && !options.account_name.empty() && named != options.account_name &&
      !(account.key.empty() && account.token.empty())) {
    throw resource_error("access-denied", fmt::format("the address names the account {}, and the environment has the "
                                                      "credentials of {}",
                                                      named, options.account_name));
  }
  if (!host.empty() && account.endpoint.empty()) set_endpoint(options, "https://" + host);
  if (options.account_name.empty()) {
    throw mapping_error("bad-address", {}, "the Azure storage account is not known")
        .with_hint("write abfss://CONTAINER@ACCOUNT.dfs.core.windows.net/PATH, or set AZURE_STORAGE_ACCOUNT");
  }
  if (!account.key.empty()) {
    ARROW_RETURN_NOT_OK(options.ConfigureAccountKeyCredential(account.key));
  } else if (!account.token.empty()) {
    ARROW_RETURN_NOT_OK(
        options.ConfigureSASCredential(account.token.starts_with('?') ? account.token : "?" + account.token));
  }
  return options;
}

}  // namespace

Bucket open_azure(const std::string& root, const std::string& authority) {
  const std::size_t at = authority.find('@');
  Bucket bucket{
      .root = root,
      .name = authority.substr(0, at),
      .noun = "container",
      .credentials_hint = "check AZURE_STORAGE_CONNECTION_STRING, AZURE_STORAGE_KEY or AZURE_STORAGE_SAS_TOKEN",
      .endpoint_hint = "check the network, and the account's name or BlobEndpoint"};
  const auto take = [&](auto result) {
    if (!result.ok()) throw bucket.failure("open", root, result.status().message());
    return std::move(result).ValueUnsafe();
  };
  const arrow::fs::AzureOptions options = take(options_for(at == std::string::npos ? "" : authority.substr(at + 1)));
  bucket.files = take(arrow::fs::AzureFileSystem::Make(options));
  bucket.upload = [container = take(options.MakeBlobServiceClient())->GetBlobContainerClient(bucket.name)](
                      const Bucket& of, const std::string& address) {
    return std::make_unique<BlobUpload>(of, address, container.GetBlockBlobClient(address.substr(of.root.size() + 1)));
  };
  return bucket;
}

}  // namespace treefold
