// Names are matched one scope at a time. A scope is an output node that stands on some rows, with the members below it
// that have no rows of their own. A member that repeats is first offered the rows that suit it best, and so becomes a
// scope; what is left gets the columns of the scope's own rows. So a proposal never joins rows that would multiply the
// records.
#include "recipes/contents/name_matches.h"

#include <deque>
#include <ranges>

#include "base/strings.h"

namespace treefold {
namespace {

// So that `order_id`, `OrderID` and `@orderId` are the same.
std::string bare_name(std::string_view name) {
  std::string bare = fold_case(name);
  std::erase_if(bare, [](char c) { return !is_word_byte(c) || c == '_'; });
  return bare;
}

std::string singular_name(std::string_view name) {
  std::string word = bare_name(name);
  if (word.ends_with("ies")) return word.replace(word.size() - 3, 3, "y");
  if (word.ends_with("sses") || word.ends_with("xes")) word.pop_back();
  if (!word.ends_with("ss") && (word.ends_with('s') || word.ends_with("xe"))) word.pop_back();
  return word;
}

// What a value may be called: by its own name, and with those above it in front, as in `city`, `addresscity`.
std::vector<std::string> spellings_of(std::span<const std::string> names) {
  constexpr std::size_t kMostWords = 3;
  std::vector<std::string> spellings{bare_name(names.back())};
  for (std::size_t words = 2; words <= std::min(names.size(), kMostWords); ++words)
    spellings.push_back(singular_name(names[names.size() - words]) + spellings.back());
  return spellings;
}

// A dataset, or an array of structs in one.
struct RowSet {
  struct Value {
    NamePath address;
    bool repeats = false;
    std::vector<std::string> spellings;
  };

  NamePath address;
  const RowSet* parent = nullptr;
  std::vector<Value> values;
};

void add_values(std::deque<RowSet>& all, RowSet& rows, const Type& type, const NamePath& above) {
  for (const Field& field : type.fields) {
    NamePath address = above;
    address.push_back(field.name);
    const bool repeats = field.type->kind == Kind::array;
    const Type& own = repeats ? *field.type->element : *field.type;
    if (own.kind == Kind::structure) {
      add_values(all, repeats ? all.emplace_back(address, &rows) : rows, own, address);
    } else if (!own.is_nested()) {
      const bool is_text = field.name == kXmlText && address.size() > 2;
      rows.values.push_back({address, repeats, spellings_of(is_text ? above : address)});
    }
  }
}

// A member of a scope.
struct MemberSlot {
  NamePath path;
  ShownMember shown;
  const GivenField* given = nullptr;
  std::size_t optional_levels = 0;  // on the way to it, that are neither required nor mapped
  bool is_required = false;
  std::size_t depth = 0;     // below the scope
  bool is_in_array = false;  // that is itself below the scope

  [[nodiscard]] bool lies_in(const MemberSlot& other) const { return begins_with(path, other.path); }
};

struct ScopeSlots {
  std::vector<MemberSlot> values;   // that are not mapped
  std::vector<MemberSlot> objects;  // that are not mapped
  std::vector<MemberSlot> scopes;   // that are mapped, and have rows of their own
};

class NameMatcher {
 public:
  NameMatcher(std::string record, bool is_xml, std::span<const Dataset> inputs)
      : record_(std::move(record)), is_xml_(is_xml) {
    for (const Dataset& input : inputs)
      add_values(rows_, rows_.emplace_back(NamePath{input.name}), *input.type, {input.name});
  }

  void match_record(const MemberSlot& record) {
    note_used(*record.given, record.shown);
    std::vector<const RowSet*> own = rows_of(*record.given);
    if (own.empty() || record.given->fields.empty()) {
      // A step without fields gets the source of its first.
      const auto rating = [&](const RowSet& rows) {
        const bool is_own = !own.empty() && own.front() == &rows;
        return std::pair(is_own || rows.parent == nullptr ? suitability(record, rows) : 0, is_own);
      };
      const auto best = std::ranges::max_element(rows_, {}, rating);
      if (best == rows_.end()) return;
      if (!rating(*best).second) {
        for (const RowSet* rows : own) used_.erase(rows->address);
        own = {&*best};
      }
    }
    match_scope(record, own);
  }

  std::vector<NameMatch> matches;

 private:
  struct Pairing {
    const MemberSlot* slot;
    const RowSet::Value* value;
    // The least is the best: the longest name, then the nearest member, then the nearest field.
    std::tuple<int, std::size_t, std::size_t, std::size_t, std::size_t> rank;
  };

  // What only feeds a field that the schema lacks is still to be had.
  void note_used(const GivenField& given, const ShownMember& member) {
    used_.insert(given.from.begin(), given.from.end());
    if (!member.is_object()) return;
    const std::vector<const GivenField*> inner = given_for_members(*member.shape, &given, is_xml_);
    for (std::size_t i = 0; i < inner.size(); ++i) {
      if (inner[i] != nullptr) note_used(*inner[i], ShownMember(member.shape->members[i]));
    }
  }

  [[nodiscard]] std::vector<const RowSet*> rows_of(const GivenField& node) const {
    std::vector<const RowSet*> found;
    for (const NamePath& address : node.from) {
      const auto own = std::ranges::find(rows_, address, &RowSet::address);
      for (const RowSet* rows = own == rows_.end() ? nullptr : &*own; rows != nullptr; rows = rows->parent)
        found.push_back(rows);
    }
    return found;
  }

  // The nearest first, and no more than a large schema leaves time for.
  [[nodiscard]] ScopeSlots slots_in(const MemberSlot& scope, std::size_t most_optional_levels) const {
    constexpr std::size_t kMostSlots = 5000;
    constexpr std::size_t kMostLevels = 8;
    ScopeSlots slots;
    std::deque<MemberSlot> waiting{{scope.path, scope.shown, scope.given}};
    for (; !waiting.empty() && slots.values.size() + slots.objects.size() < kMostSlots; waiting.pop_front()) {
      const MemberSlot& owner = waiting.front();
      const std::vector<const GivenField*> given = given_for_members(*owner.shown.shape, owner.given, is_xml_);
      for (std::size_t i = 0; i < given.size(); ++i) {
        const SchemaMember& member = owner.shown.shape->members[i];
        MemberSlot slot{owner.path,         ShownMember(member), given[i], owner.optional_levels,
                        member.is_required, owner.depth + 1};
        slot.is_in_array = owner.is_in_array || (owner.depth > 0 && owner.shown.repeats);
        slot.path.push_back(member.name);
        if (member.fixed || (member.name == kXmlText && is_plain_value(owner.given))) continue;
        if (slot.given != nullptr && slot.given->is_node && !slot.given->from.empty()) {
          slots.scopes.push_back(std::move(slot));
          continue;
        }
        const bool has_text = slot.shown.text() != nullptr;
        if (slot.given == nullptr && (member.name != kXmlText || owner.given != nullptr))
          (has_text || !slot.shown.is_object() ? slots.values : slots.objects).push_back(slot);
        // A copy cannot be added to.
        if (slot.given != nullptr && !slot.given->is_node && !slot.given->fields.empty()) continue;
        if (slot.given == nullptr && (has_text || !member.is_required)) ++slot.optional_levels;
        if (slot.shown.is_object() && slot.optional_levels <= most_optional_levels && slot.depth < kMostLevels)
          waiting.push_back(std::move(slot));
      }
    }
    return slots;
  }

  [[nodiscard]] std::vector<Pairing> pairings(std::span<const MemberSlot> slots,
                                              std::span<const RowSet* const> sight) const {
    std::multimap<std::string_view, std::pair<const RowSet::Value*, std::size_t>> by_spelling;
    for (std::size_t distance = 0; distance < sight.size(); ++distance) {
      for (const RowSet::Value& value : sight[distance]->values) {
        if (used_.contains(value.address)) continue;
        for (const std::string& spelling : value.spellings) by_spelling.emplace(spelling, std::pair(&value, distance));
      }
    }
    std::vector<Pairing> found;
    for (const MemberSlot& slot : slots) {
      std::vector<std::string> names{record_};
      for (const std::string& name : slot.path) {
        if (name != kXmlText) names.push_back(name);
      }
      // Deep in a large schema, some optional member has any short name.
      const bool is_remote = slot.optional_levels > 0 && (slot.depth > 2 || slot.is_in_array);
      for (const std::string& spelling : spellings_of(names) | std::views::drop(is_remote ? 1 : 0)) {
        for (auto [at, end] = by_spelling.equal_range(spelling); at != end && !spelling.empty(); ++at) {
          const auto [value, distance] = at->second;
          if (value->repeats && !slot.shown.repeats) continue;
          found.push_back({&slot,
                           value,
                           {-static_cast<int>(spelling.size()), slot.optional_levels, slot.path.size(), distance,
                            value->address.size()}});
        }
      }
    }
    std::ranges::stable_sort(found, {}, &Pairing::rank);
    return found;
  }

  // The pairs that have no rival of their rank, in the schema's order.
  static std::vector<Pairing> sure_pairings(const std::vector<Pairing>& all) {
    std::set<const void*> taken;
    std::vector<Pairing> sure;
    for (auto first = all.begin(); first != all.end();) {
      const auto end = std::ranges::upper_bound(all, first->rank, {}, &Pairing::rank);
      std::vector<Pairing> free;
      std::map<const void*, std::size_t> claims;
      for (; first != end; ++first) {
        if (taken.contains(first->slot) || taken.contains(first->value)) continue;
        free.push_back(*first);
        ++claims[first->slot];
        ++claims[first->value];
      }
      for (const Pairing& pairing : free) {
        if (claims[pairing.slot] == 1 && claims[pairing.value] == 1) sure.push_back(pairing);
        taken.insert({pairing.slot, pairing.value});
      }
    }
    std::ranges::sort(sure, {}, &Pairing::slot);
    return sure;
  }

  // How well the rows would do as the object's own; 0 for not at all.
  [[nodiscard]] std::size_t suitability(const MemberSlot& object, const RowSet& rows) const {
    constexpr std::size_t kWorthOfName = 3;
    const std::string own = singular_name(object.path.empty() ? record_ : object.path.back());
    const std::string other = singular_name(rows.address.back());
    const bool is_named_alike = !own.empty() && !other.empty() && (own.ends_with(other) || other.ends_with(own));
    // Only their names can say that an object is one row of a dataset.
    if (!object.path.empty() && !object.shown.repeats && (!is_named_alike || rows.parent != nullptr)) return 0;
    const std::array sight{&rows};
    std::vector<MemberSlot> values = slots_in(object, 0).values;
    std::erase_if(values, std::mem_fn(&MemberSlot::is_in_array));
    const std::size_t shared = sure_pairings(pairings(values, sight)).size();
    // Most tables have an `id` and a `name`, and so has some optional object of a large schema.
    const bool is_needed = object.is_required && object.optional_levels == 0;
    const std::size_t enough = is_needed ? 2 : std::max<std::size_t>(3, rows.values.size() / 2);
    if (shared < (is_named_alike || object.path.empty() ? 1 : enough)) return 0;
    return shared + (is_named_alike ? kWorthOfName : 0) + (object.is_required ? 1 : 0);
  }

  // With its suitability. Null if none stands out.
  [[nodiscard]] std::pair<const MemberSlot*, std::size_t> best_object_for(const RowSet& rows,
                                                                          std::span<const MemberSlot> objects) const {
    const MemberSlot* best = nullptr;
    std::size_t highest = 0;
    bool is_tied = false;
    for (const MemberSlot& object : objects) {
      const std::size_t rating = object.optional_levels > 1 ? 0 : suitability(object, rows);
      if (rating > highest) {
        best = &object;
        highest = rating;
        is_tied = false;
      } else if (rating == highest && best != nullptr && object.path.size() == best->path.size()) {
        is_tied = true;
      }
    }
    return {is_tied ? nullptr : best, highest};
  }

  // Those that one of the objects could stand on, the most suitable first.
  [[nodiscard]] std::vector<const RowSet*> free_rows(std::span<const RowSet* const> sight,
                                                     std::span<const MemberSlot> objects) const {
    std::multimap<std::size_t, const RowSet*, std::greater<>> rated;
    for (const RowSet& rows : rows_) {
      if (used_.contains(rows.address) || (rows.parent != nullptr && std::ranges::count(sight, rows.parent) == 0))
        continue;
      if (const std::size_t rating = best_object_for(rows, objects).second; rating > 0) rated.emplace(rating, &rows);
    }
    const auto found = std::views::values(rated);
    return {found.begin(), found.end()};
  }

  void match_scope(const MemberSlot& scope, std::span<const RowSet* const> sight) {
    constexpr std::size_t kMostOptionalLevels = 2;
    ScopeSlots slots = slots_in(scope, kMostOptionalLevels);
    // A line's own sub-lines would suit any rows that are like the line's.
    std::erase_if(slots.objects, [&](const MemberSlot& slot) { return slot.shown.shape == scope.shown.shape; });
    for (const RowSet* rows : sight) used_.insert(rows->address);
    std::vector<std::pair<MemberSlot, const RowSet*>> new_scopes;
    for (const RowSet* rows : free_rows(sight, slots.objects)) {
      const MemberSlot* best = best_object_for(*rows, slots.objects).first;
      if (best == nullptr) continue;
      const MemberSlot& object = new_scopes.emplace_back(*best, rows).first;
      used_.insert(rows->address);
      std::erase_if(slots.values, [&](const MemberSlot& slot) { return slot.lies_in(object); });
      std::erase_if(slots.objects,
                    [&](const MemberSlot& slot) { return slot.lies_in(object) || object.lies_in(slot); });
    }
    for (const Pairing& pairing : sure_pairings(pairings(slots.values, sight))) {
      used_.insert(pairing.value->address);
      matches.push_back({pairing.slot->path, pairing.value->address});
    }
    for (const MemberSlot& inner : slots.scopes) match_scope(inner, rows_of(*inner.given));
    for (const auto& [object, rows] : new_scopes) match_scope(object, std::array{rows});
  }

  std::string record_;
  bool is_xml_;
  std::deque<RowSet> rows_;
  std::set<NamePath> used_;  // rows and fields
};

}  // namespace

std::vector<NameMatch> match_names(const SchemaMember& record, bool is_xml, const GivenField& step,
                                   std::span<const Dataset> inputs) {
  NameMatcher matcher(record.name, is_xml, inputs);
  matcher.match_record({.shown = ShownMember(record), .given = &step});
  return std::move(matcher.matches);
}

}  // namespace treefold
