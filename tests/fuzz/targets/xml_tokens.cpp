#include <stdexcept>

#include "fuzz/targets/targets.h"
#include "unit/values/xml_trace.h"

namespace treefold::fuzz {

void try_xml_tokens(std::string_view input) {
  // The second size cuts every token somewhere.
  for (const std::size_t piece : {input.size(), 1 + (input.size() % 23)}) {
    const auto [found, expected] = XmlTrace::of(input, piece);
    if (found == expected) continue;
    throw std::logic_error(fmt::format("in pieces of {}:\n{}but expat alone says:\n{}", piece, found, expected));
  }
}

}  // namespace treefold::fuzz
