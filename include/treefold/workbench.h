// What an editor asks about a mapping while it is being written. All of it throws `Error`.
#pragma once

#include <memory>

#include "treefold/job.h"

namespace treefold {

struct OutlineField {
  std::string name;
  std::string spelling;  // in an expression
  std::string type;      // without the fields of its structs
  bool repeats = false;  // an array or a map, whose `fields` are those of its innermost elements
  std::vector<OutlineField> fields;
};

struct OutlineDataset {
  std::string name;
  std::string owner;  // the source or the step
  std::vector<OutlineField> fields;
};

// An unfinished mapping has one too, of the datasets that have no errors.
struct Outline {
  std::vector<OutlineDataset> datasets;
  std::vector<Diagnostic> diagnostics;
};

struct Preview {
  std::vector<std::string> records;  // as JSON
  bool is_all = true;                // the dataset has no more
  // False where something that needs all rows, such as a group or a sort, was given only the first ones.
  bool is_exact = true;
};

struct LinkProposal {
  std::vector<std::pair<std::string, std::string>> keys;  // the child's column and the parent's; none if unsure
  std::string reason;
};

// A new text for one scalar of a mapping.
struct ScalarEdit {
  // The last two are the sides of a `link` that was written as one name.
  enum class Part : std::uint8_t { value, key, own_side, parent_side };

  std::vector<std::string> path;  // keys and indexes, as they are before any edit
  Part part = Part::value;
  std::string text;
};

struct Renaming {
  std::vector<ScalarEdit> edits;
  std::vector<std::string> unchecked;  // steps with errors, in which a reference may have been missed
};

// Keeps the sources in memory from one question to the next, until their files or options change. For one thread at
// a time.
class Workbench {
 public:
  explicit Workbench(const Settings& settings = {});
  Workbench(const Workbench&) = delete;
  Workbench& operator=(const Workbench&) = delete;
  ~Workbench();

  Outline outline(const Mapping& mapping);
  // The first records, with all that they link to.
  Preview preview(const Mapping& mapping, const std::string& dataset, std::size_t records);
  LinkProposal propose_link(const Mapping& mapping, const std::string& parent, const std::string& child);
  // `key` leads to the key that names a source, a step or a field. Refuses a name that would change what any
  // reference means.
  Renaming rename(const Mapping& mapping, const std::vector<std::string>& key, const std::string& name);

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
// Whether the extension is that of a format.
bool is_data_file(const std::string& path);

// From now on, no job of this process reads or writes outside the folder, or reaches a server. Call it before other
// threads start.
void confine_to(const std::filesystem::path& folder);
// Throws if a job could not use the path.
void check_within_reach(const std::string& path);

}  // namespace treefold
