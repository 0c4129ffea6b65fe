// Puts some records through the writers of their targets, to learn what these would say. No file is touched.
#pragma once

#include "steps/catalog.h"
#include "values/batch.h"

namespace treefold {

// The warnings and errors. Databases are left out, and so are targets with a `schema`, which may ask for records
// that a sample lacks.
std::vector<Diagnostic> try_writing(const std::string& dataset, const Batch& records, const MappingSyntax& mapping,
                                    Catalog& catalog, Context& context);

}  // namespace treefold
