// XML documents, whose records are the root element or the matches of `split`.
#pragma once

#include "formats/format.h"

namespace treefold {

Format xml_format();

std::unique_ptr<Reader> make_xml_reader(Reading& reading);
std::unique_ptr<Writer> make_xml_writer(const Writing& writing);

}  // namespace treefold
