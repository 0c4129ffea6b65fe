// Each file in found/TARGET/ once made that target fail.
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "fuzz/targets/targets.h"

namespace treefold::fuzz {
namespace {

TEST(Fuzzing, WhatItFoundStaysFixed) {
  std::size_t inputs = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(TREEFOLD_SOURCE_DIR "/tests/fuzz/found")) {
    if (!entry.is_regular_file()) continue;
    std::ostringstream input;
    input << std::ifstream(entry.path(), std::ios::binary).rdbuf();
    EXPECT_NO_THROW(try_input(entry.path().parent_path().filename().string(), input.str())) << entry.path();
    ++inputs;
  }
  EXPECT_GT(inputs, 0);
}

}  // namespace
}  // namespace treefold::fuzz
