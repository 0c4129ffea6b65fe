// Which rows a node sees, how it names their fields, and how it comes to see more.
#pragma once

#include "recipes/edits/editor.h"

namespace treefold::edits {

// A source of a node, or of one above it.
struct Sight {
  Standing standing;
  MappingPath node;
};

// The nearest come first.
std::vector<Sight> sights_of(Editor& editor, const MappingPath& node);
// The nearest whose rows are `rows`, or lie below them.
std::optional<Sight> sight_of(Editor& editor, const MappingPath& node, const FieldAddress& rows);

bool has_rows(const Bindings& bindings, const FieldAddress& field);
// The dataset or the array that has one value of the field in each row.
FieldAddress rows_of(const Bindings& bindings, FieldAddress field);
// The names that a node's fields have, with those that its wildcards give.
Words names_in(Editor& editor, const MappingPath& node);

// `field` lies in `rows`, which the node must see. It is qualified unless those are the node's only rows.
std::string spell_field(Editor& editor, const MappingPath& node, const FieldAddress& field, const FieldAddress& rows);
// Before a node's rows change, or a wildcard leaves it, `*` has to say whose fields it copies.
std::string qualified_wildcard(Editor& editor, const MappingPath& node, const std::string& wildcard);

// These give the columns of `rows` that link them, which the output does not need again.
// Makes `rows` the source of a nested node, tied to its parent.
Words stand_on(Editor& editor, const MappingPath& node, const FieldAddress& rows);
// Gives the node these rows in whichever way suits it, unless it sees them.
Words reach(Editor& editor, const MappingPath& node, const FieldAddress& rows);

// A `*` of the node then copies its fields too, as far as their names are free.
void join_dataset(Editor& editor, const MappingPath& node, const std::string& dataset, const std::string& kind);

}  // namespace treefold::edits
