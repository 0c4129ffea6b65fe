// One sheet of each Excel workbook, as a table.
#pragma once

#include "formats/format.h"

namespace treefold {

Format xlsx_format();

std::unique_ptr<Reader> make_xlsx_reader(Reading& reading);

}  // namespace treefold
