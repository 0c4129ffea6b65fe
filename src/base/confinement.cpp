#include "base/confinement.h"

#include <algorithm>

#include "base/database_address.h"
#include "base/errors.h"

namespace treefold {
namespace {

std::filesystem::path confining_folder;

bool lies_inside(std::string_view path) {
  if (has_scheme(path)) return false;
  // Part by part, since a link may follow a folder that does not exist yet.
  std::filesystem::path real;
  for (const std::filesystem::path& part : std::filesystem::current_path() / without_sqlite_prefix(path)) {
    real = (real / part).lexically_normal();
    std::error_code failure;
    if (!std::filesystem::is_symlink(real, failure)) continue;
    real = std::filesystem::canonical(real, failure);
    if (failure) return false;
  }
  return std::ranges::mismatch(confining_folder, real).in1 == confining_folder.end();
}

}  // namespace

void set_confinement(const std::filesystem::path& folder) { confining_folder = std::filesystem::canonical(folder); }

void check_confinement(const std::string& path, const Span& span) {
  if (confining_folder.empty() || lies_inside(path)) return;
  // An address may hold a password.
  const std::string shown = has_scheme(path) ? "a server or an object store" : path;
  throw mapping_error("outside-folder", span, fmt::format("{} is outside the folder that the designer works in", shown))
      .with_hint("start the designer in a folder that holds all files, or use `treefold run`");
}

}  // namespace treefold
