// The parts of the Parquet reader that need no file.
#include <arrow/util/compression.h>
#include <gtest/gtest.h>

#include <atomic>
#include <random>

#include "base/vec.h"
#include "formats/arrow/status.h"
#include "formats/parquet/prefetching_input.h"
#include "formats/parquet/snappy.h"

namespace treefold::test {
namespace {

// Literals of any length, and copies from near and far that may overlap themselves.
std::string repetitive_bytes(std::mt19937& random) {
  std::string bytes;
  for (std::size_t parts = random() % 60; parts > 0; --parts) {
    for (std::size_t n = 1 + (random() % (1U << (random() % 10))); n > 0; --n) bytes += static_cast<char>(random());
    const std::size_t distance = 1 + (random() % std::min<std::size_t>(bytes.size(), 1U << (random() % 13)));
    for (std::size_t n = random() % (1U << (random() % 8)); n > 0; --n) bytes += bytes[bytes.size() - distance];
  }
  return bytes;
}

TEST(Snappy, AgreesWithTheLibraryOnWholeAndDamagedInput) {
  const auto library = unwrap(arrow::util::Codec::Create(arrow::Compression::SNAPPY));
  const auto raw = [](auto& bytes) { return reinterpret_cast<std::uint8_t*>(bytes.data()); };
  std::mt19937 random(1);
  for (int round = 0; round < 3000; ++round) {
    std::string bytes = repetitive_bytes(random);
    const std::int64_t size = std::ssize(bytes);
    std::vector<char> packed(library->MaxCompressedLen(size, nullptr));
    packed.resize(unwrap(library->Compress(size, raw(bytes), std::ssize(packed), raw(packed))));
    if (round % 3 == 1) packed[random() % packed.size()] = static_cast<char>(random());
    if (round % 9 == 2) packed.resize(random() % packed.size());
    packed.shrink_to_fit();

    const bool is_valid = library->Decompress(std::ssize(packed), raw(packed), size, raw(bytes)).ValueOr(-1) == size;
    Bytes ours(bytes.size());
    ASSERT_EQ(unpack_snappy({packed.data(), packed.size()}, ours), is_valid) << round;
    ASSERT_TRUE(!is_valid || view(ours) == bytes) << round;
  }
}

class CountedInput final : public RandomInput {
 public:
  [[nodiscard]] std::uint64_t size() const override { return 30'000'000; }
  [[nodiscard]] std::size_t read_at(std::uint64_t offset, std::span<char> out) const override {
    ++reads;
    if (offset > 29'000'000) throw std::runtime_error("refused");
    for (char& byte : out) byte = static_cast<char>(offset++ % 101);
    return out.size();
  }

  mutable std::atomic<int> reads = 0;
};

TEST(Prefetching, NearRangesShareARequestAndTheRestIsReadAsUsual) {
  const auto counted = std::make_shared<CountedInput>();
  const PrefetchingInput input(counted);
  const auto reads_after = [&](std::uint64_t offset) {
    std::string bytes(200, '\0');
    EXPECT_EQ(input.read_at(offset, bytes), bytes.size());
    EXPECT_EQ(bytes.front(), offset % 101);
    EXPECT_EQ(bytes.back(), (offset + 199) % 101);
    return counted->reads.load();
  };
  auto hold = input.prefetch({{5000, 6000}, {4, 1000}, {9'000'000, 9'900'000}}, 7000);
  reads_after(900);
  EXPECT_EQ(reads_after(9'000'000), 2);
  EXPECT_EQ(reads_after(5800), 2);
  EXPECT_EQ(reads_after(9'000'900), 3);  // across the end of the budget
  hold = input.prefetch({{29'500'000, 29'500'500}}, 7000);
  EXPECT_THROW(reads_after(29'500'000), std::runtime_error);
  EXPECT_EQ(reads_after(900), 5);
}

}  // namespace
}  // namespace treefold::test
