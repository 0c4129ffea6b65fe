// Params, functions and their arguments are put into expressions before the binder sees them, so their uses are found
// among the tokens.
#pragma once

#include "recipes/edits/tree.h"

namespace treefold::edits {

// Gives the uses of each of those whose name is another in `now` than in `before` the new name.
void follow_definitions(Yaml before, Yaml& now);

}  // namespace treefold::edits
