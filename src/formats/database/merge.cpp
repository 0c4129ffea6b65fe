#include "formats/database/merge.h"

#include "base/errors.h"
#include "base/strings.h"

namespace treefold {
namespace {

class Merge {
 public:
  Merge(const MergedTable& first, std::span<const MergedTable> all, MergeSession& session, Context& context)
      : first_(&first), all_(all), session_(&session), context_(&context) {
    for (const std::string& field : first.plan->upsert_key) {
      const auto place = std::ranges::find(first.plan->fields, field, &Field::name) - first.plan->fields.begin();
      key_.push_back(first.columns[static_cast<std::size_t>(place)]);
    }
  }

  void run() {
    if (!key_.empty()) keep_last_of_each_key();
    if (is_document() && first_->plan->linked->has_numbers) go_on_from_stored_ids(*first_, "");
    if (key_.empty()) return;
    if (is_document()) replace_children();
    update();
    *first_->settled_rows += change(fmt::format("DELETE FROM {0} WHERE {1} IN (SELECT given.{1} {2})", first_->stand_in,
                                                kArrivalColumn, matches()));
  }

 private:
  [[nodiscard]] bool is_document() const { return first_->plan->linked.has_value(); }
  std::uint64_t change(const std::string& sql) const { return session_->change(sql, first_->plan->name.span); }
  [[nodiscard]] std::string first_text(const std::string& sql) const {
    return session_->first_text(sql, first_->plan->name.span);
  }

  [[nodiscard]] std::vector<const MergedTable*> given_children_of(const MergedTable& parent) const {
    std::vector<const MergedTable*> children;
    for (const MergedTable& table : all_) {
      if (is_document() && table.plan->linked && table.plan->linked->parent == parent.plan->name.value)
        children.push_back(&table);
    }
    return children;
  }

  [[nodiscard]] std::string keys_are_equal() const {
    std::vector<std::string> parts;
    parts.reserve(key_.size());
    for (const std::string& column : key_) parts.push_back(fmt::format("stored.{0} = given.{0}", column));
    return join(parts, " AND ");
  }

  [[nodiscard]] std::string matches() const {
    return fmt::format("FROM {} AS stored JOIN {} AS given ON {}", first_->name, first_->stand_in, keys_are_equal());
  }

  void keep_last_of_each_key() const {
    const std::string is_superseded = fmt::format(
        "{0} IN (SELECT {0} FROM (SELECT {0}, row_number() OVER (PARTITION BY {1} ORDER BY {0} DESC) AS place FROM "
        "{2}) "
        "AS numbered WHERE place > 1)",
        kArrivalColumn, join(key_, ", "), first_->stand_in);
    std::vector<std::string> texts;
    texts.reserve(key_.size());
    for (const std::string& column : key_) texts.push_back(fmt::format("CAST({} AS TEXT)", column));
    const std::string example =
        first_text(fmt::format("SELECT '=' || {} FROM {} WHERE {} ORDER BY {} LIMIT 1", join(texts, " || ', ' || "),
                               first_->stand_in, is_superseded, kArrivalColumn));
    if (example.empty()) return;
    drop_given(*first_, is_superseded);
    context_->warn(warning(
        "repeated-record", first_->plan->name.span,
        fmt::format("{} for the table {} had the key of a later one, which stands; the first has {}",
                    counted(*first_->settled_rows, "record"), first_->plan->name.value, excerpt(example.substr(1))),
        "if the later one is the newer, allow this warning; otherwise sort them in a step"));
  }

  void drop_given(const MergedTable& table, const std::string& condition) const {
    for (const MergedTable* child : given_children_of(table))
      drop_given(*child, fmt::format("_parent_id IN (SELECT _row_id FROM {} WHERE {})", table.stand_in, condition));
    *table.settled_rows += change(fmt::format("DELETE FROM {} WHERE {}", table.stand_in, condition));
  }

  void go_on_from_stored_ids(const MergedTable& table, const std::string& parents_last) const {
    const std::string last = first_text(fmt::format("SELECT CAST(max(_row_id) AS BIGINT) FROM {}", table.name));
    std::vector<std::string> shifts;
    if (!last.empty()) shifts.push_back("_row_id = _row_id + " + last);
    if (!parents_last.empty()) shifts.push_back("_parent_id = _parent_id + " + parents_last);
    if (!shifts.empty()) change(fmt::format("UPDATE {} SET {}", table.stand_in, join(shifts, ", ")));
    for (const MergedTable* child : given_children_of(table)) go_on_from_stored_ids(*child, last);
  }

  // Also in the tables that today's documents have no rows for.
  void drop_stored_below(const std::string& table, const std::string& ids, std::set<std::string>& seen) const {
    std::vector<std::string> children = session_->children_of(table);
    if (const auto given = std::ranges::find(all_, table, &MergedTable::name); given != all_.end()) {
      for (const MergedTable* child : given_children_of(*given)) children.push_back(child->name);
    }
    for (const std::string& child : children) {
      if (!seen.insert(child).second) continue;
      const std::string rows = fmt::format("FROM {} WHERE _parent_id IN ({})", child, ids);
      drop_stored_below(child, "SELECT _row_id " + rows, seen);
      change("DELETE " + rows);
    }
  }

  void replace_children() const {
    std::set<std::string> seen{first_->name};
    drop_stored_below(first_->name, "SELECT stored._row_id " + matches(), seen);
    for (const MergedTable* child : given_children_of(*first_)) {
      change(fmt::format("UPDATE {} AS child SET _parent_id = stored._row_id {} WHERE child._parent_id = given._row_id",
                         child->stand_in, matches()));
    }
  }

  void update() const {
    std::vector<std::string> settings;
    for (const std::string& column : first_->columns) {
      if (std::ranges::count(key_, column) == 0 && (!is_document() || column != "\"_row_id\""))
        settings.push_back(fmt::format("{0} = given.{0}", column));
    }
    for (std::size_t i = 0; !is_document() && i < first_->columns.size(); ++i) {
      if (first_->plan->partly_absent->contains(first_->plan->fields[i].name)) warn_if_cleared(first_->columns[i]);
    }
    for (const std::string& column : first_->others) {
      if (is_document()) settings.push_back(column + " = NULL");
      if (!is_document() && first_->plan->has_columns_of_the_day) warn_if_kept(column);
    }
    if (settings.empty()) return;
    change(fmt::format("UPDATE {} AS stored SET {} FROM {} AS given WHERE {}", first_->name, join(settings, ", "),
                       first_->stand_in, keys_are_equal()));
  }

  // On a day when no record had the field, these rows would keep it.
  void warn_if_cleared(const std::string& column) const {
    const std::string loses = fmt::format("stored.{0} IS NOT NULL AND given.{0} IS NULL", column);
    if (first_text(fmt::format("SELECT 1 {} WHERE {} LIMIT 1", matches(), loses)).empty()) return;
    context_->warn(warning(
        "cleared-values", first_->plan->name.span,
        fmt::format("some records lack {}, so their rows in {} lose the stored value", unquoted_name(column),
                    first_->plan->name.value),
        "if records replace whole rows, allow this warning; load those that are only changes in a run of their own"));
  }

  // On a day when another record had the field, these rows would get null.
  void warn_if_kept(const std::string& column) const {
    if (first_text(fmt::format("SELECT 1 {} WHERE stored.{} IS NOT NULL LIMIT 1", matches(), column)).empty()) return;
    context_->warn(warning(
        "kept-values", first_->plan->name.span,
        fmt::format("no record has {}, so the updated rows of {} keep their old values in it", unquoted_name(column),
                    first_->plan->name.value),
        "to clear them, state its type in `types` or in a `schema`; to keep them, name the other fields in a step"));
  }

  const MergedTable* first_;
  std::span<const MergedTable> all_;
  MergeSession* session_;
  Context* context_;
  std::vector<std::string> key_;
};

}  // namespace

void MergedTable::set_columns(std::span<const TableColumn> written, std::span<const std::string> clearable) {
  for (const TableColumn& column : written) columns.push_back(enclose(column.name, '"'));
  for (const std::string& column : clearable) {
    if (std::ranges::count(written, column, &TableColumn::name) == 0) others.push_back(enclose(column, '"'));
  }
}

void merge_tables(std::span<const MergedTable> tables, MergeSession& session, Context& context) {
  for (const MergedTable& table : tables) {
    if (!table.plan->linked || table.plan->linked->parent.empty()) Merge(table, tables, session, context).run();
  }
}

}  // namespace treefold
