#include <gtest/gtest.h>

#include "storage/commit.h"
#include "storage/find_files.h"
#include "storage/input_file.h"
#include "unit/storage/scratch.h"

namespace treefold {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

void write(Commit& commit, const std::string& path, std::string_view bytes) {
  OutputStream& output = commit.create(file_system_of(path), path);
  output.write(bytes);
  output.close();
}

std::string read_all(const std::string& path) {
  const Context context;
  const InputFile file(file_system_of(path), path, extensions_of(path).compression, InputFile::Passes::many, context);
  const auto stream = file.open_stream();
  std::string bytes;
  std::string piece(1000, '\0');
  while (const std::size_t got = stream->read(piece)) bytes.append(piece, 0, got);
  return bytes;
}

TEST(Commit, LeavesNoTraceUnlessItIsPublished) {
  const Scratch scratch;
  scratch.write("old", "before");
  {
    Commit commit;
    write(commit, scratch.path("old"), "after");
    write(commit, scratch.path("a/b/one"), "1");
    write(commit, scratch.path("a/b/two"), "2");
  }
  EXPECT_EQ(scratch.contents(), Names{"old"});
  EXPECT_EQ(scratch.read("old"), "before");
}

TEST(Commit, ReplacesAFileThroughItsLinkAndKeepsItsPermissions) {
  const Scratch scratch;
  const fs::perms permissions = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_write;
  scratch.write("file", "before");
  fs::permissions(scratch.path("file"), permissions);
  fs::create_symlink("file", scratch.path("link"));
  Commit commit;
  write(commit, scratch.path("link"), "after");
  commit.publish();
  EXPECT_EQ(scratch.contents(), (Names{"file", "link"}));
  EXPECT_EQ(scratch.read("file"), "after");
  EXPECT_EQ(fs::status(scratch.path("file")).permissions(), permissions);
}

TEST(Commit, RemovesTheFilesOfAKilledRunButNotThoseOfALiveOne) {
  const Scratch scratch;
  scratch.write(".treefold-0123456789abcdef.partial", "left behind");
  Commit live;
  write(live, scratch.path("one"), "1");
  Commit later;
  write(later, scratch.path("two"), "2");
  later.publish();
  live.publish();
  EXPECT_EQ(scratch.contents(), (Names{"one", "two"}));
}

TEST(FindFiles, SortsByNameAndSkipsWhatIsHidden) {
  const Scratch scratch;
  for (const char* name : {"d/b.csv", "d/a.csv", "d/.c.csv", "d/e/f.csv", "d/e/g.txt", "x[1].csv", "x1.csv"}) {
    scratch.write(name, "");
  }
  const std::vector<std::pair<std::string, Names>> cases{
      {"d/*.csv", {"d/a.csv", "d/b.csv"}},
      {"d/**/*.csv", {"d/a.csv", "d/b.csv", "d/e/f.csv"}},
      {"d", {"d/a.csv", "d/b.csv", "d/e/f.csv", "d/e/g.txt"}},
      {"*/?/g.*", {"d/e/g.txt"}},
      {"x[1].csv", {"x[1].csv"}},
      {"x[12].csv", {"x1.csv"}},
  };
  for (auto [pattern, names] : cases) {
    for (std::string& name : names) name = scratch.path(name);
    EXPECT_EQ(find_files({scratch.path(pattern)}).paths, names) << pattern;
  }
  EXPECT_THROW(find_files({scratch.path("d/*.json")}), Error);
}

TEST(Compression, ReadsWhatItWroteAndRefusesACutFile) {
  std::string text;
  for (std::size_t i = 0; i < 50'000; ++i) text += std::to_string(i * i % 9973);
  for (const char* name : {"a.csv.gz", "a.csv.ZST", "a.csv.bz2"}) {
    const Scratch scratch;
    const std::string path = scratch.path(name);
    Commit commit;
    const auto output = compressing(commit.create(file_system_of(path), path), extensions_of(path).compression);
    output->write(text);
    output->close();
    commit.publish();
    const std::string stored = scratch.read(name);
    scratch.write(name, stored + stored);
    EXPECT_EQ(read_all(path), text + text) << name;
    scratch.write(name, stored.substr(0, stored.size() - 3));
    EXPECT_THROW(read_all(path), Error) << name;
  }
}

}  // namespace
}  // namespace treefold
