#include "engine/partitions/part_files.h"

#include <sys/stat.h>

#include <ranges>

#include "base/database_address.h"
#include "base/errors.h"
#include "base/strings.h"

namespace treefold::partitions {
namespace {

namespace fs = std::filesystem;

constexpr int kPartDigits = 5;

}  // namespace

PartFiles::PartFiles(const Text& path, std::span<const std::string> partitions, bool creates_parents, Context& context)
    : path_(path.value, context.run_start, partitions.empty(), partitions),
      is_partitioned_(!partitions.empty()),
      span_(path.span),
      context_(&context) {
  const std::string first = path_.pattern();
  const std::string fixed =
      first.substr(0, first.rfind('/', is_partitioned_ || has_scheme(first) ? first.find("${") : std::string::npos));
  if (has_scheme(first)) {
    staging_ = fmt::format("{}/.treefold-{}.partial", fixed, random_name());
    return;
  }
  fs::path folder = fixed;
  std::error_code unknown;
  while (creates_parents && folder.has_relative_path() && !fs::exists(folder, unknown)) folder = folder.parent_path();
  staging_ = hidden_folder_.emplace(folder, first).new_path();
  if (mkdir(staging_.c_str(), ACCESSPERMS) != 0) throw system_error("write", first);
  // The executors may be other users.
  fs::permissions(fs::path(staging_).parent_path(), fs::status(staging_, unknown).permissions(), unknown);
}

PartFiles::~PartFiles() {
  if (std::error_code ignored; hidden_folder_) {
    fs::remove_all(staging_, ignored);
    return;
  }
  try {
    FileSystem& store = file_system_of(staging_);
    for (const std::string& object : store.glob(staging_ + "/**")) store.removal_of(object)->publish();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): what is left is hidden, and the outcome of the run stands
  }
}

std::uint64_t PartFiles::records(std::size_t owner) const {
  std::uint64_t records = 0;
  for (const auto& [of, part] : staged_) records += of.first == owner ? part.records : 0;
  return records;
}

std::vector<StagedFile> PartFiles::kept_files() const {
  const bool is_empty =
      std::ranges::all_of(staged_ | std::views::values, [](const StagedFiles& part) { return part.records == 0; });
  std::vector<StagedFile> files;
  for (const StagedFiles& part : staged_ | std::views::values) {
    if (part.records != 0 || (is_empty && files.empty()))
      files.insert(files.end(), part.files.begin(), part.files.end());
  }
  return files;
}

std::vector<std::string> PartFiles::add_to(Commit& commit) const {
  std::vector<StagedFile> files = kept_files();
  std::ranges::stable_partition(files, [](const StagedFile& file) { return !file.staged.empty(); });
  std::vector<std::string> paths;
  for (StagedFile& file : files) {
    if (!is_partitioned_) file.path = path_.of_part(paths.size(), kPartDigits);
    commit.adopt(file);
    if (!file.staged.empty()) paths.push_back(file.path);
  }
  if (is_partitioned_) return paths;
  if (const std::string next = path_.of_part(paths.size(), kPartDigits);
      file_system_of(next).kind_of(next) != FileKind::missing) {
    context_->warn(
        warning("older-file", span_,
                fmt::format("{} is older than this run, which writes {}", next, counted(paths.size(), "part")),
                "remove older files, or put ${date} and ${time} in the path"));
  }
  return paths;
}

std::string folder_for_task(const std::string& staging) {
  std::string folder = fs::path(staging) / random_name();
  if (has_scheme(folder) || mkdir(folder.c_str(), ACCESSPERMS) == 0) return folder;
  throw system_error("write in", staging).with_hint("the driver and all executors must share the folder of a target");
}

}  // namespace treefold::partitions
