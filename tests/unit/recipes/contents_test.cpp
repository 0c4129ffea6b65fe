#include <fmt/format.h>
#include <gtest/gtest.h>

#include "treefold/workbench.h"
#include "unit/storage/scratch.h"

namespace treefold {
namespace {

class FileContentsTest : public testing::Test {
 protected:
  // Each as "label count", with a plus where there may be more.
  std::vector<std::string> parts_of(const std::string& file, std::string_view bytes) {
    scratch_.write(file, bytes);
    return parts_of(scratch_.path(file));
  }

  std::vector<std::string> parts_of(const std::string& path) {
    std::vector<std::string> parts;
    for (const FilePart& part : bench_.contents({}, path).parts)
      parts.push_back(part.label + " " + std::to_string(part.records) + (part.is_all ? "" : "+"));
    return parts;
  }

  // Reads the file as each of its parts says, and expects the part's count.
  void expect_true_counts(const std::string& path) {
    for (const FilePart& part : bench_.contents({}, path).parts) {
      std::string text = "treefold: 1\nsources:\n  In:\n";
      if (!part.options.contains("database")) text += "    path: " + path + "\n";
      for (const auto& [key, value] : part.options) text += fmt::format("    {}: >-\n      {}\n", key, value);
      EXPECT_EQ(bench_.preview({.text = text}, "In", 1000).records.size(), part.records) << part.label;
    }
  }

  using Parts = std::vector<std::string>;

  Scratch scratch_;
  Workbench bench_;
};

TEST_F(FileContentsTest, HasNothingToChooseInFlatFiles) {
  EXPECT_EQ(parts_of("a.csv", "a\n1\n"), Parts());
  EXPECT_EQ(parts_of("a.ndjson", "{\"a\":[{\"b\":1}]}\n"), Parts());
  EXPECT_EQ(parts_of("a.json", R"([{"a":[1,2]},{"a":[]}])"), Parts());
  EXPECT_EQ(parts_of("a.xml", "<a><b/><c/></a>"), Parts());
  EXPECT_EQ(parts_of("empty.json", ""), Parts());
  EXPECT_EQ(parts_of("notes", "x"), Parts());
}

TEST_F(FileContentsTest, CountsTheElementsThatRepeat) {
  EXPECT_EQ(
      parts_of("a.xml", R"(<s xmlns:c="urn:c"><o><c:line-item/><n/></o><o><c:line-item/><c:line-item/><n/></o></s>)"),
      (Parts{" 1", "$.o 2", "$.o['line-item'] 3"}));
  expect_true_counts(scratch_.path("a.xml"));
}

TEST_F(FileContentsTest, CountsArraysOfObjects) {
  EXPECT_EQ(parts_of("a.json", R"({"data":{"my orders":[{"items":[{"a":1},{"a":2}]},{"items":[{"a":3}]}]}})"),
            (Parts{" 1", "$.data['my orders'][*] 2", "$.data['my orders'][*].items[*] 3"}));
  EXPECT_EQ(parts_of("b.json", R"([{"items":[{"a":1},{"a":2}]},{"items":[{"a":3}]}])"),
            (Parts{" 2", "$[*].items[*] 3"}));
  expect_true_counts(scratch_.path("a.json"));
  expect_true_counts(scratch_.path("b.json"));
}

TEST_F(FileContentsTest, TakesKeysThatAreDataTogether) {
  std::string text = R"({"events":{"0":{"a":1})";
  for (int key = 1; key < 30; ++key) text += ",\"" + std::to_string(key) + R"(":{"a":1})";
  EXPECT_EQ(parts_of("a.json", text + "}}"), (Parts{" 1", "$.events.* 30"}));
  expect_true_counts(scratch_.path("a.json"));
}

TEST_F(FileContentsTest, SaysThatOnlyTheStartOfALargeFileWasCounted) {
  const std::string filler(2000, ',');
  std::string json = R"({"rows":[{})";
  std::string xml = "<rows>";
  for (int row = 0; row < 10'000; ++row) {
    json += R"(,{"a":"\")" + filler + "\"}";
    xml += "<row>" + filler + "</row>";
  }
  EXPECT_TRUE(parts_of("a.json", json + "]}").at(1).ends_with('+'));
  EXPECT_TRUE(parts_of("a.xml", xml + "</rows>").at(1).ends_with('+'));
}

TEST_F(FileContentsTest, RefusesBrokenDocuments) {
  EXPECT_THROW(parts_of("a.xml", "<a><b></a>"), Error);
  EXPECT_THROW(parts_of("a.json", R"({"a":[{"b":1},)"), Error);
}

TEST_F(FileContentsTest, CountsSheetsWithoutTheirTitlesAndHeaders) {
  const std::string path = TREEFOLD_SOURCE_DIR "/designer/tests/data/shop.xlsx";
  EXPECT_EQ(parts_of(path), (Parts{"Customers 2", "Order lines 3", "Notes 0"}));
}

TEST_F(FileContentsTest, CountsTables) {
  scratch_.write("a.csv", "a\n1\n2\n");
  run({.text = "treefold: 1\nsources: {A: a.csv}\ntargets: {A: {database: 'sqlite:any name', table: my rows}}\n",
       .folder = scratch_.path("")});
  EXPECT_EQ(parts_of(scratch_.path("any name")), Parts{"my rows 2"});
  expect_true_counts(scratch_.path("any name"));
}

}  // namespace
}  // namespace treefold
