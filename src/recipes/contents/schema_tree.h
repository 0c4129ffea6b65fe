// The tree of a target's schema, with what a step has mapped of it and what it still lacks.
#pragma once

#include "recipes/contents/schema_members.h"

namespace treefold {

TargetSchema schema_tree(const SchemaMember& record, bool is_xml, const SchemaQuestion& question,
                         std::vector<NameMatch> matches);

}  // namespace treefold
