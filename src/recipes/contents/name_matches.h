// Proposes incoming fields for the members of a schema that are not mapped, by their names.
#pragma once

#include "recipes/contents/schema_members.h"
#include "steps/catalog.h"

namespace treefold {

// Each field is proposed once at most, and none that the step uses already. Where several members or fields would do
// equally well, none is proposed.
std::vector<NameMatch> match_names(const SchemaMember& record, bool is_xml, const GivenField& step,
                                   std::span<const Dataset> inputs);

}  // namespace treefold
