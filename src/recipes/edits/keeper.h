// Makes every reference that an edit has not touched mean what it meant before. It has no rules of scope of its own:
// it binds the edited mapping, tries other spellings for what fails or has come to mean something else, and binds
// again, until all is as it was or no spelling is left.
#pragma once

#include "recipes/edits/spellings.h"

namespace treefold::edits {

struct Change {
  std::string message;
  Serial scalar = kNoSerial;  // if it has a place
};

struct KeepingRules {
  bool unions_may_change = false;  // a union's columns may gain and lose inputs
  bool fields_may_go = true;
  bool rows_stay = false;  // a node gains a source, and yet has the rows that it had
  std::string unfinished;  // a step whose errors the user sees, and is about to mend
  std::string redefined;   // a step whose own fields are meant to get other values
  NewNames new_names;      // those that the edit itself gives
};

struct Kept {
  Bindings bindings;
  std::vector<Change> changes;  // that could not be prevented
};

// `bind` binds the tree as it then is.
Kept keep_meaning(const Bindings& before, MappingTree& tree, const KeepingRules& rules,
                  const std::function<Bindings()>& bind);

}  // namespace treefold::edits
