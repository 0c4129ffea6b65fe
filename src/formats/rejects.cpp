#include "formats/rejects.h"

#include "base/errors.h"
#include "base/strings.h"
#include "formats/source_dates.h"
#include "storage/compression.h"
#include "values/gather.h"
#include "values/json/encoder.h"
#include "values/print.h"

namespace treefold {
namespace {

// A message may quote bytes that are not UTF-8.
std::string lenient_json_string(std::string text) {
  for (std::size_t at = 0; const auto invalid = find_invalid_utf8(std::string_view(text).substr(at));) {
    at += *invalid;
    text[at] = '?';
  }
  return json_string(text);
}

std::string reject_line(const Diagnostic& why, std::string_view key, std::string_view record) {
  const DataPlace place = why.place.value_or(DataPlace{});
  std::string line = "{\"file\":" + lenient_json_string(place.file);
  for (const auto& [name, number] : {std::pair("line", place.line), {"column", place.column}, {"row", place.row}}) {
    if (number != 0) line += fmt::format(",\"{}\":{}", name, number);
  }
  if (!place.path.empty()) line += ",\"path\":" + lenient_json_string(place.path);
  return line + fmt::format(",\"code\":\"{}\",\"reason\":{},\"{}\":{}}}\n", why.code, lenient_json_string(why.message),
                            key, record);
}

}  // namespace

Rejects::Rejects(const Yaml& options, std::string source) : source_(std::move(source)) {
  static const std::vector<std::string> actions{"fail", "reject"};
  const Yaml* on_error = options.find("on_error");
  if (on_error == nullptr || on_error->as_choice(actions) == 0) {
    for (const char* key : {"rejects", "max_rejects"}) {
      const Yaml* option = options.find(key);
      if (option == nullptr || on_error != nullptr) continue;
      throw mapping_error("misplaced-option", option->span(), fmt::format("`{}` needs `on_error: reject`", key));
    }
    return;
  }
  const Yaml* path = options.find("rejects");
  if (path == nullptr) {
    throw mapping_error("missing-key", on_error->span(), "rejected records need a file to go to")
        .with_hint("name one with the option `rejects`, such as rejects.ndjson");
  }
  path_ = path->as_text();
  if (const Yaml* most = options.find("max_rejects")) most_ = most->as_count();
}

bool Rejects::takes(const Error& why) const {
  if (!are_allowed() || why.fault() != Fault::data || SourceDates::is_doubt(why)) throw Error(why);
  return is_scanning_;
}

void Rejects::add(Ordinal ordinal, const Error& why, std::string_view text) {
  if (!takes(why)) return;
  if (find_invalid_utf8(text)) return keep(ordinal, why, "record_base64", json_string(encode_base64(text)));
  keep(ordinal, why, "record", json_string(text));
}

void Rejects::add(Ordinal ordinal, const Error& why, const Column& records, std::size_t row) {
  if (takes(why)) keep(ordinal, why, "record", encode_json(slice(records, row, row + 1)).text(0));
}

void Rejects::keep(Ordinal ordinal, const Error& why, std::string_view key, std::string_view record) {
  std::string line = reject_line(why.diagnostics().front(), key, record);
  const std::scoped_lock lock(mutex_);
  waiting_.emplace(ordinal, Waiting{morsels_, why, std::move(line)});
}

void Rejects::open(Commit& commit, const std::string& path) {
  output_ = &commit.create(file_system_of(path), path);
  scans_since_open_ = 0;
  if (const Compression compression = extensions_of(path).compression; compression != Compression::none) {
    compressor_ = compressing(*output_, compression);
    output_ = compressor_.get();
  }
}

void Rejects::begin_scan() {
  is_scanning_ = true;
  ++scans_since_open_;
  running_.clear();
  waiting_.clear();
  count_ = 0;
}

void Rejects::look_away() {
  is_scanning_ = false;
  output_ = nullptr;
}

void Rejects::check_total(std::uint64_t count) const {
  if (!most_ || count <= *most_) return;
  throw data_error("too-many-rejects",
                   fmt::format("{} has more bad records than the {} that `max_rejects` allows", source_, *most_))
      .with_hint("run without `max_rejects` to see them in the rejects");
}

std::size_t Rejects::begin_morsel() {
  const std::scoped_lock lock(mutex_);
  running_.insert(morsels_);
  return morsels_++;
}

void Rejects::end_morsel(std::size_t morsel) {
  const std::scoped_lock lock(mutex_);
  running_.erase(morsel);
  write_waiting();
}

void Rejects::write_waiting() {
  std::string lines;
  for (auto next = waiting_.begin(); next != waiting_.end(); next = waiting_.erase(next), ++count_) {
    if (!running_.empty() && *running_.begin() < next->second.morsels) break;
    if (count_ == most_) {
      Diagnostic last = next->second.why.diagnostics().front();
      last.code = "too-many-rejects";
      last.message = fmt::format("{} has more bad records than the {} that `max_rejects` allows: {}", source_, count_,
                                 last.message);
      throw Error(Fault::data, {std::move(last)});
    }
    lines += next->second.line;
  }
  if (output_ != nullptr && scans_since_open_ == 1 && !lines.empty()) output_->write(lines);
}

void Rejects::finish() {
  running_.clear();
  write_waiting();
  if (output_ != nullptr) std::exchange(output_, nullptr)->close();
}

}  // namespace treefold
