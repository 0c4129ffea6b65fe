// The ways in which a reference might be written after an edit, to mean what it meant before. The binder decides.
#pragma once

#include "recipes/edits/meaning.h"

namespace treefold::edits {

// Of datasets and fields, from the old name or path to the new.
using NewNames = std::set<std::pair<std::string, std::string>>;

NewNames new_names(const Bindings& before, const Bindings& after);

// The likeliest come first. `written` is how `reference`, which is one of `before`, stands there.
std::vector<std::string> spellings_of(const Reference& reference, const std::string& written, const Bindings& before,
                                      const Bindings& after);

// Where `word` stands in `text` as a whole name, in double quotes or not: the offsets and lengths.
std::vector<std::pair<std::size_t, std::size_t>> find_word(std::string_view text, std::string_view word);

}  // namespace treefold::edits
