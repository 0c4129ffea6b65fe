// A mapping's YAML while it is edited. Each scalar, key and collection has a serial number in place of its span, which
// it keeps wherever it is moved and whatever its text becomes. So the binder's findings before and after an edit can
// be matched, and the edit can be spliced into the text as it was written.
#pragma once

#include <map>

#include "recipes/edits/nodes.h"

namespace treefold::edits {

using Serial = std::size_t;
inline constexpr Serial kNoSerial = 0;

Serial serial_of(const Span& span);
Serial serial_of(const std::optional<MappingPlace>& place);

class MappingTree {
 public:
  explicit MappingTree(const Mapping& mapping);

  Yaml& root() { return root_; }
  // Gives new parts their numbers, and makes each span point into the present text of its scalar.
  void number();
  // `link: id` and `name: {type: ...}` use one word for two things, of which only one may have to change. These two
  // give each a scalar of its own, and make them one again where they are still the same.
  void spell_out();
  void abbreviate();
  // For a field that has options and no value.
  void spell_out_value(const Item& item);
  // The second scalar that `spell_out` has for this one, or kNoSerial.
  [[nodiscard]] Serial twin_of(Serial serial) const { return twins_.contains(serial) ? twins_.at(serial) : kNoSerial; }

  [[nodiscard]] std::string text() const;

 private:
  Span twin_span(const Span& span);

  std::string text_;
  Yaml original_;
  Yaml root_;
  std::vector<Span> origins_;  // by serial
  std::map<Serial, Serial> twins_;
};

// Of every node and every key.
template <class Visit>
void each_text(Yaml& yaml, const Visit& visit) {
  visit(yaml.text);
  for (Yaml& item : yaml.items) each_text(item, visit);
  for (YamlEntry& entry : yaml.entries) {
    visit(entry.key);
    each_text(entry.value, visit);
  }
}

struct ScalarPlace {
  Text* text = nullptr;
  MappingPath path;  // as the YAML has it, and for a key with that key
  bool is_key = false;
};

std::map<Serial, ScalarPlace> scalars_in(Yaml& yaml);
// For a message: "`having` of Order.lines".
std::string describe_path(const MappingPath& path);

}  // namespace treefold::edits
