#include <stdexcept>

#include "fuzz/targets/targets.h"
#include "unit/values/xml_trace.h"

namespace treefold::fuzz {

void try_xml_tokens(std::string_view input) {
  const std::string expected = XmlTrace::of(input, XmlParser::Engine::expat_alone);
  // The second size cuts every token somewhere.
  for (const std::size_t piece : {input.size(), 1 + (input.size() % 23)}) {
    const std::string found = XmlTrace::of(input, XmlParser::Engine::fastest, piece);
    if (found == expected) continue;
    throw std::logic_error(fmt::format("in pieces of {}:\n{}but expat alone says:\n{}", piece, found, expected));
  }
}

}  // namespace treefold::fuzz
