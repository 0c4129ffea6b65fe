// What an editor asks about a mapping while it is being written. All of it throws `Error`.
#pragma once

#include <memory>

#include "treefold/job.h"
#include "treefold/workbench/contents.h"
#include "treefold/workbench/edits.h"
#include "treefold/workbench/outline.h"
#include "treefold/workbench/schemas.h"

namespace treefold {

// Keeps the sources in memory from one question to the next, until their files or options change. For one thread at
// a time.
class Workbench {
 public:
  explicit Workbench(const Settings& settings = {});
  Workbench(const Workbench&) = delete;
  Workbench& operator=(const Workbench&) = delete;
  ~Workbench();

  Outline outline(const Mapping& mapping);
  // A text that changes when a file that the mapping reads does. It opens none of them.
  std::string stamp(const Mapping& mapping);
  // The first records, with all that they link to.
  Preview preview(const Mapping& mapping, const std::string& dataset, std::size_t records);
  LinkProposal propose_link(const Mapping& mapping, const std::string& parent, const std::string& child);
  Wiring wiring(const Mapping& mapping);
  // Makes the edits in turn, as one change. Each reference that they do not touch means afterwards what it meant
  // before, or else the result has a question, or the change is refused.
  Edited edit(const Mapping& mapping, const std::vector<MappingEdit>& edits);
  // `key` leads to the key that names a source, a step or a field. Refuses a name that would change what any
  // reference means.
  Renaming rename(const Mapping& mapping, const std::vector<std::string>& key, const std::string& name);

  // The datasets that a file could give. `file` is relative to `folder`, as a source's path is to its mapping's.
  FileContents contents(const std::filesystem::path& folder, const std::string& file);
  // Saves the types that a source's data has, as a file for its option `schema`. Unless it `replaces`, it says false
  // and saves nothing where another saved schema has that name. Any other file is never replaced.
  bool pin_structure(const Mapping& mapping, const std::string& source, const std::string& file, bool replaces);
  // For each struct of the sources that occurs, and for the `unfolded` among those that do not.
  std::vector<AllowedOutline> allowed_fields(const Mapping& mapping, const std::vector<NamePath>& unfolded);
  // These two are about the dataset's first target that has a schema, or else its first.
  TargetSchema target_schema(const Mapping& mapping, const SchemaQuestion& question);
  Written written(const Mapping& mapping, const std::string& dataset, std::size_t records);
  // Those of `written`, for every target that has a schema.
  std::vector<Diagnostic> violations(const Mapping& mapping, std::size_t records);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

struct FunctionHelp {
  std::string name;
  std::string signature;
  std::string summary;
};

std::vector<FunctionHelp> function_help();
// The ways to write by an XSD or a JSON Schema, of which there is at least one. `file` is relative to `folder`.
std::vector<SchemaUse> schema_uses(const std::filesystem::path& folder, const std::string& file);
// Whether the extension is that of a format.
bool is_data_file(const std::string& path);

// From now on, no job of this process reads or writes outside the folder, or reaches a server. Call it before other
// threads start.
void confine_to(const std::filesystem::path& folder);
// Throws if a job could not use the path.
void check_within_reach(const std::string& path);

}  // namespace treefold
