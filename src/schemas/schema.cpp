#include "schemas/schema.h"

#include <re2/re2.h>

#include <deque>

#include "base/confinement.h"
#include "base/errors.h"
#include "base/strings.h"
#include "schemas/json/json_schema.h"
#include "schemas/xsd/xsd.h"
#include "storage/encoding.h"
#include "storage/find_files.h"

namespace treefold {
namespace {

constexpr std::size_t kMostSchemaBytes = std::size_t{64} << 20;
constexpr std::size_t kMostSchemaFiles = 5000;

std::string text_in(const std::string& path) {
  const auto file = file_system_of(path).open_file(path);
  std::string text(std::min<std::uint64_t>(file->size(), kMostSchemaBytes + 1), '\0');
  text.resize(file->read_at(0, text));
  return text;
}

// Keeps the two slashes of an address.
std::string beside(const std::string& file, std::string_view relative) {
  const std::size_t scheme = file.find("://");
  const std::size_t start = scheme == std::string::npos ? 0 : scheme + 3;
  return file.substr(0, start) +
         std::filesystem::path(file.substr(start)).replace_filename(relative).lexically_normal().string();
}

}  // namespace

const std::string& SchemaFiles::read(const std::string& path) {
  if (const std::string* known = text_of(path)) return *known;
  check_confinement(path, span_);
  const std::string& text = texts_[path] = text_in(path);
  bytes_ += text.size();
  if (bytes_ <= kMostSchemaBytes && texts_.size() <= kMostSchemaFiles) return text;
  throw error(path, 0,
              fmt::format("the schema passes the limit of {} MiB or {}", kMostSchemaBytes >> 20U,
                          counted(kMostSchemaFiles, "file")));
}

const std::string* SchemaFiles::text_of(const std::string& path) const {
  const auto found = texts_.find(path);
  return found == texts_.end() ? nullptr : &found->second;
}

std::optional<std::string> SchemaFiles::locate(const std::string& from, std::string_view reference) {
  static const RE2 scheme("^[a-zA-Z][a-zA-Z0-9+.-]*:");
  std::string wanted = percent_decoded(reference);
  std::ranges::replace(wanted, '\\', '/');
  if (RE2::PartialMatch(wanted, scheme) || wanted.starts_with("//")) wanted.erase(0, wanted.find_last_of("/:") + 1);
  const std::string path = beside(from, wanted);
  return !wanted.empty() && file_system_of(path).kind_of(path) == FileKind::regular ? std::optional(path)
                                                                                    : std::nullopt;
}

bool SchemaFiles::are_unchanged() const {
  return std::ranges::all_of(texts_, [&](const auto& file) {
    check_confinement(file.first, span_);
    return file_system_of(file.first).kind_of(file.first) == FileKind::regular && text_in(file.first) == file.second;
  });
}

Error SchemaFiles::error(const std::string& path, std::uint64_t line, std::string message) const {
  return mapping_error("bad-schema", span_, std::move(message)).with_place(DataPlace{.file = path, .line = line});
}

Error SchemaFiles::not_found(const std::string& path, std::uint64_t line, std::string_view reference) const {
  return error(path, line, fmt::format("the schema needs {}, which is not there", reference))
      .with_hint("nothing is fetched from a network; put a file of that name beside the schema that needs it");
}

SchemaKind kind_of_schema(std::string_view text) {
  if (text.starts_with(kUtf8Mark)) text.remove_prefix(kUtf8Mark.size());
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) return SchemaKind::xsd;
  text = trim(text);
  if (text.starts_with('<')) return SchemaKind::xsd;
  const bool is_json = text.starts_with('{') || text == "true" || text == "false";
  return is_json && text.find("treefold_schema") == std::string_view::npos ? SchemaKind::json : SchemaKind::saved;
}

std::string read_schema_file(const Text& path) { return text_in(find_files(path).paths.front()); }

SchemaPtr load_contract(const Text& path) {
  constexpr std::size_t kMostKept = 8;
  struct Kept {
    std::string path;
    std::shared_ptr<const SchemaFiles> files;
    SchemaPtr schema;
  };
  static std::mutex mutex;
  static std::deque<Kept> kept;

  const std::string file = find_files(path).paths.front();
  const std::scoped_lock lock(mutex);
  const auto known = std::ranges::find(kept, file, &Kept::path);
  if (known != kept.end() && known->files->are_unchanged()) return known->schema;
  if (known != kept.end()) kept.erase(known);
  const auto files = std::make_shared<SchemaFiles>(path.span);
  const SchemaKind kind = kind_of_schema(files->read(file));
  if (kind == SchemaKind::saved) return nullptr;
  SchemaPtr schema = kind == SchemaKind::xsd ? load_xsd(files, file) : load_json_schema(files, file);
  if (kept.size() == kMostKept) kept.pop_front();
  kept.push_back({file, files, schema});
  return schema;
}

SchemaMember only_root(const Schema& schema, const Text* name, const Span& span) {
  const std::vector<SchemaMember> roots = schema.roots(name);
  if (roots.size() == 1) return roots.front();
  if (roots.empty())
    throw mapping_error("bad-schema", span, "the schema declares no element that could be a document's root");
  throw mapping_error("no-root", span, "the schema has several elements that could be the root")
      .with_hint("name one with the option `schema_root`: " + brief_member_list(roots));
}

}  // namespace treefold
