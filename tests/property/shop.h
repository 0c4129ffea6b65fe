// A shop whose customers, orders and items all have `id`, `name` and `status`, as documents and as three tables, and
// random mappings over it. No value occurs twice, so a reference that slips to another level shows.
#pragma once

#include "property/random.h"
#include "property/seeds.h"

namespace property {

void write_shop(const Folder& folder);

// Its step Out nests the three levels, and the steps Later and Flat read that. Most lines end in a comment of their
// own.
std::string random_shop_mapping(Random& random);

}  // namespace property
