// Runs a mapping with the installed library: run_mapping ../purchase-orders/mapping.yaml
#include <treefold/job.h>

#include <iostream>

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: run_mapping MAPPING\n";
    return 2;
  }
  try {
    const treefold::Summary summary = treefold::run(treefold::Mapping::load(argv[1]));
    for (const auto& warning : summary.warnings) std::cerr << treefold::render(warning);
    for (const auto& written : summary.written) std::cout << written.dataset << ": " << written.records << " records\n";
  } catch (const treefold::Error& error) {
    for (const auto& diagnostic : error.diagnostics()) std::cerr << treefold::render(diagnostic);
    return static_cast<int>(error.fault());
  }
}
