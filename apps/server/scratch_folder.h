// A temporary folder, for a request or for a test case.
#pragma once

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <system_error>

namespace treefold::server {

class ScratchFolder {
 public:
  // An empty `parent` stands for the system's.
  ScratchFolder(const std::filesystem::path& parent, const std::string& prefix) {
    std::string name = std::filesystem::absolute(parent.empty() ? std::filesystem::temp_directory_path() : parent) /
                       (prefix + "XXXXXX");
    if (mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::generic_category(), "cannot make " + name);
    path_ = name;
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace treefold::server
