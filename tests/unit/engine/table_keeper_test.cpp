#include <gtest/gtest.h>

#include "engine/spill/table_writer.h"

namespace treefold {
namespace {

TEST(TableKeeper, SpillsExactlyWhenTheBatchesPassTheBudget) {
  constexpr std::size_t kRows = 10;
  constexpr std::size_t kBatchesThatFit = 4;
  const TypePtr type = struct_type({{"id", plain_type(Kind::integer)}});
  const Batch batch{struct_column(type, kRows, {flat_column(plain_type(Kind::integer), Vec<std::int64_t>(kRows, 7))}),
                    ordinal_column(Vec<Ordinal>(kRows, 0))};
  Context context;
  context.spill = spill_in(testing::TempDir());
  Workspace workspace(context, kBatchesThatFit * estimate_bytes(batch), 1);
  for (std::size_t batches = 1; batches <= 2 * kBatchesThatFit; ++batches) {
    TableKeeper keeper(type, workspace);
    for (std::size_t i = 0; i < batches; ++i) keeper.take(batch);
    const Table table = keeper.finish();
    EXPECT_EQ(table.rows(), batches * kRows);
    EXPECT_EQ(table.parts().front().extent != nullptr, batches > kBatchesThatFit) << batches;
  }
}

}  // namespace
}  // namespace treefold
