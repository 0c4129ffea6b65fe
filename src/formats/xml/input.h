// An XML file as UTF-8. Its character set is the option `encoding`, or else what its byte order mark or its
// declaration says.
#pragma once

#include "formats/format.h"

namespace treefold {

std::unique_ptr<InputStream> open_xml_text(const Reading& reading, std::size_t file, InputFile::OnRead on_read);

}  // namespace treefold
