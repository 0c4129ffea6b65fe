// What the workbench sees in a mapping: the datasets' fields, the problems, and the first records.
#pragma once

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
  // Not 0 where there are fewer records than were asked for, since only so many rows of the input were tried.
  std::size_t rows_tried = 0;
  // What the steps on the way and the dataset's targets said of these records. The outline has those of the sources.
  std::vector<Diagnostic> diagnostics;
  bool is_all_checked = true;  // no later row could add to them
};

}  // namespace treefold
