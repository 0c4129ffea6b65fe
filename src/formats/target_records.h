// From a dataset's records to those that a file holds, by the options `value`, `partition_by` and `schema`.
#pragma once

#include "formats/format.h"
#include "formats/partitioning.h"

namespace treefold {

class TargetRecords {
 public:
  // Gives `writing` its type and its contract. It must outlive this. `misfits` is as in `fit_to_schema`.
  TargetRecords(const Format& format, const Partitioning& partitioning, Writing& writing, ErrorList* misfits = nullptr);

  [[nodiscard]] Batch of(const Batch& batch) const;
  [[nodiscard]] bool are_unchanged() const { return !value_ && !chosen_type_ && !fit_; }

 private:
  void choose_value(const Yaml& option);
  void choose_fields(const Partitioning& partitioning);
  void apply_schema(ErrorList* misfits);

  const Format* format_;
  Writing* writing_;
  std::optional<std::size_t> value_;  // the column that stands for the record
  TypePtr chosen_type_;               // null where all fields are written
  std::vector<std::size_t> chosen_;
  std::function<Column(const Column&)> fit_;
};

}  // namespace treefold
