// What the cells of a workbook's sheets refer to.
#pragma once

#include "base/yaml.h"
#include "formats/xlsx/archive.h"
#include "formats/xlsx/numbers.h"
#include "values/column.h"

namespace treefold {

struct Workbook {
  // `sheet` is the option, or null for the first.
  Workbook(const InputFile& file, const Yaml* sheet, const Context& context);

  Archive archive;
  std::vector<std::string> sheet_names;
  std::string sheet_part;
  bool counts_from_1904 = false;
  std::vector<NumberStyle> styles;
  Column shared_strings;
};

}  // namespace treefold
