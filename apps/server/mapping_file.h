// The file that the designer edits.
//
// JSON carries only UTF-8. A byte that is none is sent as the character that it is in Windows-1252, which has the
// letters of Latin-1. That is a guess, so saving such a file first keeps a copy of its bytes.
#pragma once

#include <filesystem>
#include <mutex>
#include <nlohmann/json.hpp>

namespace treefold::server {

// All members may be used from any thread.
class MappingFile {
 public:
  explicit MappingFile(std::filesystem::path path) : path_(std::move(path)) {}

  // Its `name` and `text`, which is null if there is no file yet, and the first `foreign_line` that is not UTF-8, or 0.
  [[nodiscard]] nlohmann::json read() const;
  // Refuses unless `base` is the text that is there now. Gives the name of the `copy`, if it has made one.
  nlohmann::json save(const std::string& text, const nlohmann::json& base);

 private:
  std::filesystem::path path_;
  std::mutex mutex_;
};

}  // namespace treefold::server
