#include "steps/unnest/layout.h"

#include <deque>
#include <random>
#include <set>

#include "base/strings.h"
#include "steps/tables/names.h"
#include "steps/unnest/families.h"
#include "steps/unnest/trees.h"

namespace treefold {
namespace {

constexpr std::string_view kValueColumn = "value";

// The number of nodes so far tells the steps of one run apart.
std::mt19937_64 random_for_step(const Catalog& catalog) {
  std::vector<std::uint32_t> words(catalog.seed().begin(), catalog.seed().end());
  words.push_back(static_cast<std::uint32_t>(catalog.nodes().size()));
  std::seed_seq seed(words.begin(), words.end());
  return std::mt19937_64(seed);
}

class Planner {
 public:
  Planner(const LayoutRules& rules, const Span& span, Catalog& catalog)
      : rules_(&rules), span_(span), renamings_(span, catalog), random_(random_for_step(catalog)) {}

  std::vector<LinkedTable> plan(std::span<const LayoutRoot> roots) && {
    for (const LayoutRoot& root : roots) {
      root_ = &root;
      Draft& first = add_table({.table_name = file_safe(root.name), .path = {root.name}}, nullptr);
      add_row({.type = root.records, .table_name = first.table.name}, first);
    }
    if (rules_->has_short_names) shorten_names();
    std::vector<LinkedTable> tables;
    tables.reserve(drafts_.size());
    for (Draft& draft : drafts_) tables.push_back(std::move(draft.table));
    return tables;
  }

 private:
  struct Place {
    TypePtr type;
    Route route;
    std::string table_name;          // that a list here would get
    std::vector<std::string> words;  // the keys from the table's row down
    std::vector<std::string> path;   // the keys from the record down
    std::uint64_t depth = 0;         // the objects and lists around it, a row's own object aside
  };
  struct Carry {
    LinkedTable::Carried from;
    Field column;
  };
  struct Draft {
    LinkedTable table;
    std::size_t index = 0;
    std::vector<std::string> words;  // of its whole name
    Namer columns;
    Namer labels;
    std::set<std::string> wanted;  // the names that the documents ask for
    std::vector<Carry> for_those_below;
  };

  // Each table but a first one gets the fewest last words that no other's name ends in.
  void shorten_names() {
    const auto ending = [&](const Draft& draft, std::size_t count) {
      return join(std::span(draft.words).last(count), rules_->separator);
    };
    std::map<std::string, std::size_t> uses;
    for (const Draft& draft : drafts_) {
      for (std::size_t count = 1; count <= draft.words.size(); ++count) ++uses[fold_case(ending(draft, count))];
    }
    Namer names;
    for (Draft& draft : drafts_) {
      std::size_t count = 1;
      while (count < draft.words.size() && uses[fold_case(ending(draft, count))] > 1) ++count;
      draft.table.name = names.claim(ending(draft, count));
      renamings_.note("table", ending(draft, count), draft.table.name);
    }
  }

  [[nodiscard]] bool is_wanted(const Route& route) const {
    const auto holds_it = [&](const Route& path) { return begins_with(route, path); };
    const auto meets_it = [&](const Route& path) { return holds_it(path) || begins_with(path, route); };
    return std::ranges::none_of(root_->exclude, holds_it) &&
           (root_->include.empty() || std::ranges::any_of(root_->include, meets_it));
  }

  [[nodiscard]] Spot::Form form_at(const Place& place) const {
    const Type& type = *place.type;
    if (!type.is_nested()) return type.kind == Kind::json ? Spot::Form::json_cell : Spot::Form::cell;
    if (type.kind == Kind::structure && place.words.empty()) return Spot::Form::object;
    if (place.depth >= rules_->max_depth) return Spot::Form::json_cell;
    return type.is_list() ? Spot::Form::list : Spot::Form::object;
  }

  [[nodiscard]] Place member_of(const Place& object, std::size_t index) const {
    const Field& field = object.type->fields[index];
    Place member = object;
    member.type = field.type;
    member.route.push_back(index);
    member.table_name += rules_->separator + file_safe(field.name);
    member.words.push_back(field.name);
    member.path.push_back(field.name);
    member.depth += object.words.empty() ? 0 : 1;
    return member;
  }

  [[nodiscard]] std::string name_of(const std::vector<std::string>& words) const {
    return words.empty() ? std::string(kValueColumn) : join(words, rules_->separator);
  }

  [[nodiscard]] std::optional<std::string> given_name(const Place& place) const {
    const auto found = root_->names.find(place.route);
    return found == root_->names.end() ? std::nullopt : std::optional(found->second);
  }

  static TypePtr cell_type(const Place& place, Spot::Form form) {
    return form == Spot::Form::json_cell ? plain_type(Kind::string) : place.type;
  }

  std::size_t add_column(Draft& draft, std::string_view wanted, TypePtr type) {
    std::vector<Field>& columns = draft.table.columns;
    columns.push_back({draft.columns.claim(wanted), std::move(type)});
    renamings_.note("column of " + draft.table.name, wanted, columns.back().name);
    check_column_count(columns.size() + 1, draft.table.name, span_);
    return columns.size() - 1;
  }

  Draft& add_table(const Place& place, const Draft* parent) {
    Draft& draft = drafts_.emplace_back();
    draft.index = drafts_.size() - 1;
    draft.table.name = tables_.claim(place.table_name);
    draft.table.records = root_->records;
    if (parent != nullptr) draft.words = parent->words;
    for (const std::string& word : parent != nullptr ? place.words : place.path) draft.words.push_back(file_safe(word));
    if (parent != nullptr && place.words.empty()) draft.words.emplace_back(kValueColumn);
    if (!rules_->has_short_names) renamings_.note("table", place.table_name, draft.table.name);
    if (!wanted_tables_.emplace(fold_case(place.table_name)).second) draft.table.contested = place.table_name;
    if (rules_->has_uuids) draft.table.uuid_seed = {random_(), random_()};
    const TypePtr& key = plain_type(rules_->has_uuids ? Kind::string : Kind::integer);
    draft.columns.claim(kShapeColumn);
    add_column(draft, kRowIdColumn, key);
    if (parent == nullptr) return draft;

    draft.table.parent = parent->index;
    draft.table.list = place.route;
    add_column(draft, kParentIdColumn, key);
    const std::vector<Field>& members = place.type->element->fields;
    if (!members.empty() && members.back().description == kOwnField) {
      draft.table.tree_depth = root_->tree_depth;
      add_column(draft, kParentTableColumn, plain_type(Kind::string));
    }
    add_column(draft, kPositionColumn, plain_type(Kind::integer));
    draft.for_those_below = parent->for_those_below;
    for (const Carry& carry : parent->for_those_below) {
      draft.table.cells[add_column(draft, carry.column.name, carry.column.type)] = carry.from.route;
      draft.table.carried.push_back(carry.from);
    }
    return draft;
  }

  void find_carried(const Place& place, Draft& draft) const {
    const Spot::Form form = form_at(place);
    if (form == Spot::Form::object) {
      for (std::size_t i = 0; i < place.type->fields.size(); ++i) {
        if (place.type->fields[i].description != kOwnField) find_carried(member_of(place, i), draft);
      }
    } else if (form != Spot::Form::list &&
               std::ranges::any_of(root_->carry, [&](const Route& path) { return begins_with(place.route, path); })) {
      draft.for_those_below.push_back(
          {{draft.index, place.route, form == Spot::Form::json_cell}, {name_of(place.path), cell_type(place, form)}});
    }
  }

  std::size_t add_list(Place list, const Draft& parent) {
    if (list.words.empty()) list.table_name += rules_->separator + std::string(kValueColumn);
    const std::optional<std::string> name = given_name(list);
    if (name) list.table_name = file_safe(*name);
    Draft& draft = add_table(list, &parent);
    if (name) draft.words = {list.table_name};
    Place row{list.type->element, extended(list.route, 0), draft.table.name, {}, list.path, list.depth + 1};
    if (list.type->kind == Kind::map) {
      draft.table.key_column = add_column(draft, "key", list.type->key_type());
      const Route key = extended(row.route, 0);
      if (std::ranges::count(root_->carry, key) != 0) {
        draft.for_those_below.push_back(
            {{draft.index, key}, {name_of(list.path) + rules_->separator + "key", list.type->key_type()}});
      }
      row.type = list.type->value_type();
      row.route.push_back(1);
    }
    add_row(row, draft);
    return draft.index;
  }

  // A carried value may stand after the array that it goes into, so those are found first.
  void add_row(const Place& row, Draft& draft) {
    if (!root_->carry.empty()) find_carried(row, draft);
    draft.table.values = row.route;
    draft.table.row = spot_at(row, draft);
  }

  Spot spot_at(const Place& place, Draft& draft, bool is_stub = false) {
    const std::string name = given_name(place).value_or(name_of(place.words));
    Spot spot{.form = form_at(place)};
    if (place.words.empty()) spot.field = {name, place.type};
    const bool is_whole_row = place.words.empty() && !spot.is_cell();
    spot.label = draft.labels.claim(is_whole_row ? "_row" : file_safe(name));
    if (spot.is_cell()) {
      spot.column = add_column(draft, name, cell_type(place, spot.form));
      draft.table.cells[spot.column] = place.route;
    }
    if (spot.is_cell() && !draft.wanted.emplace(fold_case(name)).second) draft.table.contested = name;
    if (is_mixture(*place.type)) draft.table.mixtures.push_back(draft.table.columns[spot.column].name);
    if (spot.form == Spot::Form::list) spot.table = is_stub ? draft.index : add_list(place, draft);
    for (std::size_t i = 0; spot.form == Spot::Form::object && i < place.type->fields.size(); ++i) {
      const Place member = member_of(place, i);
      const std::string& role = place.type->fields[i].description;
      if (role == kOwnField || (role != kStubField && !is_wanted(member.route))) continue;
      spot.members.push_back(spot_at(member, draft, role == kStubField));
      spot.members.back().field = place.type->fields[i];
      spot.members.back().index = i;
    }
    return spot;
  }

  const LayoutRules* rules_;
  const LayoutRoot* root_ = nullptr;
  Span span_;
  Renamings renamings_;
  std::mt19937_64 random_;
  Namer tables_;
  std::set<std::string> wanted_tables_;
  std::deque<Draft> drafts_;
};

}  // namespace

Gap Spot::usual_gap() const {
  for (const Gap gap : kGaps) {
    if (seen[static_cast<std::size_t>(gap)]) return gap;
  }
  return is_cell() ? Gap::null : Gap::empty;
}

std::string Spot::note(Gap gap) const {
  static constexpr std::array kNames{"absent", "empty", "null"};
  return fmt::format("{}={}", label, kNames[static_cast<std::size_t>(gap)]);
}

bool Spot::has_exceptions() const { return seen.count() > 1 || std::ranges::any_of(members, &Spot::has_exceptions); }

std::vector<LinkedTable> lay_out_tables(std::span<const LayoutRoot> roots, const LayoutRules& rules, const Span& span,
                                        Catalog& catalog) {
  return Planner(rules, span, catalog).plan(roots);
}

}  // namespace treefold
