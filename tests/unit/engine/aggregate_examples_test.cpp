// The manual's examples of aggregates, each run as a field of a mapping.
#include <fmt/format.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>

#include "expr/aggregate.h"
#include "treefold/job.h"

namespace treefold {
namespace {

TEST(AggregateExamples, GiveTheirResults) {
  const auto folder = std::filesystem::temp_directory_path() / fmt::format("treefold-aggregates-{}", getpid());
  std::filesystem::create_directories(folder);
  std::ofstream(folder / "in.ndjson") << R"({"items": )" << kExampleItems << "}\n";
  for (const Aggregate& aggregate : all_aggregates()) {
    const std::string mapping = fmt::format(R"(treefold: 1
sources: {{Orders: in.ndjson}}
steps: {{Out: {{from: Orders, fields: [result: "{}"]}}}}
targets: {{Out: out.ndjson}})",
                                            aggregate.example);
    run({.text = mapping, .folder = folder});
    std::ifstream written(folder / "out.ndjson");
    EXPECT_EQ(std::string(std::istreambuf_iterator<char>(written), {}),
              fmt::format("{{\"result\":{}}}\n", aggregate.result));
  }
  std::filesystem::remove_all(folder);
}

}  // namespace
}  // namespace treefold
