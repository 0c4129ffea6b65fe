// The mode `edges`: recursive documents as a row for each node.
#pragma once

#include "steps/catalog.h"

namespace treefold::hierarchy {

void bind_edges(const YamlEntry& step, Catalog& catalog);

}  // namespace treefold::hierarchy
