// Texts that change when files do. They are made of names, sizes and times, so no file is opened.
#pragma once

#include "mapping/mapping.h"

namespace treefold {

// Of a source's files and its schema. Throws if they cannot be found, or have no preview.
std::string stamp_of(const EndpointSyntax& source, const std::filesystem::path& folder);

// Of all that the mapping reads. What cannot be found counts with the reason.
std::string stamp_of(const MappingSyntax& mapping, const std::filesystem::path& folder);

}  // namespace treefold
