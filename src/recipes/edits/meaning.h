// What a reference or a field stands for, in terms that no new name and no move can change: the serial numbers of the
// source, the computed field and the rows that its value comes from. A copy means what it copies.
#pragma once

#include "recipes/edits/bindings.h"

namespace treefold::edits {

// Only to be compared. A column of a union has one for each input that gives it.
using Meaning = std::set<std::string>;

Meaning meaning_of(const Bindings& bindings, const Reference& reference);
// Of a dataset alone, too.
Meaning meaning_of(const Bindings& bindings, const FieldAddress& field);

// The dataset or the step that is `name` in `before`.
std::optional<std::string> same_dataset(const Bindings& before, const std::string& name, const Bindings& after);
// With the fields of structs and arrays, up to some thousands.
std::vector<FieldAddress> fields_in(const Bindings& bindings, const std::string& dataset);
// The columns of the inputs that a step other than `from` hands on as `field`.
std::vector<FieldAddress> passed_on_as(const Bindings& bindings, const FieldAddress& field);

}  // namespace treefold::edits
