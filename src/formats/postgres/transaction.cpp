// All tables of a run share one connection, so each gathers its lines and sends them in a COPY of their own.
//
// Rows go to a stand-in first in two cases. A table that is replaced stays readable until the end, for this run's
// sources too. And rows for a table with foreign keys may come before the rows that they refer to.
#include <deque>
#include <random>
#include <set>

#include "base/errors.h"
#include "base/strings.h"
#include "formats/postgres/copy_text.h"
#include "formats/postgres/types.h"

namespace treefold::postgres {
namespace {

struct Session {
  Connection connection;
  std::mutex mutex;
};

std::string unused_name() {
  std::random_device random;
  return fmt::format("treefold_{:08x}{:08x}", random(), random());
}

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
    written_ = replaces_ ? name_.schema + "." + unused_name() : name_.sql();
    appends_ ? find_columns() : create();
  }

  [[nodiscard]] const std::vector<TableColumn>& columns() const override { return columns_; }

  std::function<void()> prepare(const Column& records) override {
    constexpr std::size_t kCopyBytes = 2 << 20;
    return [this, lines = std::make_shared<const Bytes>(copy_lines(records))] {
      append(waiting_, view(*lines));
      if (waiting_.size() >= kCopyBytes) send();
    };
  }

  void finish() override {
    if (!waiting_.empty()) send();
  }

  // The steps at the end, each for all tables before the next.

  [[nodiscard]] std::string replaced() const { return replaces_ ? name_.sql() : ""; }

  void take_place() const {
    if (replaces_) execute(fmt::format("ALTER TABLE {} RENAME TO {}", written_, name_.table));
    if (appends_ || plan_.primary_key.empty()) return;
    execute(fmt::format("ALTER TABLE {} ADD PRIMARY KEY ({})", name_.sql(), quoted_list(plan_.primary_key)));
  }

  [[nodiscard]] std::string insertion() const {
    if (!appends_ || written_ == name_.sql()) return "";
    return fmt::format("{} AS (INSERT INTO {} ({}) OVERRIDING SYSTEM VALUE SELECT * FROM {})", unused_name(),
                       name_.sql(), column_list(), written_);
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
  void execute(const std::string& sql) const { session_.connection.execute(sql, plan_.name.span); }
  [[nodiscard]] std::string column_list() const { return quoted_list(names_of(columns_)); }

  void create() {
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
    const char* foreign_keys =
        "SELECT 1 FROM pg_catalog.pg_constraint WHERE contype = 'f' AND conrelid = to_regclass($1)";
    if (session_.connection.texts(foreign_keys, {name_.sql()}).empty()) return;
    written_ = unused_name();
    execute(fmt::format("CREATE TEMPORARY TABLE {} ON COMMIT DROP AS SELECT {} FROM {} WITH NO DATA", written_,
                        column_list(), name_.sql()));
  }

  void send() {
    const std::scoped_lock lock(session_.mutex);
    const Bytes lines = std::exchange(waiting_, {});
    session_.connection.copy_in(fmt::format("COPY {} ({}) FROM STDIN", written_, column_list()), view(lines),
                                plan_.name.span);
  }

  Session& session_;
  TablePlan plan_;
  TableName name_;
  std::string written_;  // the table itself, or its stand-in
  bool replaces_ = false;
  bool appends_ = false;
  std::vector<TableColumn> columns_;
  Bytes waiting_;
};

class PostgresTransaction final : public TableTransaction {
 public:
  PostgresTransaction(const Server& server, Context& context)
      : session_{{server, Connection::Access::write, context}} {}

  // `t` and `public.t` may be one table, and replacing it would drop the other target's rows.
  TableWriter& add_table(const TablePlan& plan) override {
    if (oids_.contains(oid_of(plan.name))) throw repeated_table(plan.name);
    Table& table = tables_.emplace_back(session_, plan);
    oids_.insert(oid_of(plan.name));
    return table;
  }

  // Tables that refer to each other are dropped, and are filled, by one statement.
  void prepare() override {
    if (const std::string replaced = list(&Table::replaced); !replaced.empty()) {
      session_.connection.execute("DROP TABLE " + replaced);
    }
    for (const Table& table : tables_) table.take_place();
    if (const std::string insertions = list(&Table::insertion); !insertions.empty()) {
      session_.connection.execute(fmt::format("WITH {} SELECT 1", insertions));
    }
    session_.connection.execute("SET CONSTRAINTS ALL IMMEDIATE");
    for (const Table& table : tables_) table.add_foreign_keys();
  }

  void commit() override { session_.connection.commit(); }

 private:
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
