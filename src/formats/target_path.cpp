#include "formats/target_path.h"

#include <fmt/chrono.h>

#include <filesystem>

#include "storage/compression.h"

namespace treefold {
namespace {

constexpr std::string_view kPart = "${part}";

std::string fill(std::string path, std::string_view name, std::string_view value) {
  for (std::size_t at = 0; (at = path.find(name, at)) != std::string::npos; at += value.size()) {
    path.replace(at, name.size(), value);
  }
  return path;
}

// Where `.csv.gz` starts.
std::size_t start_of_extensions(const std::string& path) {
  const Extensions extensions = extensions_of(path);
  const bool is_compressed = extensions.compression != Compression::none;
  const std::size_t last = is_compressed ? std::filesystem::path(path).extension().native().size() : 0;
  return path.size() - last - extensions.format.size();
}

}  // namespace

TargetPath::TargetPath(std::string path, std::chrono::system_clock::time_point run_start, bool is_split) {
  const auto start = std::chrono::floor<std::chrono::seconds>(run_start);
  pattern_ = fill(std::move(path), "${date}", fmt::format("{:%Y%m%d}", start));
  pattern_ = fill(std::move(pattern_), "${time}", fmt::format("{:%H%M%S}", start));
  if (!is_split) {
    pattern_ = of_part(0);
  } else if (pattern_.find(kPart) == std::string::npos) {
    pattern_.insert(start_of_extensions(pattern_), "_" + std::string(kPart));
  }
}

std::string TargetPath::of_part(std::uint64_t part) const { return fill(pattern_, kPart, std::to_string(part)); }

}  // namespace treefold
