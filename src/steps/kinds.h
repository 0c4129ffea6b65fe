// The kinds of step. Each has a folder, and a line in the table in kinds.cpp.
#pragma once

#include "steps/catalog.h"

namespace treefold {

// Adds the step's stages to the catalog, or throws all of its errors.
void bind_step(const YamlEntry& step, Catalog& catalog);

void bind_hierarchy(const YamlEntry& step, Catalog& catalog);
void bind_extract(const YamlEntry& step, Catalog& catalog);
void bind_flatten(const YamlEntry& step, Catalog& catalog);
void bind_unnest(const YamlEntry& step, Catalog& catalog);
void bind_from(const YamlEntry& step, Catalog& catalog);
void bind_modify(const YamlEntry& step, Catalog& catalog);
void bind_pack(const YamlEntry& step, Catalog& catalog);
void bind_rank(const YamlEntry& step, Catalog& catalog);
void bind_route(const YamlEntry& step, Catalog& catalog);
void bind_sequence(const YamlEntry& step, Catalog& catalog);
void bind_union(const YamlEntry& step, Catalog& catalog);

}  // namespace treefold
