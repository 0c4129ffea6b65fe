// A source's or a target's format and compression, from its options or else its path. All throw mapping errors.
#pragma once

#include <string>

#include "formats/format.h"

namespace treefold {

// Null if the extension names none.
const Format* format_of_path(const std::string& path);
// `for_streams` is the name of the format that a pipe has unless it is told otherwise.
const Format& choose_format(const Yaml& options, const std::string& path, const Span& span,
                            std::string_view for_streams);
Compression choose_compression(const Yaml& options, const std::string& path);

enum class Direction : std::uint8_t { source, target };

// Refuses keys that no format knows. `owner` reads as "the source Orders".
void check_option_names(const Yaml& options, Direction side, std::string_view owner);
// Refuses keys that belong to other formats.
void check_options(const Yaml& options, const Format& format, Direction side, std::string_view owner);

}  // namespace treefold
