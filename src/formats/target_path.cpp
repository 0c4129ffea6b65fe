#include "formats/target_path.h"

#include <fmt/chrono.h>

#include <filesystem>

#include "base/strings.h"
#include "storage/compression.h"

namespace treefold {
namespace {

constexpr std::string_view kPart = "${part}";

// Where `.csv.gz` starts.
std::size_t start_of_extensions(const std::string& path) {
  const Extensions extensions = extensions_of(path);
  const bool is_compressed = extensions.compression != Compression::none;
  const std::size_t last = is_compressed ? std::filesystem::path(path).extension().native().size() : 0;
  return path.size() - last - extensions.format.size();
}

}  // namespace

TargetPath::TargetPath(std::string_view path, std::chrono::system_clock::time_point run_start, bool is_split) {
  const auto start = std::chrono::floor<std::chrono::seconds>(run_start);
  const auto skip = [&](std::string_view name) {
    const bool is_next = path.starts_with(name);
    if (is_next) path.remove_prefix(name.size());
    return is_next;
  };
  while (!path.empty()) {
    if (skip(kPart)) {
      pieces_.emplace_back();
    } else if (skip("${date}")) {
      pieces_.back() += fmt::format("{:%Y%m%d}", start);
    } else if (skip("${time}")) {
      pieces_.back() += fmt::format("{:%H%M%S}", start);
    } else if (skip("${$}")) {
      pieces_.back() += '$';
    } else {
      pieces_.back() += path.front();
      path.remove_prefix(1);
    }
  }
  if (!is_split) {
    pieces_ = {of_part(0)};
  } else if (pieces_.size() == 1) {
    const std::string whole = pieces_.front();
    const std::size_t extensions = start_of_extensions(whole);
    pieces_ = {whole.substr(0, extensions) + "_", whole.substr(extensions)};
  }
}

std::string TargetPath::pattern() const { return join(pieces_, kPart); }

std::string TargetPath::of_part(std::uint64_t part, int least_digits) const {
  return join(pieces_, fmt::format("{:0{}}", part, least_digits));
}

}  // namespace treefold
