// All tables of a run share one connection, so each gathers its lines and sends them in a COPY of their own.
//
// Rows go to a stand-in first where they are merged, and in three more cases. A table that is replaced or truncated
// stays readable until the end, for this run's sources too. Rows for a table with foreign keys may come before the rows
// that they refer to. And COPY does not do for every table: it knows no row-level security, and it rounds or misreads
// the values of some types.
#include <deque>
#include <set>

#include "base/errors.h"
#include "base/strings.h"
#include "formats/database/merge.h"
#include "formats/postgres/copy_text.h"
#include "formats/postgres/dependents.h"
#include "formats/postgres/types.h"

namespace treefold::postgres {
namespace {

struct Session final : MergeSession {
  Session(const Server& server, Context& run) : connection(server, Connection::Access::write, run), context(run) {}

  std::uint64_t change(const std::string& sql, const Span& span) override {
    return std::stoull(PQcmdTuples(connection.execute(sql, span).get()));
  }
  std::string first_text(const std::string& sql, const Span& span) override {
    const Result rows = connection.execute(sql, span);
    return PQntuples(rows.get()) == 0 ? "" : PQgetvalue(rows.get(), 0, 0);
  }
  std::vector<std::string> children_of(const std::string& table) override {
    return connection.texts(R"(
      SELECT conrelid::regclass FROM pg_catalog.pg_constraint
      JOIN pg_catalog.pg_attribute ON attrelid = conrelid AND ARRAY[attnum] = conkey AND attname = '_parent_id'
      WHERE contype = 'f' AND confrelid = to_regclass($1) AND conparentid = 0)",
                            {table});
  }

  Connection connection;
  Context& context;
  std::mutex mutex;
};

std::string unused_name() { return "treefold_" + random_name(); }

class Table final : public TableWriter {
 public:
  Table(Session& session, TablePlan plan) : session_(session), plan_(std::move(plan)), name_(plan_.name) {
    const std::vector<std::string> schema = session.connection.texts(
        "SELECT relnamespace::regnamespace FROM pg_catalog.pg_class WHERE oid = to_regclass($1)", {name_.sql()});
    const bool exists = !schema.empty();
    if (exists && plan_.mode == WriteMode::create) throw table_exists(plan_.name, session.connection.name());
    if (exists) name_.schema = schema.front();
    replaces_ = exists && plan_.mode == WriteMode::replace;
    appends_ = exists && !replaces_;
    truncates_ = exists && plan_.mode == WriteMode::truncate;
    written_ = replaces_ ? name_.schema + "." + unused_name() : name_.sql();
    if (!appends_) create();
    if (appends_ || plan_.merges()) find_columns();
  }

  [[nodiscard]] const TablePlan& plan() const override { return plan_; }
  [[nodiscard]] const std::vector<TableColumn>& columns() const override { return columns_; }

  [[nodiscard]] std::uint64_t dropped_rows() const override { return sent_ - settled_ - stored_; }

  std::function<void()> prepare(const Column& records) override {
    constexpr std::size_t kCopyBytes = 2 << 20;
    return [this, rows = records.size, lines = std::make_shared<const Bytes>(copy_lines(with_twins(records)))] {
      sent_ += rows;
      append(waiting_, view(*lines));
      if (waiting_.size() >= kCopyBytes) send();
    };
  }

  void finish() override {
    if (!waiting_.empty()) send();
  }

  // The steps at the end, each for all tables before the next.

  [[nodiscard]] const Text& name() const { return plan_.name; }
  [[nodiscard]] std::string replaced() const { return replaces_ ? name_.sql() : ""; }
  [[nodiscard]] std::string truncated() const { return truncates_ ? name_.sql() : ""; }

  void check_nothing_is_cut() const {
    for (const Twin& twin : twins_) {
      // A bare number counts in the interval's own unit.
      const std::vector<std::string> cut =
          session_.connection.texts(fmt::format("SELECT {1} FROM {3} WHERE CASE WHEN {2} ~ '^interval' AND {1} ~ "
                                                "'^[-0-9]+$' THEN false ELSE {0}::{4} <> {1}::{4} END LIMIT 1",
                                                enclose(columns_[twin.column].name, '"'), twin.name,
                                                enclose(twin.uncut_type, '\''), written_, twin.uncut_type));
      if (cut.empty()) continue;
      throw data_error("bad-value",
                       fmt::format("cannot write {} to the table {}: its column would round or cut {}",
                                   excerpt(columns_[twin.column].name), plan_.name.value, excerpt(cut.front())),
                       plan_.name.span)
          .with_hint("give the column a wider type, or shorten the value in a step");
    }
  }

  void take_place() const {
    if (replaces_) execute(fmt::format("ALTER TABLE {} RENAME TO {}", written_, name_.table));
    // Two runs would otherwise both find that a key is new.
    if (plan_.merges()) execute(fmt::format("LOCK TABLE {} IN SHARE ROW EXCLUSIVE MODE", name_.sql()));
    const auto alter = [&](const std::string& change) {
      execute(fmt::format("ALTER TABLE {} {}", name_.sql(), change));
    };
    for (const TableColumn& column : columns_) {
      const std::string name = enclose(column.name, '"');
      if (column.is_added) alter(fmt::format("ADD COLUMN {} {}", name, type_sql(*column.declared)));
      if (column.widened_from)
        alter(fmt::format("ALTER COLUMN {0} TYPE {1} USING {0}::{1}", name, type_sql(*column.declared)));
    }
    if (appends_ || plan_.primary_key.empty()) return;
    alter(fmt::format("ADD PRIMARY KEY ({})", quoted_list(plan_.primary_key)));
    if (plan_.mode != WriteMode::upsert || !plan_.linked) return;
    if (!plan_.upsert_key.empty()) return alter(fmt::format("ADD UNIQUE ({})", quoted_list(plan_.upsert_key)));
    execute(fmt::format("CREATE INDEX ON {} (_parent_id)", name_.sql()));
  }

  [[nodiscard]] MergedTable as_merged() {
    execute("ANALYZE " + written_);
    MergedTable table{.plan = &plan_,
                      .name = session_.connection.texts("SELECT to_regclass($1)", {name_.sql()}).front(),
                      .stand_in = written_,
                      .settled_rows = &settled_};
    const char* clearable = R"(
      SELECT attname FROM pg_catalog.pg_attribute
      WHERE attrelid = to_regclass($1) AND attnum > 0 AND NOT (attisdropped OR attnotnull OR atthasdef))";
    table.set_columns(columns_, session_.connection.texts(clearable, {name_.sql()}));
    return table;
  }

  [[nodiscard]] std::string insertion() const {
    if (replaces_ || written_ == name_.sql()) return "";
    return fmt::format("{}_in AS (INSERT INTO {} ({}) OVERRIDING SYSTEM VALUE SELECT {} FROM {}{} RETURNING 1)",
                       written_, name_.sql(), column_list(), column_list(), written_,
                       plan_.merges() ? fmt::format(" ORDER BY {}", kArrivalColumn) : "");
  }

  [[nodiscard]] std::string inserted_count() const {
    return insertion().empty() ? "" : fmt::format("(SELECT count(*) FROM {}_in)", written_);
  }

  void note_inserted(std::uint64_t rows) { stored_ = rows; }

  void warn_of_dropped_rows() const {
    if (dropped_rows() != 0) session_.context.warn(dropped_rows_warning(plan_.name, dropped_rows(), "dropped"));
  }

  void add_foreign_keys() const {
    if (appends_) return;
    for (const ForeignKey& key : plan_.foreign_keys) {
      execute(fmt::format("ALTER TABLE {} ADD FOREIGN KEY ({}) REFERENCES {} ({})", name_.sql(),
                          enclose(key.column, '"'), TableName({key.table, plan_.name.span}).sql(),
                          enclose(key.table_column, '"')));
    }
  }

 private:
  // A column of the stand-in that gets the text of one which may cut it.
  struct Twin {
    std::size_t column;
    std::string name;
    std::string uncut_type;
  };

  [[nodiscard]] Column with_twins(Column records) const {
    if (twins_.empty()) return records;
    std::vector<Field> fields = records.type->fields;
    for (const Twin& twin : twins_) {
      fields.push_back(Field(fields[twin.column]));
      records.children.push_back(Column(records.children[twin.column]));
    }
    records.type = struct_type(std::move(fields));
    return records;
  }

  void execute(const std::string& sql) const { session_.connection.execute(sql, plan_.name.span); }
  [[nodiscard]] std::string column_list() const { return quoted_list(names_of(columns_)); }

  void create() {
    leave_out_untyped_fields(plan_);
    std::vector<std::string> parts;
    for (const Field& field : plan_.fields) {
      columns_.push_back({field.name, stored_type(field.type)});
      parts.push_back(quoted_name(field.name, plan_.name.span) + " " + type_sql(*columns_.back().declared));
    }
    execute(fmt::format("CREATE TABLE {} ({})", written_, join(parts, ", ")));
  }

  void find_columns() {
    const std::vector<ResultColumn> existing = describe(session_.connection, name_.sql(), plan_.name.span);
    columns_ = match_columns(plan_, {existing.begin(), existing.end()}, stored_type);
    const char* is_guarded = R"(
      SELECT FROM pg_catalog.pg_class c WHERE oid = to_regclass($1)
      AND (relrowsecurity OR EXISTS (SELECT FROM pg_catalog.pg_constraint WHERE contype = 'f' AND conrelid = c.oid)))";
    bool needs_stand_in = truncates_ || plan_.merges() ||
                          PQntuples(session_.connection.execute(is_guarded, {}, {name_.sql()}).get()) != 0;
    std::vector<std::string> parts;
    for (const TableColumn& column : columns_) {
      // The table changes only at the end, since that locks it against this run's own sources.
      if (column.is_added || column.widened_from) {
        parts.push_back(
            fmt::format("NULL::{} AS {}", type_sql(*column.declared), quoted_name(column.name, plan_.name.span)));
        needs_stand_in = true;
        continue;
      }
      const ResultColumn& found = *std::ranges::find(existing, column.name, &TableColumn::name);
      if (!found.uncut_type.empty()) twins_.push_back({parts.size(), unused_name(), found.uncut_type});
      const std::string name = enclose(column.name, '"');
      parts.push_back(found.sent_as.empty() ? name : fmt::format("NULL::{} AS {}", found.sent_as, name));
      needs_stand_in |= !found.sent_as.empty() || !found.uncut_type.empty();
    }
    if (!needs_stand_in) return;
    for (const Twin& twin : twins_) parts.push_back("NULL::text AS " + twin.name);
    written_ = unused_name();
    execute(fmt::format("CREATE TEMPORARY TABLE {} ON COMMIT DROP AS SELECT {} FROM {} WITH NO DATA", written_,
                        join(parts, ", "), name_.sql()));
    if (plan_.merges())
      execute(fmt::format("ALTER TABLE {} ADD {} bigint GENERATED ALWAYS AS IDENTITY (CACHE 1000)", written_,
                          kArrivalColumn));
  }

  void send() {
    const std::scoped_lock lock(session_.mutex);
    const Bytes lines = std::exchange(waiting_, {});
    std::string columns = column_list();
    for (const Twin& twin : twins_) columns += ", " + twin.name;
    stored_ += session_.connection.copy_in(fmt::format("COPY {} ({}) FROM STDIN", written_, columns), view(lines),
                                           plan_.name.span);
  }

  Session& session_;
  TablePlan plan_;
  TableName name_;
  std::string written_;  // the table itself, or its stand-in
  bool replaces_ = false;
  bool appends_ = false;  // also after it is truncated
  bool truncates_ = false;
  std::vector<TableColumn> columns_;
  std::vector<Twin> twins_;
  Bytes waiting_;
  std::uint64_t sent_ = 0;
  std::uint64_t settled_ = 0;
  std::uint64_t stored_ = 0;
};

class PostgresTransaction final : public TableTransaction {
 public:
  PostgresTransaction(const Server& server, Context& context) : session_(server, context) {}

  // `t` and `public.t` may be one table, and replacing it would drop the other target's rows.
  TableWriter& add_table(const TablePlan& plan) override {
    if (oids_.contains(oid_of(plan.name))) throw repeated_table(plan.name);
    Table& table = tables_.emplace_back(session_, plan);
    oids_.insert(oid_of(plan.name));
    return table;
  }

  void check() override {
    check_each(&Table::replaced, check_can_replace);
    check_each(&Table::truncated, check_can_truncate);
  }

  // Tables that refer to each other are dropped, are emptied, and are filled, by one statement.
  void prepare() override {
    for (const Table& table : tables_) table.check_nothing_is_cut();
    if (const std::string replaced = list(&Table::replaced); !replaced.empty()) {
      session_.connection.execute("DROP TABLE " + replaced);
    }
    if (const std::string truncated = list(&Table::truncated); !truncated.empty()) {
      session_.connection.execute("TRUNCATE " + truncated);
    }
    for (const Table& table : tables_) table.take_place();
    std::vector<MergedTable> merged;
    for (Table& table : tables_) {
      if (table.plan().merges()) merged.push_back(table.as_merged());
    }
    merge_tables(merged, session_, session_.context);
    insert_from_stand_ins();
    for (const Table& table : tables_) table.warn_of_dropped_rows();
    session_.connection.execute("SET CONSTRAINTS ALL IMMEDIATE");
    for (const Table& table : tables_) table.add_foreign_keys();
  }

  void commit() override { session_.connection.commit(); }

 private:
  template <class Check>
  void check_each(std::string (Table::*name_if_chosen)() const, const Check& check) {
    std::vector<const Table*> chosen;
    std::vector<std::string> oids;
    for (const Table& table : tables_) {
      if ((table.*name_if_chosen)().empty()) continue;
      chosen.push_back(&table);
      oids.push_back(oid_of(table.name()));
    }
    for (std::size_t i = 0; i < chosen.size(); ++i) check(session_.connection, chosen[i]->name(), oids[i], oids);
  }

  void insert_from_stand_ins() {
    const std::string insertions = list(&Table::insertion);
    if (insertions.empty()) return;
    const std::vector<std::string> counts = session_.connection.texts(
        fmt::format("WITH {} SELECT unnest(ARRAY[{}])", insertions, list(&Table::inserted_count)));
    auto count = counts.begin();
    for (Table& table : tables_) {
      if (!table.insertion().empty()) table.note_inserted(std::stoull(*count++));
    }
  }

  // Empty for a table that is not there.
  std::string oid_of(const Text& table) {
    return session_.connection.texts("SELECT to_regclass($1)::oid", {TableName(table).sql()}).front();
  }

  [[nodiscard]] std::string list(std::string (Table::*part_of)() const) const {
    std::vector<std::string> parts;
    for (const Table& table : tables_) {
      if (std::string part = (table.*part_of)(); !part.empty()) parts.push_back(std::move(part));
    }
    return join(parts, ", ");
  }

  Session session_;
  std::set<std::string> oids_;
  std::deque<Table> tables_;
};

}  // namespace

std::unique_ptr<TableTransaction> begin(const Server& server, Context& context) {
  return std::make_unique<PostgresTransaction>(server, context);
}

}  // namespace treefold::postgres
