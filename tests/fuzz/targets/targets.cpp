#include "fuzz/targets/targets.h"

#include <map>

#include "base/memory.h"
#include "treefold/diagnostic.h"

namespace treefold::fuzz {

void try_input(std::string_view target, std::string_view input) {
  static const std::map<std::string_view, void (*)(std::string_view)> targets{{"expression", try_expression},
                                                                              {"path", try_path},
                                                                              {"mapping", try_mapping},
                                                                              {"avro", try_avro},
                                                                              {"xlsx", try_xlsx},
                                                                              {"json", try_json},
                                                                              {"xml", try_xml},
                                                                              {"xml-tokens", try_xml_tokens},
                                                                              {"xsd", try_xsd},
                                                                              {"json-schema", try_json_schema},
                                                                              {"csv", try_csv}};
  const MemoryScope scope(make_memory_pool(std::size_t{128} << 20));
  try {
    targets.at(target)(input);
  } catch (const Error& error) {
    for (const Diagnostic& diagnostic : error.diagnostics()) render(diagnostic);
  }
}

}  // namespace treefold::fuzz
