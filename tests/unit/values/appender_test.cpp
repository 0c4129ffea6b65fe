#include "values/appender.h"

#include "base/parallel.h"
#include "unit/values/columns.h"
#include "values/gather.h"

namespace treefold::test {
namespace {

TEST(ColumnAppender, KeepsTheOrderOfThePartsWhicheverThreadCopiesThem) {
  const Column rows = column_from("struct<id: integer, name: string, tags: array<string>>",
                                  R"([{"id": 1, "name": "a", "tags": ["x", null]}, {"id": 2, "name": "", "tags": []},
                                      null, {"name": null}, {"id": 5, "name": "eeee", "tags": ["y"]}])");
  std::vector<Column> parts;
  for (std::size_t i = 0; i < 500; ++i) parts.push_back(slice(rows, i % 3, 2 + (i % 4)));
  ColumnAppender appender;
  MorselRun run(4);
  const MorselRun::Lane lane = run.add_lane();
  std::size_t given = 0;
  run.run([&]() -> MorselRun::Work {
    if (given++ == parts.size()) return nullptr;
    return [&](std::size_t morsel) {
      run.defer(lane, {morsel, true}, [&, morsel] { appender.enqueue(parts[morsel]); });
      appender.copy_waiting();
    };
  });
  const Column joined = std::move(appender).finish();
  expect_well_formed(joined);
  EXPECT_EQ(json_of(joined), json_of(concatenate(parts)));
}

}  // namespace
}  // namespace treefold::test
