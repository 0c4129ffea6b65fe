// Names propose a link and values confirm it. Values alone decide only for text: any small number is some row's id.
#include "recipes/links.h"

#include <algorithm>
#include <array>

#include "base/errors.h"
#include "base/strings.h"

namespace treefold {
namespace {

// From the weakest.
enum class Evidence : std::uint8_t { numbers_alone, text_alone, same_name, names_the_parent };

struct Candidate {
  TableLink link;
  Evidence evidence;
};

// CustomerID, customer_id and "Customer Id" are one name.
std::string letters_of(std::string_view name) {
  std::string letters = fold_case(name);
  std::erase_if(letters, [](char c) { return !is_word_byte(c) || c == '_'; });
  for (char& c : letters) c = is_letter(c) ? static_cast<char>(c - 'A' + 'a') : c;
  return letters;
}

// What one row of a table may be called: "categories" and "shop_categories" give "category", among others.
std::vector<std::string> row_names(const std::string& table) {
  std::vector<std::string> names;
  for (const std::string& name : {letters_of(table), letters_of(table.substr(table.find_last_of("_-. ") + 1))}) {
    for (const auto& [plural, singular] :
         {std::pair{"", ""}, {"s", ""}, {"es", ""}, {"ies", "y"}, {"people", "person"}}) {
      if (name.ends_with(plural))
        names.push_back(name.substr(0, name.size() - std::string_view(plural).size()) + singular);
    }
  }
  std::erase(names, "");
  return names;
}

constexpr std::array<std::string_view, 9> kKeyWords{"id", "key", "no", "nr", "num", "number", "code", "ref", "sku"};

bool is_key_word(std::string_view name) { return std::ranges::count(kKeyWords, name) != 0; }

bool ends_in_key_word(std::string_view name) {
  return std::ranges::any_of(kKeyWords, [&](std::string_view word) { return name.ends_with(word); });
}

// o_custkey and c_custkey.
std::string without_initials(std::string_view name) {
  const std::size_t end = name.find('_');
  return letters_of(end <= 2 ? name.substr(end + 1) : name);
}

std::optional<Evidence> evidence_of_names(const std::string& own_name, const std::string& key_name,
                                          const std::string& parent) {
  const std::string own = letters_of(own_name);
  const std::string key = letters_of(key_name);
  for (const std::string& row : row_names(parent)) {
    if (own.ends_with(row + key) || (own == key && key.starts_with(row) && is_key_word(key.substr(row.size()))) ||
        (own == row && (key == row || is_key_word(key)))) {
      return Evidence::names_the_parent;
    }
  }
  const std::string shared = without_initials(key_name);
  if (without_initials(own_name) == shared && shared != "id" && ends_in_key_word(shared)) return Evidence::same_name;
  return std::nullopt;
}

std::optional<Candidate> judge(const ColumnSample& own, const ColumnSample& key, const std::string& parent) {
  if (!own.may_be_key() || !key.may_be_key()) return std::nullopt;
  const std::size_t tried = own.first_values.size();
  const std::size_t held = key.count_held(own);
  const std::optional<Evidence> by_name = evidence_of_names(own.field.name, key.field.name, parent);
  const bool has_no_values = tried == 0 || key.first_values.empty();
  const std::string share = fmt::format("{} of {} tried {} there", fmt::group_digits(held), counted(tried, "value"),
                                        held == 1 ? "is" : "are");
  if (by_name && has_no_values) return Candidate{{.reason = "by the names; there are no values to try"}, *by_name};
  if (by_name == Evidence::names_the_parent ? held > 0 : by_name && !key.repeats && held * 2 >= tried) {
    return Candidate{{.reason = "by the names; " + share}, *by_name};
  }
  if (has_no_values || key.repeats || held * 10 < tried * 9) return std::nullopt;
  const bool is_text = own.field.type->kind == Kind::string && key.field.type->kind == Kind::string;
  return Candidate{{.reason = "by the values alone; " + share},
                   is_text ? Evidence::text_alone : Evidence::numbers_alone};
}

std::vector<Candidate> strongest_candidates(const std::vector<LinkedSample>& tables, std::size_t child) {
  std::vector<Candidate> best;
  const TableSample& columns = tables[child].columns;
  for (std::size_t parent = 0; parent < child; ++parent) {
    for (std::size_t key = 0; key < tables[parent].columns.size(); ++key) {
      // That is the key of the table above.
      if (std::ranges::count(tables[parent].link.keys, key, &TableLink::Key::own) != 0) continue;
      for (std::size_t own = 0; own < columns.size(); ++own) {
        std::optional<Candidate> found = judge(columns[own], tables[parent].columns[key], tables[parent].name);
        if (!found || (!best.empty() && found->evidence < best.front().evidence)) continue;
        if (!best.empty() && found->evidence > best.front().evidence) best.clear();
        found->link.parent = parent;
        found->link.is_by_name = found->evidence >= Evidence::same_name;
        found->link.keys = {{own, key}};
        best.push_back(std::move(*found));
      }
    }
  }
  return best;
}

bool lies_below(const std::vector<LinkedSample>& tables, std::size_t table, std::size_t other) {
  while (table > other) {
    table = tables[table].link.parent;
    if (table == other) return true;
  }
  return false;
}

TableLink find_link(const std::vector<LinkedSample>& tables, std::size_t child) {
  constexpr std::size_t kMostOffered = 6;
  const std::vector<Candidate> candidates = strongest_candidates(tables, child);
  std::vector<std::string> offers;
  for (const Candidate& candidate : candidates) {
    // Items that name their order and its customer go into the order.
    const bool is_deepest = std::ranges::all_of(candidates, [&](const Candidate& other) {
      return &other == &candidate || lies_below(tables, candidate.link.parent, other.link.parent);
    });
    if (is_deepest && candidate.evidence != Evidence::numbers_alone) return candidate.link;
    if (offers.size() < kMostOffered) offers.push_back("--link " + spell_link(tables, child, candidate.link));
  }
  const std::string& name = tables[child].name;
  if (offers.empty()) {
    throw mapping_error("no-link", {}, fmt::format("no column of {} looks like the key of an earlier table", name))
        .with_hint(fmt::format("name parents before their children, or say --link {}.COLUMN={}.COLUMN", name,
                               tables[child - 1].name));
  }
  throw mapping_error("no-link", {}, fmt::format("names and values do not settle how {} is linked", name))
      .with_hint(fmt::format("say it, as in {}", join(offers, " or ")));
}

// The table and the column of `orders.customer_id`. Either name may hold dots.
std::pair<std::size_t, std::size_t> find_column(const std::vector<LinkedSample>& tables, std::string_view text) {
  std::vector<std::string> names;
  std::vector<std::pair<std::size_t, std::size_t>> places;
  for (std::size_t table = 0; table < tables.size(); ++table) {
    for (std::size_t column = 0; column < tables[table].columns.size(); ++column) {
      names.push_back(tables[table].name + "." + tables[table].columns[column].field.name);
      places.emplace_back(table, column);
    }
  }
  if (const auto found = find_name(names, trim(text))) return places[*found];
  throw unknown_name_error("unknown-field", {}, fmt::format("--link names {}, which is no TABLE.COLUMN", excerpt(text)),
                           text, names);
}

void state_link(std::vector<LinkedSample>& tables, std::string_view text) {
  const std::size_t sign = text.find('=');
  if (sign == std::string_view::npos) {
    throw mapping_error("bad-link", {}, fmt::format("--link takes CHILD.COLUMN=PARENT.COLUMN, not {}", excerpt(text)));
  }
  const auto [parent, child] =
      std::minmax({find_column(tables, text.substr(0, sign)), find_column(tables, text.substr(sign + 1))});
  TableLink& link = tables[child.first].link;
  if (parent.first == child.first) {
    throw mapping_error("bad-link", {}, fmt::format("--link {} ties a table to itself", text))
        .with_hint("`treefold hierarchy` nests the rows of one table");
  }
  if (!link.keys.empty() && link.parent != parent.first) {
    throw mapping_error("bad-link", {}, fmt::format("--link gives {} two parents", tables[child.first].name))
        .with_hint("of two linked tables, the one named later goes into the other");
  }
  link.parent = parent.first;
  link.keys.push_back({child.second, parent.second});
  link.reason = "as --link says";
}

}  // namespace

void link_tables(std::vector<LinkedSample>& tables, const std::vector<std::string>& stated) {
  for (const std::string& text : stated) state_link(tables, text);
  for (std::size_t child = 1; child < tables.size(); ++child) {
    if (tables[child].link.keys.empty()) tables[child].link = find_link(tables, child);
  }
}

std::string spell_link(const std::vector<LinkedSample>& tables, std::size_t child, const TableLink& link) {
  const LinkedSample& parent = tables[link.parent];
  std::vector<std::string> pairs;
  pairs.reserve(link.keys.size());
  for (const auto& [own, parents] : link.keys) {
    pairs.push_back(fmt::format("{}.{}={}.{}", tables[child].name, tables[child].columns[own].field.name, parent.name,
                                parent.columns[parents].field.name));
  }
  return join(pairs, ", ");
}

}  // namespace treefold
