#include "recipes/workbench/open_sources.h"

#include "base/memory.h"
#include "engine/late_types.h"
#include "engine/morsels.h"
#include "engine/spill/table.h"
#include "formats/source.h"
#include "recipes/workbench/findings.h"
#include "recipes/workbench/stamp.h"
#include "values/block.h"
#include "values/inference.h"

namespace treefold {
namespace {

// One source may take this part of the memory limit.
constexpr std::size_t kShareOfMemory = 8;

std::string key_of(const EndpointSyntax& source) {
  std::string key = source.options.entries.empty() ? "" : fingerprint(source.options);
  for (const Text& path : source.paths) key += '\n' + path.value;
  return key;
}

OpenSource read(Source& source, Context& context) {
  context.forget_warnings();  // of an attempt with other types
  OpenSource open{.type = source.type()};
  std::vector<Batch> batches;
  std::atomic<std::size_t> bytes = 0;
  MorselRun run(context.threads);
  const MorselRun::Lane lane = run.add_lane();
  const auto take = [&](Batch batch, MorselRun::Part morsel) {
    bytes += byte_size(batch);
    run.defer(lane, morsel, [&batches, batch = std::move(batch)] { batches.push_back(batch); });
  };
  drain(morsels_of(source.scan({})), run, context, take, [&] {
    open.is_all = bytes <= memory_limit() / kShareOfMemory;
    return !open.is_all;
  });
  open.rows = concatenate(std::move(batches), open.type, context.threads);
  source.finish();
  open.warnings = source.warnings();
  return open;
}

// Any value fits `json`, so that a scan does not notice the fields that a sample has missed in it.
bool has_mixed_values(const Type& type) {
  if (type.is_list()) return has_mixed_values(*type.element);
  return type.kind == Kind::json ||
         std::ranges::any_of(type.fields, [](const Field& field) { return has_mixed_values(*field.type); });
}

OpenSource read_with_true_types(Sources& sources, Source& source, Context& context) {
  if (source.is_unstable()) sources.infer_from_all();
  return until_types_hold(sources, [&] {
    OpenSource open = read(source, context);
    if (!source.is_final() && (!open.is_all || has_mixed_values(*open.type))) throw WrongGuess();
    return open;
  });
}

// The scalar of `now` that stands where `then`, an equal tree, has the one at `place`.
const Yaml* counterpart(const MappingPlace& place, const Yaml& then, const Yaml& now) {
  if (then.is_scalar()) {
    const std::optional<MappingPlace> own = then.span().place();
    return own && own->line == place.line && own->column == place.column ? &now : nullptr;
  }
  for (std::size_t i = 0; i < then.items.size(); ++i) {
    if (const Yaml* found = counterpart(place, then.items[i], now.items[i])) return found;
  }
  for (std::size_t i = 0; i < then.entries.size(); ++i) {
    if (const Yaml* found = counterpart(place, then.entries[i].value, now.entries[i].value)) return found;
  }
  return nullptr;
}

}  // namespace

const OpenSource& OpenSources::open(const EndpointSyntax& source, const std::filesystem::path& folder,
                                    const WrittenPaths& written) {
  if (source.error) throw Error(*source.error);
  std::string stamp = stamp_of(source, folder);
  Entry& entry = entries_[key_of(source)];
  if (entry.stamp != stamp) entry = {std::move(stamp)};
  if (const auto known = entry.readings.find(written); known != entry.readings.end()) return known->second;
  OwnWarnings warnings(*context_);
  Sources alone({source.dataset.value, source.dataset.span, source.paths, folder, source.options}, *context_);
  Source& files = alone.use(source.dataset.value);
  for (const std::vector<std::string>& path : written) files.read_as_written(path);
  OpenSource open = read_with_true_types(alone, files, *context_);
  warnings.move_to(open.warnings);
  open.options = source.options;
  open.version = ++readings_;
  return entry.readings[written] = std::move(open);
}

void OpenSources::keep_only(const std::vector<EndpointSyntax>& sources) {
  std::erase_if(entries_, [&](const auto& entry) { return std::ranges::count(sources, entry.first, key_of) == 0; });
}

std::vector<Diagnostic> OpenSource::warnings_in(const EndpointSyntax& source) const {
  std::vector<Diagnostic> placed = warnings;
  for (Diagnostic& warning : placed) {
    const Yaml* option = warning.span ? counterpart(*warning.span, options, source.options) : nullptr;
    warning.span = (option != nullptr ? option->span() : source.dataset.span).place();
  }
  return placed;
}

std::string fingerprint(const Yaml& yaml) {
  if (yaml.is_scalar())
    return fmt::format("{}{}{}", yaml.text.value.size(), yaml.text.quoted ? '"' : ':', yaml.text.value);
  std::string text = "(";
  for (const Yaml& item : yaml.items) text += fingerprint(item);
  for (const auto& [key, value] : yaml.entries) text += fingerprint(yaml_scalar(key)) + '=' + fingerprint(value);
  return text + ')';
}

}  // namespace treefold
