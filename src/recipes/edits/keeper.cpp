#include "recipes/edits/keeper.h"

#include <ranges>

#include "base/strings.h"
#include "values/type_text.h"

namespace treefold::edits {
namespace {

// A stretch of an untouched scalar that names something.
struct Mention {
  std::size_t offset = 0;  // before the edit
  std::string written;
  // More than one for a name in `using`, and none where only an error shows that it is a name.
  std::vector<const Reference*> references;
  std::string text = written;
  std::set<std::string> tried;
  bool was_wrong = false;
};

struct Scalar {
  ScalarPlace place;
  std::string written;
  std::map<std::size_t, Mention> mentions;  // by offset

  // Of a mention, in the present text.
  [[nodiscard]] std::size_t offset_of(const Mention& mention) const {
    std::size_t offset = mention.offset;
    for (auto other = mentions.begin(); &other->second != &mention; ++other)
      offset += other->second.text.size() - other->second.written.size();
    return offset;
  }

  void write() const {
    place.text->value = written;
    for (const auto& [offset, mention] : mentions | std::views::reverse)
      place.text->value.replace(offset, mention.written.size(), mention.text);
  }
};

std::vector<const Reference*> references_in(const Bindings& bindings, Serial scalar, bool are_rows) {
  std::vector<const Reference*> found;
  for (auto [at, end] = bindings.references.equal_range(scalar); at != end; ++at) {
    if ((at->second.kind == Reference::Kind::rows || at->second.is_implied) == are_rows) found.push_back(&at->second);
  }
  return found;
}

std::set<Meaning> meanings_of(const Bindings& bindings, std::span<const Reference* const> references) {
  std::set<Meaning> meanings;
  for (const Reference* reference : references) meanings.insert(meaning_of(bindings, *reference));
  return meanings;
}

std::string describe_reference(const Reference& reference) {
  return (reference.kind == Reference::Kind::output ? "the output field " : "") + join(reference.address, ".");
}

class Keeper {
 public:
  Keeper(const Bindings& before, MappingTree& tree, const KeepingRules& rules) : before_(&before), rules_(&rules) {
    Yaml old_root = before.root;
    const std::map<Serial, ScalarPlace> old = scalars_in(old_root);
    for (auto& [serial, place] : scalars_in(tree.root())) {
      if (!old.contains(serial) || old.at(serial).text->value != place.text->value ||
          old.at(serial).is_key != place.is_key)
        continue;
      Scalar& scalar = scalars_[serial] = {place, place.text->value};
      for (const Reference* reference : references_in(before, serial, /*are_rows=*/false)) {
        const Mention mention{reference->offset, scalar.written.substr(reference->offset, reference->length)};
        scalar.mentions.emplace(mention.offset, mention).first->second.references.push_back(reference);
      }
    }
  }

  Kept keep(const std::function<Bindings()>& bind) && {
    constexpr int kMostRounds = 500;
    after_ = bind();
    for (int round = 0; round < kMostRounds && try_spellings(); ++round) after_ = bind();
    for (const auto& [serial, scalar] : scalars_) report(serial, scalar);
    for (const auto& [name, dataset] : before_->datasets) {
      if (dataset.owner != rules_->redefined) report_fields(name);
    }
    return {std::move(after_), std::move(changes_)};
  }

 private:
  [[nodiscard]] bool is_same(const Meaning& a, const Meaning& b) const {
    return a == b || (rules_->unions_may_change && std::ranges::find_first_of(a, b) != a.end());
  }

  [[nodiscard]] bool are_same(const std::set<Meaning>& a, const std::set<Meaning>& b) const {
    return std::ranges::equal(a, b, [&](const Meaning& x, const Meaning& y) { return is_same(x, y); });
  }

  [[nodiscard]] std::vector<const Diagnostic*> new_findings(Serial scalar) const {
    std::vector<const Diagnostic*> found;
    for (const Finding& finding : after_.findings) {
      const auto is_it = [&](const Finding& old) {
        return old.scalar == scalar && old.diagnostic.code == finding.diagnostic.code;
      };
      if (finding.scalar == scalar && std::ranges::none_of(before_->findings, is_it))
        found.push_back(&finding.diagnostic);
    }
    return found;
  }

  [[nodiscard]] std::vector<const Reference*> told_now(Serial serial, const Mention& mention) const {
    std::vector<const Reference*> now = references_in(after_, serial, /*are_rows=*/false);
    const std::size_t offset = scalars_.at(serial).offset_of(mention);
    std::erase_if(now, [&](const Reference* reference) { return reference->offset != offset; });
    return now;
  }

  [[nodiscard]] bool has_failed(const Scalar& scalar) const {
    return scalar.place.path.size() > 1 && after_.failed.contains(scalar.place.path[1]);
  }

  [[nodiscard]] bool is_wrong(Serial serial, const Mention& mention) const {
    const Scalar& scalar = scalars_.at(serial);
    const std::vector<const Reference*> now = told_now(serial, mention);
    if (!mention.references.empty() && (!now.empty() || !has_failed(scalar)))
      return !are_same(meanings_of(*before_, mention.references), meanings_of(after_, now));
    // The binder stops at a scalar's first error, so nothing is known of what comes after it.
    const std::string_view text = scalar.place.text->value;
    const std::size_t first = count_characters(text.substr(0, scalar.offset_of(mention))) + 1;
    return std::ranges::any_of(new_findings(serial), [&](const Diagnostic* finding) {
      return !finding->span || (finding->span->column < first + count_characters(mention.text) &&
                                first < finding->span->column + std::max<std::size_t>(finding->span->length, 1));
    });
  }

  // An error that is told at another place, as a loop is, may come of a name that the binder did not get to.
  [[nodiscard]] bool has_lost_its_name(Serial serial, const Mention& mention) const {
    if (mention.references.empty() || !mention.tried.empty() || !told_now(serial, mention).empty()) return false;
    const std::string& name = mention.references.back()->address.back();
    const auto is_renamed = [&](const auto& names) {
      return (name == names.first || name.ends_with("." + names.first));
    };
    if (std::ranges::none_of(rules_->new_names, is_renamed)) return false;
    const std::vector<std::string> all = spellings_of(*mention.references.back(), mention.written, *before_, after_);
    return !all.empty() && std::ranges::count(all, mention.written) == 0;
  }

  const NewNames& names() {
    if (!names_) {
      names_ = new_names(*before_, after_);
      names_->insert(rules_->new_names.begin(), rules_->new_names.end());
    }
    return *names_;
  }

  // Paths, `except` and the options of targets are no expressions, and the binder does not tell of their names.
  void add_plain_mentions(Scalar& scalar) {
    for (const auto& [old, name] : names()) {
      for (const auto [offset, length] : find_word(scalar.written, old)) {
        const auto overlaps = [&](const auto& other) {
          return other.first < offset + length && offset < other.first + other.second.written.size();
        };
        if (std::ranges::none_of(scalar.mentions, overlaps))
          scalar.mentions.emplace(offset, Mention{offset, scalar.written.substr(offset, length)});
      }
    }
  }

  std::vector<std::string> candidates(const Mention& mention) {
    std::vector<std::string> all{mention.written};
    if (!mention.references.empty())
      std::ranges::move(spellings_of(*mention.references.back(), mention.written, *before_, after_),
                        back_inserter(all));
    for (const auto& [old, name] : names()) {
      for (const auto [offset, length] : find_word(mention.written, old)) {
        for (const std::string& spelt : {spell_name(name), name})
          all.push_back(std::string(mention.written).replace(offset, length, spelt));
      }
    }
    return all;
  }

  // Says whether any text has changed.
  bool try_spellings() {
    names_.reset();
    std::vector<std::pair<Scalar*, Mention*>> wrong;
    bool has_progress = false;
    for (auto& [serial, scalar] : scalars_) {
      if (!new_findings(serial).empty()) add_plain_mentions(scalar);
      for (auto& [offset, mention] : scalar.mentions) {
        if (is_wrong(serial, mention) || has_lost_its_name(serial, mention)) {
          wrong.emplace_back(&scalar, &mention);
          mention.was_wrong = true;
        } else if (mention.was_wrong && !told_now(serial, mention).empty()) {
          has_progress |= mended_.insert(&mention).second;
        }
      }
    }
    bool has_changed = false;
    for (const auto& [scalar, mention] : wrong) {
      // What failed while the field that it reads was still wrong may work now.
      if (has_progress) mention->tried.clear();
      mention->tried.insert(mention->text);
      const std::vector<std::string> all = candidates(*mention);
      const auto next = std::ranges::find_if(all, [&](const auto& text) { return !mention->tried.contains(text); });
      const std::string& text = next == all.end() ? mention->written : *next;
      has_changed |= std::exchange(mention->text, text) != text;
    }
    for (const auto& [scalar, mention] : wrong) scalar->write();
    return has_changed;
  }

  void add_change(std::string message, Serial serial = kNoSerial) {
    if (std::ranges::count(changes_, message, &Change::message) == 0) changes_.push_back({std::move(message), serial});
  }

  void report(Serial serial, const Scalar& scalar) {
    const std::string where = describe_path(scalar.place.path);
    const std::size_t earlier = changes_.size();
    if (has_failed(scalar) && scalar.place.path[1] == rules_->unfinished) return;
    for (const Diagnostic* finding : new_findings(serial)) {
      if (finding->severity == Severity::error)
        add_change(fmt::format("{} would fail: {}", where, finding->message), serial);
    }
    for (const auto& [offset, mention] : scalar.mentions) {
      if (changes_.size() > earlier || !is_wrong(serial, mention)) continue;
      const std::vector<const Reference*> now = told_now(serial, mention);
      if (now.empty() && scalar.place.path.front() == "targets") {
        add_change(where + " would have nothing to write", serial);
        continue;
      }
      const std::string was = mention.references.empty() ? "" : describe_reference(*mention.references.back());
      const std::string is = now.empty() ? "nothing" : describe_reference(*now.back());
      add_change(
          is == was || was.empty()
              ? fmt::format("{} in {} would have other values", excerpt(mention.written), where)
              : fmt::format("{} in {} would mean {}, and no longer {}", excerpt(mention.written), where, is, was),
          serial);
    }
    if (changes_.size() == earlier && !rules_->rows_stay && !has_failed(scalar)) report_rows(serial, scalar);
  }

  void report_rows(Serial serial, const Scalar& scalar) {
    const std::vector<const Reference*> old = references_in(*before_, serial, /*are_rows=*/true);
    const std::vector<const Reference*> now = references_in(after_, serial, /*are_rows=*/true);
    if (old.empty() || meanings_of(*before_, old) == meanings_of(after_, now)) return;
    const std::string where = describe_path(scalar.place.path);
    const std::string& step = scalar.place.path[1];
    if (std::ranges::any_of(old, &Reference::is_implied)) {
      if (step != rules_->unfinished) add_change(step + " groups by all other columns, which would change", serial);
    } else if (scalar.place.is_key) {
      add_change(fmt::format("`limit` of {} would count other rows", where), serial);
    } else {
      add_change(fmt::format("{} in {} would run over other rows", excerpt(scalar.written), where), serial);
    }
  }

  // What no reference reads may still go into a target.
  void report_fields(const std::string& dataset) {
    const std::optional<std::string> name = same_dataset(*before_, dataset, after_);
    if (!name || !after_.datasets.contains(*name) || after_.datasets.at(*name).type == before_->type_at({dataset}))
      return;
    std::vector<FieldAddress> told;
    for (const FieldAddress& old : fields_in(*before_, dataset)) {
      FieldAddress field = old;
      field.front() = *name;
      if (std::ranges::any_of(told, [&](const FieldAddress& outer) { return begins_with(old, outer); })) continue;
      if (!after_.type_at(field)) {
        if (rules_->fields_may_go) continue;
        add_change(fmt::format("{} would be gone", join(old, ".")));
      } else if (!is_same(meaning_of(*before_, old), meaning_of(after_, field))) {
        add_change(fmt::format("{} would have other values", join(old, ".")));
      } else {
        continue;
      }
      told.push_back(old);
    }
  }

  const Bindings* before_;
  const KeepingRules* rules_;
  Bindings after_;
  std::optional<NewNames> names_;  // of `after_`
  std::map<Serial, Scalar> scalars_;
  std::set<const Mention*> mended_;
  std::vector<Change> changes_;
};

}  // namespace

Kept keep_meaning(const Bindings& before, MappingTree& tree, const KeepingRules& rules,
                  const std::function<Bindings()>& bind) {
  return Keeper(before, tree, rules).keep(bind);
}

}  // namespace treefold::edits
