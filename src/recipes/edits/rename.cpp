// Renaming asks the binder, and has no rules of scope of its own. The definition gets its new name, and then so does
// each mention of the old one that fails or comes to mean something else, until there is none.
#include <set>

#include "base/strings.h"
#include "expr/lexer.h"
#include "recipes/workbench/draft.h"
#include "steps/node/names.h"
#include "values/type_text.h"

namespace treefold {
namespace {

using Part = ScalarEdit::Part;
using WordPlace = std::pair<std::size_t, std::size_t>;  // a scalar's number, and a word's within it

struct ScalarWord {
  std::string name;
  std::size_t offset = 0;
  std::size_t length = 0;
};

// Gives the scalar a text of its own to point into, whose name is its number.
void stand_alone(Text& text, std::size_t number) {
  std::string line = text.value;
  std::ranges::replace_if(line, is_space, ' ');
  text.span = {std::make_shared<SourceText>(std::to_string(number), std::move(line)), 0, text.value.size()};
}

std::vector<ScalarWord> words_of(const std::string& value) {
  std::vector<ScalarWord> words;
  Text text{value};
  text.span = {std::make_shared<SourceText>("", value), 0, value.size()};
  try {
    for (Lexer lexer(text); lexer.peek().form != Token::Form::end; lexer.advance()) {
      const Token& token = lexer.peek();
      if (token.form != Token::Form::word && token.form != Token::Form::quoted_name) continue;
      words.push_back({token.value, token.offset, token.span.length});
    }
  } catch (const Error&) {
    return words;  // the rest is no expression
  }
  return words;
}

class Renamer {
 public:
  Renamer(const Mapping& mapping, const std::vector<std::string>& key, std::string name, DraftMemory& memory)
      : mapping_(&mapping), memory_(&memory), syntax_(parse_mapping(mapping)), key_(key), new_(std::move(name)) {
    if (key.size() < 2 || new_.empty()) throw mapping_error("bad-name", {}, "a name cannot be empty");
    old_ = key.back();
    for (YamlEntry& step : syntax_.steps) {
      add_scalar(step.key, {"steps", step.key.value}, Part::key);
      collect(step.value, {"steps", step.key.value}, false);
    }
  }

  Renaming rename() {
    const Findings before = bind();
    Renaming renaming{.unchecked = before.failed_steps};
    rename_definition(renaming);
    Findings after = bind();
    while (rename_changed(before, after)) after = bind();
    for (const auto& [place, message] : after.errors) {
      if (!before.errors.contains(place)) throw refusal(message);
    }
    for (const auto& [place, meaning] : after.meanings) {
      if (!has_changed(place, before, after)) continue;
      throw refusal(fmt::format("{} would come to mean something else", excerpt(scalars_[place.first].original)));
    }
    for (const Scalar& scalar : scalars_) {
      if (scalar.text->value != scalar.original)
        renaming.edits.push_back({scalar.path, scalar.part, scalar.text->value});
    }
    return renaming;
  }

 private:
  struct Scalar {
    Text* text = nullptr;
    std::string original;
    std::vector<std::string> path;
    Part part = Part::value;
    bool is_plain_name = false;  // and not an expression
  };
  struct Findings {
    std::map<WordPlace, std::string> errors;  // for each word that one covers
    std::map<WordPlace, std::string> meanings;
    std::vector<std::string> failed_steps;
  };

  void add_scalar(Text& text, std::vector<std::string> path, Part part, bool in_link = false) {
    stand_alone(text, scalars_.size());
    scalars_.push_back({&text, text.value, std::move(path), part, part == Part::key && !in_link});
  }

  void collect(Yaml& yaml, const std::vector<std::string>& path, bool in_link) {
    if (yaml.is_scalar() && in_link) {
      yaml.entries = {{yaml.text, yaml_scalar(yaml.text)}};
      yaml.form = Yaml::Form::map;
      add_scalar(yaml.entries.front().key, path, Part::own_side);
      add_scalar(yaml.entries.front().value.text, path, Part::parent_side);
      return;
    }
    add_scalar(yaml.text, path, Part::value);
    std::vector<std::string> inner = path;
    inner.emplace_back();
    for (std::size_t i = 0; i < yaml.items.size(); ++i) {
      inner.back() = std::to_string(i);
      collect(yaml.items[i], inner, in_link);
    }
    // In a list, a map's keys are the names of fields.
    const bool has_options = !is_digit(path.back()[0]) && path.back() != "fields";
    for (YamlEntry& entry : yaml.entries) {
      inner.back() = entry.key.value;
      add_scalar(entry.key, inner, Part::key, in_link);
      collect(entry.value, inner, has_options && !in_link && entry.key.value == "link");
    }
  }

  void rename_definition(Renaming& renaming) {
    const auto scalar =
        std::ranges::find_if(scalars_, [&](const Scalar& one) { return one.part == Part::key && one.path == key_; });
    if (key_.size() == 2) rename_dataset(renaming);
    if (scalar != scalars_.end()) {
      set_text(scalar - scalars_.begin(), new_);
    } else if (renaming.edits.empty()) {
      throw mapping_error("bad-name", {}, fmt::format("the mapping has no {}", join(key_, ".")));
    }
  }

  void rename_dataset(Renaming& renaming) {
    if (std::ranges::count(Draft(*mapping_, syntax_, *memory_).catalog().names(), new_) > 0) {
      throw refusal("a source or a step has that name");
    }
    syntax_.language.add_dataset(new_);
    for (EndpointSyntax& source : syntax_.sources) {
      if (source.dataset.value != old_) continue;
      source.dataset.value = new_;
      renaming.edits.push_back({key_, Part::key, new_});
    }
    std::set<std::string> targets;
    for (const EndpointSyntax& target : syntax_.targets) targets.insert(target.dataset.value);
    for (const std::string& target : targets) {
      if (!equal_ignoring_case(target, old_) && !target.starts_with(old_ + ".")) continue;
      renaming.edits.push_back({{"targets", target}, Part::key, new_ + target.substr(old_.size())});
    }
  }

  void set_text(std::size_t number, std::string value) {
    scalars_[number].text->value = std::move(value);
    stand_alone(*scalars_[number].text, number);
  }

  // A name with spaces may stand without quotes where no expression is read.
  [[nodiscard]] std::vector<ScalarWord> words(std::size_t number) const {
    const Scalar& scalar = scalars_[number];
    const std::string& value = scalar.text->value;
    if (scalar.is_plain_name || value.empty() || value == old_) return {{value, 0, value.size()}};
    return words_of(value);
  }

  // The words that a stretch of a scalar touches; at least one.
  [[nodiscard]] std::vector<WordPlace> places(const std::optional<MappingPlace>& place) const {
    if (!place || place->file.empty() || !std::ranges::all_of(place->file, is_digit)) return {{scalars_.size(), 0}};
    const std::size_t number = std::stoul(place->file);
    const std::string_view value = scalars_.at(number).text->value;
    const std::vector<ScalarWord> all = words(number);
    std::vector<WordPlace> found;
    for (std::size_t i = 0; i < all.size(); ++i) {
      const std::size_t column = count_characters(value.substr(0, all[i].offset)) + 1;
      if (column >= place->column && column < place->column + place->length) found.emplace_back(number, i);
    }
    if (found.empty()) found.emplace_back(number, all.size());
    return found;
  }

  Findings bind() {
    Findings findings;
    const MeaningListener listener([&](const Span& name, const Expr& value) {
      findings.meanings[places(name.place()).front()] = neutral(value.name + ", " + value.origin);
    });
    Draft draft(*mapping_, syntax_, *memory_);
    for (const YamlEntry& step : syntax_.steps) {
      try {
        draft.catalog().outputs(step.key.value, step.key.span);
      } catch (const Error& error) {
        findings.failed_steps.push_back(step.key.value);
        for (const Diagnostic& diagnostic : error.diagnostics()) {
          for (const WordPlace& place : places(diagnostic.span)) findings.errors.emplace(place, diagnostic.message);
        }
      }
    }
    return findings;
  }

  // The same for a description with the old name and with the new.
  [[nodiscard]] std::string neutral(std::string text) const {
    std::erase(text, '"');
    for (const std::string& name : old_.size() > new_.size() ? std::array{old_, new_} : std::array{new_, old_}) {
      for (std::size_t at = 0; (at = text.find(name, at)) != std::string::npos; ++at)
        text.replace(at, name.size(), "\1");
    }
    return text;
  }

  static bool has_changed(const WordPlace& place, const Findings& before, const Findings& after) {
    if (after.errors.contains(place)) return !before.errors.contains(place);
    return before.meanings.contains(place) && after.meanings.contains(place) &&
           before.meanings.at(place) != after.meanings.at(place);
  }

  // Says whether there was any.
  bool rename_changed(const Findings& before, const Findings& after) {
    std::vector<std::pair<std::size_t, std::string>> texts;
    for (std::size_t number = 0; number < scalars_.size(); ++number) {
      const std::vector<ScalarWord> all = words(number);
      std::string value = scalars_[number].text->value;
      for (std::size_t i = all.size(); i-- > 0;) {
        if (!equal_ignoring_case(all[i].name, old_) || !has_changed({number, i}, before, after)) continue;
        value.replace(all[i].offset, all[i].length, scalars_[number].is_plain_name ? new_ : spell_name(new_));
      }
      if (value != scalars_[number].text->value) texts.emplace_back(number, std::move(value));
    }
    for (auto& [number, value] : texts) set_text(number, std::move(value));
    return !texts.empty();
  }

  [[nodiscard]] Error refusal(const std::string& reason) const {
    return mapping_error("bad-name", {}, fmt::format("'{}' cannot be renamed to '{}': {}", old_, new_, reason));
  }

  const Mapping* mapping_;
  DraftMemory* memory_;
  MappingSyntax syntax_;  // whose steps `scalars_` point into
  std::vector<std::string> key_;
  std::string old_;
  std::string new_;
  std::vector<Scalar> scalars_;
};

}  // namespace

Renaming Workbench::rename(const Mapping& mapping, const std::vector<std::string>& key, const std::string& name) {
  const MemoryScope scope(state_->context->memory);
  return Renamer(mapping, key, name, *state_).rename();
}

}  // namespace treefold
