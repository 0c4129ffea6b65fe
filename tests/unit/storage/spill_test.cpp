#include "storage/spill.h"

#include <gtest/gtest.h>

#include <random>

#include "storage/free_space.h"
#include "unit/storage/scratch.h"

namespace treefold {
namespace {

using Stretches = std::vector<FreeSpace::Stretch>;

TEST(FreeSpace, FillsGapsBeforeItGrows) {
  FreeSpace space;
  ASSERT_EQ(space.take(100), (Stretches{{0, 100}}));
  space.give_back({10, 10});
  space.give_back({50, 20});
  EXPECT_EQ(space.take(15), (Stretches{{10, 10}, {50, 5}}));
  EXPECT_EQ(space.take(20), (Stretches{{55, 15}, {100, 5}}));
}

TEST(FreeSpace, JoinsGapsThatTouch) {
  FreeSpace space;
  space.take(40);
  for (const std::size_t start : {0, 20, 10}) space.give_back({start, 10});
  EXPECT_FALSE(space.is_all_free());
  EXPECT_EQ(space.take(30), (Stretches{{0, 30}}));
  space.give_back({0, 30});
  space.give_back({30, 10});
  EXPECT_TRUE(space.is_all_free());
}

TEST(Spill, KeepsBytesWhileTheirNeighboursComeAndGo) {
  const Scratch scratch;
  const std::shared_ptr<Spill> spill = spill_in(scratch.path(""));
  std::mt19937 random(1);
  std::vector<std::pair<std::string, std::shared_ptr<const SpilledBytes>>> kept(8);
  for (int turn = 1; turn <= 300; ++turn) {
    auto& replaced = kept[random() % kept.size()];
    replaced = {std::string(random() % 30'000, '\0'), nullptr};
    std::ranges::generate(replaced.first, [&] { return static_cast<char>(random()); });
    replaced.second = spill->write(replaced.first);
    for (const auto& [bytes, extent] : kept) {
      if (!extent) continue;
      const std::size_t offset = random() % (bytes.size() + 1);
      std::string back(random() % (bytes.size() - offset + 1), '\0');
      extent->read(offset, back);
      ASSERT_TRUE(back == bytes.substr(offset, back.size())) << "in turn " << turn;
    }
    if (turn % 100 == 0) kept.assign(kept.size(), {});
  }
}

}  // namespace
}  // namespace treefold
