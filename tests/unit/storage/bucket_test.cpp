// No request is made: each is a function that fails as it is told to.
#include "storage/cloud/bucket.h"

#include <gtest/gtest.h>

#include <thread>

namespace treefold {
namespace {

class UnreachedBucket final : public Bucket {
 public:
  UnreachedBucket() : Bucket({}) {}

  ObjectInfo describe(const std::string& /*key*/) override { return {}; }
  Page list(const std::string& /*prefix*/, bool /*descends*/, int /*most*/, const std::string& /*page*/) override {
    return {};
  }
  void read(const ObjectInfo& /*object*/, std::uint64_t /*offset*/, std::span<char> /*out*/) override {}
  std::unique_ptr<Upload> start_upload(const std::string& /*key*/) override { return nullptr; }
  void copy(const std::string& /*from*/, const std::string& /*to*/) override {}
  void remove(const std::string& /*key*/) override {}
};

TEST(Bucket, TriesAgainAfterAStallThatOutlastsItsPatience) {
  constexpr std::chrono::seconds kPatience{1};
  const std::string address = "s3://bucket/key";
  int tries = 0;
  UnreachedBucket().insist({"write", address, nullptr, kPatience}, [&] {
    if (++tries > 1) return;
    std::this_thread::sleep_for(kPatience);
    throw RequestFailure(0, "", "");
  });
  EXPECT_EQ(tries, 2);
}

}  // namespace
}  // namespace treefold
