// ORC, through liborc. Arrow's adapter for it has no times, and only timestamps from 1677 to 2262.
#pragma once

#include "formats/format.h"

namespace treefold {

std::unique_ptr<Reader> make_orc_reader(Reading& reading);
std::unique_ptr<Writer> make_orc_writer(const Writing& writing);

inline Format orc_format() {
  return {.name = "orc", .extensions = {".orc"}, .make_reader = make_orc_reader, .make_writer = make_orc_writer};
}

}  // namespace treefold
