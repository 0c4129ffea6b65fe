// Documents that edits build from nothing, made a column at a time.
//
// Where every edit sets a value for every row, the paths alone give the documents' layout. So they can be nested like
// any other records and then encoded, with no walk down a tree for each value.
#pragma once

#include "steps/modify/edit.h"

namespace treefold {

// What an `Editor` would make of `documents`, with the rows from one of `groups` to the next for each. Nothing if
// that depends on the data, or is an error.
std::optional<Column> build_documents(std::span<const Edit> edits, const Column& documents,
                                      std::span<const Column> columns, std::span<const Offset> groups);

}  // namespace treefold
