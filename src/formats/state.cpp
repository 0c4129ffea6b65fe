#include "formats/state.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "base/database_address.h"
#include "base/errors.h"
#include "base/strings.h"
#include "formats/own_files.h"
#include "storage/pieces.h"

namespace treefold {
namespace {

std::string hash_of(const RandomInput& file, const Context& context) {
  XXH3_state_t state{};
  XXH3_128bits_reset(&state);
  each_piece(file, [&](std::string_view piece) {
    context.check_cancel();
    XXH3_128bits_update(&state, piece.data(), piece.size());
  });
  const XXH128_hash_t hash = XXH3_128bits_digest(&state);
  return fmt::format("xxh128:{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace

RunState::RunState(const Text& path, bool recalls, Context& context) : path_(path.value), context_(&context) {
  const FileKind kind = has_scheme(path_) ? FileKind::stream : file_system_of(path_).kind_of(path_);
  if (kind != FileKind::regular && kind != FileKind::missing)
    throw mapping_error("bad-path", path.span, "`state` names a file on this machine, since a run must lock it");
  const std::filesystem::path real = real_path(path_);
  folder_ = std::filesystem::absolute(path_).lexically_normal().parent_path();
  std::error_code shown_by_lock;
  std::filesystem::create_directories(real.parent_path(), shown_by_lock);
  lock_.emplace(real.parent_path() / ("." + real.filename().string() + ".lock"), path_, FileLock::IfHeld::fail);
  if (recalls && file_system_of(path_).kind_of(path_) == FileKind::regular) recall(path.span);
}

void RunState::recall(const Span& span) {
  const auto refusal = [&](std::string_view what, std::string hint) {
    return resource_error("bad-state", fmt::format("{} {}", path_, what), span).with_hint(std::move(hint));
  };
  std::ifstream file(path_);
  if (!file) throw system_error("read", path_);
  try {
    const auto all = nlohmann::json::parse(file);
    if (const int version = all.at("treefold_state"); version != kVersion)
      throw refusal(fmt::format("has the format version {}, and this Treefold reads {}", version, kVersion),
                    "use a later Treefold");
    for (const auto& [source, facts] : all.at("sources").items()) {
      Read& read = earlier_[source];
      if (facts.contains("column")) read.watermark = {facts.at("column"), facts.at("greatest"), facts.at("is_number")};
      if (!facts.contains("files")) continue;
      for (const auto& [name, version] : facts.at("files").items())
        read.files[name] = {version.at("stamp"), version.at("content"), version.value("rejected", false)};
    }
    all.at("sequences").get_to(numbers_);
  } catch (const nlohmann::json::exception&) {
    throw refusal("is no state that Treefold wrote, or is damaged",
                  "put it back from a backup; --full reads everything, and writes it anew");
  }
  has_earlier_runs_ = true;
}

// So that the folder may move with its files. A name need not be UTF-8.
std::string RunState::name_of(const std::string& file) const {
  std::string name = has_scheme(file)
                         ? real_path(file)
                         : std::filesystem::absolute(file).lexically_normal().lexically_proximate(folder_).string();
  if (!find_invalid_utf8(name)) return name;
  std::string encoded;
  for (const char c : name) encoded += fmt::format("%{:02X}", static_cast<unsigned char>(c));
  return encoded;
}

RunState::File RunState::look_at(const std::string& source, const std::string& file) {
  const std::string name = name_of(file);
  const std::unique_ptr<RandomInput> input = file_system_of(file).open_file(file);
  const std::map<std::string, Version>& earlier = earlier_[source].files;
  const auto known = earlier.find(name);
  Version now{input->stamp()};
  if (known != earlier.end() && known->second.stamp == now.stamp) return File::known;
  if (!has_scheme(file)) now.content = hash_of(*input, *context_);
  const bool is_same = known != earlier.end() && !now.content.empty() && known->second.content == now.content;
  now.was_rejected = is_same && known->second.was_rejected;
  new_[source].files[name] = now;
  if (is_same) return File::known;
  return known == earlier.end() || known->second.was_rejected ? File::unknown : File::changed;
}

std::optional<Watermark> RunState::watermark(const std::string& source) const {
  const auto found = earlier_.find(source);
  return found == earlier_.end() ? std::nullopt : found->second.watermark;
}

std::optional<std::int64_t> RunState::last_number(const std::string& step) const {
  const auto found = numbers_.find(step);
  return found == numbers_.end() ? std::nullopt : std::optional(found->second);
}

std::string RunState::text(std::span<const Summary::Read> sources) const {
  nlohmann::json read = nlohmann::json::object();
  const auto add = [&](const std::string& source, const Read& facts) {
    for (const auto& [name, version] : facts.files) {
      read[source]["files"][name] = {{"stamp", version.stamp}, {"content", version.content}};
      if (version.was_rejected) read[source]["files"][name]["rejected"] = true;
    }
    if (const auto& mark = facts.watermark)
      read[source] = {{"column", mark->column}, {"greatest", mark->greatest}, {"is_number", mark->is_number}};
  };
  for (const auto& [source, facts] : earlier_) add(source, facts);
  for (const Summary::Read& source : sources) {
    const auto found = new_.find(source.source);
    if (found == new_.end()) continue;
    Read facts = found->second;
    for (const std::string& file : source.rejected_files) facts.files[name_of(file)].was_rejected = true;
    add(source.source, facts);
  }
  std::map<std::string, std::int64_t> numbers = numbers_;
  for (const auto& [step, sequence] : context_->sequences) {
    if (sequence->rows != 0) numbers[step] = sequence->last;
  }
  return fmt::format("{{\n\"treefold_state\": {},\n\"sources\": {},\n\"sequences\": {}\n}}\n", kVersion, read.dump(2),
                     nlohmann::json(numbers).dump(2));
}

}  // namespace treefold
