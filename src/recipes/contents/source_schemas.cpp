// A source's schema: saving what was inferred as one, and what one allows beyond the data.
#include "base/confinement.h"
#include "base/strings.h"
#include "formats/saved_schema.h"
#include "recipes/workbench/draft.h"
#include "schemas/schema.h"
#include "treefold/report.h"
#include "values/type_text.h"

namespace treefold {
namespace {

class AllowedWalk {
 public:
  explicit AllowedWalk(const std::vector<NamePath>& unfolded) : unfolded_(unfolded.begin(), unfolded.end()) {}

  void visit(const Type& type, NamePath& path) {
    const auto enter = [&](const std::string& name, const Type& inner, bool occurs) {
      path.push_back(name);
      if (occurs || unfolded_.contains(path)) visit(inside_lists(inner), path);
      path.pop_back();
    };
    for (const Field& field : type.fields) enter(field.name, *field.type, true);
    if (!type.allowed) return;
    AllowedOutline own{path};
    const std::vector<std::string> names = type.allowed->names();
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (std::ranges::count(type.fields, names[i], &Field::name) != 0) continue;
      const TypePtr lacking = type.allowed->type_of(i);
      own.fields.push_back({{names[i], spell_name(names[i]), brief_type_name(*lacking), lacking->is_list()},
                            inside_lists(*lacking).allowed != nullptr});
      enter(names[i], *lacking, false);
    }
    if (!own.fields.empty()) found.push_back(std::move(own));
  }

  std::vector<AllowedOutline> found;

 private:
  std::set<NamePath> unfolded_;
};

}  // namespace

std::vector<AllowedOutline> Workbench::allowed_fields(const Mapping& mapping, const std::vector<NamePath>& unfolded) {
  const MemoryScope scope(state_->context->memory);
  Draft draft = state_->draft(mapping);
  AllowedWalk walk(unfolded);
  for (const EndpointSyntax& source : draft.syntax().sources) {
    if (source.options.find("schema") == nullptr) continue;
    try {
      NamePath path{source.dataset.value};
      walk.visit(*draft.source(source.dataset.value).type, path);
    } catch (const Error& error) {
      if (error.fault() == Fault::interrupted) throw;  // the outline tells of any other
    }
  }
  return std::move(walk.found);
}

bool Workbench::pin_structure(const Mapping& mapping, const std::string& source, const std::string& file,
                              bool replaces) {
  const MemoryScope scope(state_->context->memory);
  const std::string path = mapping.folder / file;
  check_confinement(path);
  MappingSyntax syntax = parse_mapping(mapping);
  const auto found = std::ranges::find(syntax.sources, source, [](const auto& one) { return one.dataset.value; });
  if (found == syntax.sources.end())
    throw mapping_error("unknown-dataset", {}, fmt::format("there is no source {}", excerpt(source)));
  // The structure is that of the data today. The source adds its `file_column` to any schema.
  std::erase_if(found->options.entries, [](const YamlEntry& option) {
    const std::string& key = option.key.value;
    return key == "schema" || key == "schema_root" || key == "validate" || key == "unknown_fields" ||
           key == "file_column";
  });
  const std::string text = write_schema(*Draft(mapping, std::move(syntax), *state_).source(source).type);

  if (const FileKind kind = file_system_of(path).kind_of(path); kind != FileKind::missing) {
    const std::string old = kind == FileKind::regular ? read_schema_file({.value = path}) : "";
    if (old == text) return true;
    if (old.find("treefold_schema") == std::string::npos) {
      throw mapping_error("bad-path", {}, fmt::format("{} is there already, and is no saved schema", file))
          .with_hint("choose another name");
    }
    if (!replaces) return false;
  }
  save_text(path, text);
  return true;
}

}  // namespace treefold
