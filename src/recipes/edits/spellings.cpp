#include "recipes/edits/spellings.h"

#include "base/strings.h"

namespace treefold::edits {
namespace {

// The fields of `dataset` in `after` that are `field` of `before`. One that has kept its name comes first.
std::vector<FieldAddress> same_fields(const FieldAddress& field, const Bindings& before, const std::string& dataset,
                                      const Bindings& after) {
  const Meaning wanted = meaning_of(before, field);
  FieldAddress unchanged = field;
  unchanged.front() = dataset;
  if (meaning_of(after, unchanged) == wanted) return {unchanged};
  std::vector<FieldAddress> fields = fields_in(after, dataset);
  std::erase_if(fields, [&](const FieldAddress& other) { return meaning_of(after, other) != wanted; });
  // Of two copies of one column, the new one is the one that was renamed or moved.
  std::ranges::stable_partition(fields, [&](FieldAddress other) {
    other.front() = field.front();
    return !before.type_at(other);
  });
  // It may also have changed for good, as a column of a union does, and still need to be qualified.
  fields.push_back(std::move(unchanged));
  return fields;
}

// Each ending of the words, beginning with that of `usual` words, then the longer and then the shorter.
void add_endings(const Words& words, std::size_t usual, std::vector<std::string>& spellings) {
  usual = std::min(usual, words.size());
  for (std::size_t count = usual; count <= words.size(); ++count)
    spellings.push_back(spell_words(std::span(words).last(count)));
  for (std::size_t count = usual; count-- > 1;) spellings.push_back(spell_words(std::span(words).last(count)));
}

void add_column(const FieldAddress& column, std::size_t usual, const Bindings& after,
                std::vector<std::string>& spellings) {
  Words words = column;
  words.front() = dataset_word(after, column.front());
  add_endings(words, usual, spellings);
  for (const auto& [label, node] : after.nodes) {
    for (const Standing& standing : node.standings) {
      const FieldAddress& rows = standing.levels.back();
      if (standing.alias.empty() || !begins_with(column, rows)) continue;
      Words aliased{standing.alias};
      aliased.insert(aliased.end(), column.begin() + std::ssize(rows), column.end());
      spellings.push_back(spell_words(aliased));
    }
  }
}

void add_outputs(const Reference& reference, const Meaning& wanted, std::size_t usual, const Bindings& after,
                 const std::string& label, const Words& path, std::vector<std::string>& spellings) {
  const auto node = after.nodes.find(label);
  if (node == after.nodes.end()) return;
  for (const BoundOutput& output : node->second.outputs) {
    Words words = path;
    words.push_back(output.name);
    const std::string own = label + "." + output.name;
    // It is tried from each node above, since the reference may have moved too.
    for (std::size_t members = 0; members < reference.address.size(); ++members) {
      const auto rest = std::span(reference.address).last(members);
      bool is_it = false;
      for (std::size_t inside = 1; inside < words.size() && !is_it; ++inside) {
        Reference trial{.kind = Reference::Kind::output, .address = words};
        trial.address.insert(trial.address.end(), rest.begin(), rest.end());
        trial.viewer = join(std::span(words).first(inside), ".");
        is_it = meaning_of(after, trial) == wanted;
      }
      if (!is_it) continue;
      Words whole = words;
      whole.insert(whole.end(), rest.begin(), rest.end());
      add_endings(whole, usual, spellings);
    }
    add_outputs(reference, wanted, usual, after, own, words, spellings);
  }
}

}  // namespace

NewNames new_names(const Bindings& before, const Bindings& after) {
  NewNames names;
  for (const auto& [name, dataset] : before.datasets) {
    const std::optional<std::string> now = same_dataset(before, name, after);
    if (!now) continue;
    names.emplace(dataset_word(before, name), dataset_word(after, *now));
    for (FieldAddress field : fields_in(before, name)) {
      const FieldAddress old = field;
      field.front() = *now;
      if (after.type_at(field) || !after.type_at({field.begin(), field.end() - 1})) continue;
      const FieldAddress moved = same_fields(old, before, *now, after).front();
      names.emplace(old.back(), moved.back());
      names.emplace(spell_words(std::span(old).subspan(1)), spell_words(std::span(moved).subspan(1)));
    }
  }
  std::erase_if(names, [](const auto& pair) { return pair.first == pair.second; });
  return names;
}

std::vector<std::string> spellings_of(const Reference& reference, const std::string& written, const Bindings& before,
                                      const Bindings& after) {
  std::vector<std::string> spellings;
  const std::size_t usual = std::ranges::count(written, '.') + 1;
  const bool is_output = reference.kind == Reference::Kind::output;
  const std::string& first = is_output ? before.nodes.at(reference.viewer).step : reference.address.front();
  const std::optional<std::string> dataset = same_dataset(before, first, after);
  if (!dataset) return spellings;
  if (reference.kind == Reference::Kind::name) return {*dataset};
  if (is_output) {
    add_outputs(reference, meaning_of(before, reference), usual, after, *dataset, {*dataset}, spellings);
    return spellings;
  }
  for (const FieldAddress& field : same_fields(reference.address, before, *dataset, after)) {
    if (reference.kind == Reference::Kind::source) {
      spellings.push_back(spell_source(after, field));
    } else {
      add_column(field, usual, after, spellings);
    }
  }
  return spellings;
}

std::vector<std::pair<std::size_t, std::size_t>> find_word(std::string_view text, std::string_view word) {
  std::vector<std::pair<std::size_t, std::size_t>> places;
  const std::string upper = ascii_upper(text);
  for (std::size_t at = 0; !word.empty() && (at = upper.find(ascii_upper(word), at)) != std::string::npos; ++at) {
    const char left = at > 0 ? text[at - 1] : ' ';
    const char right = at + word.size() < text.size() ? text[at + word.size()] : ' ';
    if (is_word_byte(left) || is_word_byte(right)) continue;
    const std::size_t quotes = left == '"' && right == '"' ? 1 : 0;
    places.emplace_back(at - quotes, word.size() + (2 * quotes));
  }
  return places;
}

}  // namespace treefold::edits
