// A new database is built beside its place and renamed. For one that exists, the rows wait in temporary tables and
// are moved in at the end: until then it is not locked, so that other programs and this run's sources can read it.
#include <fcntl.h>
#include <unistd.h>

#include <deque>

#include "base/errors.h"
#include "base/strings.h"
#include "formats/database/merge.h"
#include "formats/sqlite/connection.h"
#include "formats/sqlite/values.h"
#include "formats/sqlite/widen.h"
#include "storage/staging.h"
#include "values/type_text.h"

namespace treefold::sqlite {
namespace {

namespace fs = std::filesystem;

class NewFile {
 public:
  NewFile(fs::path place, std::string name) : place_(std::move(place)), name_(std::move(name)) {
    // The folders on the way are made only when it is published.
    fs::path folder = place_.parent_path();
    while (!fs::exists(folder)) folder = folder.parent_path();
    staging_ = Staging::for_folder(folder, name_);
    path_ = staging_->new_path();
  }
  NewFile(const NewFile&) = delete;
  NewFile& operator=(const NewFile&) = delete;
  ~NewFile() { unlink(path_.c_str()); }

  [[nodiscard]] const std::string& path() const { return path_; }

  void publish() const {
    if (fs::exists(place_)) throw resource_error("file", fmt::format("another program has made {} meanwhile", name_));
    std::error_code seen_by_rename;
    fs::create_directories(place_.parent_path(), seen_by_rename);
    // SQLite would apply the journal of a deleted database to this one.
    for (const char* journal : {"-journal", "-wal"}) unlink((place_.string() + journal).c_str());
    if (rename(path_.c_str(), place_.c_str()) != 0) throw system_error("write", name_);
  }

 private:
  fs::path place_;
  std::string name_;
  std::shared_ptr<Staging> staging_;
  std::string path_;
};

struct Session final : MergeSession {
  Session(Connection opened, Context& run) : connection(std::move(opened)), context(run) {}

  void ensure_begun() const {
    if (sqlite3_get_autocommit(connection.handle()) != 0) connection.execute("BEGIN");
  }

  std::uint64_t change(const std::string& sql, const Span& span) override {
    connection.execute(sql, span);
    return static_cast<std::uint64_t>(sqlite3_changes64(connection.handle()));
  }
  std::string first_text(const std::string& sql, const Span& span) override {
    return connection.text(sql, span).value_or("");
  }
  std::vector<std::string> children_of(const std::string& table) override {
    std::vector<std::string> names = connection.texts(
        fmt::format("SELECT t.name FROM main.sqlite_master t, pragma_foreign_key_list(t.name) k WHERE t.type = 'table' "
                    "AND k.\"from\" = '_parent_id' AND k.\"table\" = {} COLLATE NOCASE",
                    enclose(unquoted_name(table), '\'')));
    for (std::string& name : names) name = enclose(name, '"');
    return names;
  }

  Connection connection;
  Context& context;
  std::mutex mutex;
};

class Table final : public TableWriter {
 public:
  // `waiting_room` names a temporary table, or is empty.
  Table(Session& session, TablePlan plan, std::string waiting_room)
      : session_(session),
        plan_(std::move(plan)),
        name_(enclose(unquoted_name(plan_.name.value), '"')),
        waiting_room_(std::move(waiting_room)) {
    const bool exists = connection().has_table(unquoted_name(plan_.name.value));
    if (exists && plan_.mode == WriteMode::create) throw table_exists(plan_.name, connection().name());
    creates_ = !exists || plan_.mode == WriteMode::replace;
    replaces_ = exists && creates_;
    truncates_ = exists && plan_.mode == WriteMode::truncate;
    creates_ ? choose_columns() : find_columns();
    if (waiting_room_.empty()) {
      create();
    } else {
      execute(fmt::format("CREATE TABLE {} ({}, {} INTEGER PRIMARY KEY)", waiting_room_,
                          quoted_list(names_of(columns_)), kArrivalColumn));
    }
    insert_ = connection().prepare(
        fmt::format("INSERT INTO {} ({}) VALUES ({})", waiting_room_.empty() ? name_ : waiting_room_,
                    quoted_list(names_of(columns_)), join(std::vector<std::string>(columns_.size(), "?"), ", ")));
  }

  [[nodiscard]] const TablePlan& plan() const override { return plan_; }
  [[nodiscard]] const std::vector<TableColumn>& columns() const override { return columns_; }

  std::function<void()> prepare(const Column& records) override {
    const auto rows = std::make_shared<const StoredRows>(stored_rows(records, habits_));
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (rows->long_decimals[i] == 0) continue;
      session_.context.warn(
          warning(
              "long-decimal", plan_.name.span,
              fmt::format("{} in the table {} has more digits than SQLite's numbers, and is stored as a blob of them",
                          spell_name(columns_[i].name), plan_.name.value),
              "Treefold reads it back exactly; in SQL, read it with CAST(... AS TEXT)"),
          rows->long_decimals[i]);
    }
    return [this, rows] { insert(rows->cells); };
  }

  void finish() override {}

  [[nodiscard]] std::uint64_t dropped_rows() const override { return dropped_rows_; }

  // The tables whose foreign keys this one's rows may break.
  [[nodiscard]] std::vector<std::string> tables_at_risk() const {
    const std::string own = unquoted_name(plan_.name.value);
    std::vector<std::string> tables;
    if (!creates_ || !plan_.foreign_keys.empty()) tables.push_back(own);
    if (!truncates_ && (creates_ || plan_.mode != WriteMode::upsert)) return tables;
    std::ranges::move(connection().texts(fmt::format(
                          "SELECT DISTINCT t.name FROM main.sqlite_master t, pragma_foreign_key_list(t.name) k "
                          "WHERE t.type = 'table' AND k.\"table\" = {} COLLATE NOCASE",
                          enclose(own, '\''))),
                      std::back_inserter(tables));
    return tables;
  }

  [[nodiscard]] bool keeps_its_rows() const { return !creates_ && !truncates_; }
  [[nodiscard]] const Text& name() const { return plan_.name; }

  void make_room() const {
    if (waiting_room_.empty()) return;
    if (replaces_) execute("DROP TABLE main." + name_);
    if (truncates_) execute("DELETE FROM main." + name_);
    if (creates_) return create();
    widen_columns(connection(), plan_.name, columns_);
    for (const TableColumn& column : columns_) {
      if (column.is_added) execute(fmt::format("ALTER TABLE main.{} ADD COLUMN {}", name_, definition_of(column)));
    }
  }

  [[nodiscard]] MergedTable as_merged() {
    MergedTable table{.plan = &plan_, .name = name_, .stand_in = waiting_room_, .settled_rows = &settled_rows_};
    const std::string clearable = fmt::format(
        "SELECT name FROM pragma_table_info({}, 'main') WHERE dflt_value IS NULL AND NOT \"notnull\" AND NOT pk",
        name_as_text());
    table.set_columns(columns_, connection().texts(clearable));
    return table;
  }

  void move_in() {
    if (waiting_room_.empty()) return;
    const std::string definition = ascii_upper(definition_of_table());
    const std::string count_rows = "SELECT count(*) FROM main." + name_;
    const bool may_replace = definition.find("REPLACE") != std::string::npos;
    const std::uint64_t rows_before = may_replace ? connection().count(count_rows) : 0;
    execute(fmt::format("INSERT INTO main.{0} ({1}) SELECT {1} FROM {2}", name_, quoted_list(names_of(columns_)),
                        waiting_room_));
    if (definition.empty()) return;  // what the triggers of a view do is not counted
    const auto inserted = static_cast<std::uint64_t>(sqlite3_changes64(connection().handle()));
    dropped_rows_ = rows_ - settled_rows_ - inserted;
    if (dropped_rows_ != 0) session_.context.warn(dropped_rows_warning(plan_.name, dropped_rows_, "dropped"));
    if (const std::uint64_t rows = may_replace ? connection().count(count_rows) : rows_before + inserted;
        rows < rows_before + inserted) {
      session_.context.warn(dropped_rows_warning(plan_.name, rows_before + inserted - rows, "replaced"));
    }
  }

 private:
  // Empty for a view.
  [[nodiscard]] std::string definition_of_table() const {
    return connection()
        .text(fmt::format("SELECT sql FROM main.sqlite_master WHERE type = 'table' AND name = {} COLLATE NOCASE",
                          name_as_text()))
        .value_or("");
  }

  // As a value of the column has it. In an empty table, a default is SQLite's own spelling.
  void learn_timestamps(std::size_t column) {
    const std::string& name = columns_[column].name;
    const Statement first = connection().prepare(
        fmt::format("SELECT {0} FROM main.{1} WHERE {0} IS NOT NULL LIMIT 1", enclose(name, '"'), name_));
    if (!connection().step(first)) {
      const std::string usual =
          ascii_upper(connection()
                          .text(fmt::format("SELECT dflt_value FROM pragma_table_info({}) WHERE name = {}",
                                            name_as_text(), enclose(name, '\'')))
                          .value_or(""));
      if (usual == "CURRENT_TIMESTAMP" || usual.starts_with("DATETIME("))
        habits_[column].timestamps = {.before_time = ' '};
    } else if (const int form = sqlite3_column_type(first.get(), 0); form == SQLITE_TEXT) {
      habits_[column].timestamps =
          TimestampSpelling::of(reinterpret_cast<const char*>(sqlite3_column_text(first.get(), 0)));
    } else if (form != SQLITE_BLOB && !truncates_) {
      session_.context.warn(
          warning("mixed-spelling", plan_.name.span,
                  fmt::format("{} in the table {} holds numbers, and timestamps are added to it as text",
                              spell_name(name), plan_.name.value),
                  "convert them in a step, and declare the column as INTEGER or REAL"));
    }
  }

  [[nodiscard]] std::string name_as_text() const { return enclose(unquoted_name(plan_.name.value), '\''); }
  [[nodiscard]] const Connection& connection() const { return session_.connection; }
  void execute(const std::string& sql) const { connection().execute(sql, plan_.name.span); }

  static std::string definition_of(const TableColumn& column) {
    return enclose(column.name, '"') + " " + type_sql(*column.declared);
  }

  void choose_columns() {
    leave_out_untyped_fields(plan_);
    for (const Field& field : plan_.fields) {
      columns_.push_back({field.name, stored_type(field.type)});
      habits_.push_back({turns_text_into_numbers(type_sql(*columns_.back().declared))});
    }
  }

  void find_columns() {
    const std::string from = " FROM main." + name_;
    const Statement all = connection().prepare("SELECT *" + from);
    const std::vector<TableColumn> existing = columns_of(all);
    columns_ = match_columns(plan_, existing, stored_type);
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const Type& declared = *columns_[i].declared;
      const bool is_changed = columns_[i].is_added || columns_[i].widened_from;
      const auto place = std::ranges::find(existing, columns_[i].name, &TableColumn::name) - existing.begin();
      habits_.push_back(
          {turns_text_into_numbers(is_changed ? type_sql(declared) : declared_type(all, static_cast<int>(place)))});
      if (is_changed) continue;
      if (declared.is_timestamp() || (declared.kind == Kind::string && plan_.fields[i].type->is_timestamp()))
        learn_timestamps(i);
    }
  }

  void create() const {
    std::vector<std::string> parts;
    parts.reserve(columns_.size());
    for (const TableColumn& column : columns_) parts.push_back(definition_of(column));
    const bool upserts_documents = plan_.mode == WriteMode::upsert && plan_.linked;
    if (upserts_documents && !plan_.upsert_key.empty())
      parts.push_back(fmt::format("UNIQUE ({})", quoted_list(plan_.upsert_key)));
    if (!plan_.primary_key.empty()) parts.push_back(fmt::format("PRIMARY KEY ({})", quoted_list(plan_.primary_key)));
    for (const ForeignKey& key : plan_.foreign_keys) {
      parts.push_back(fmt::format("FOREIGN KEY ({}) REFERENCES {} ({})", enclose(key.column, '"'),
                                  enclose(unquoted_name(key.table), '"'), enclose(key.table_column, '"')));
    }
    execute(fmt::format("CREATE TABLE main.{} (\n  {}\n)", name_, join(parts, ",\n  ")));
    if (upserts_documents && plan_.upsert_key.empty())
      execute(fmt::format("CREATE INDEX main.{} ON {} (_parent_id)",
                          enclose(unquoted_name(plan_.name.value) + " by parent", '"'), name_));
  }

  [[nodiscard]] int bind(int position, const StoredCell& cell) const {
    switch (cell.form) {
      case StoredCell::Form::null:
        return sqlite3_bind_null(insert_.get(), position);
      case StoredCell::Form::integer:
        return sqlite3_bind_int64(insert_.get(), position, cell.as<std::int64_t>());
      case StoredCell::Form::real:
        return sqlite3_bind_double(insert_.get(), position, cell.as<double>());
      case StoredCell::Form::blob:
        return sqlite3_bind_blob64(insert_.get(), position, cell.bytes.data(), cell.bytes.size(), SQLITE_STATIC);
      default:
        return sqlite3_bind_text64(insert_.get(), position, cell.bytes.data(), cell.bytes.size(), SQLITE_STATIC,
                                   SQLITE_UTF8);
    }
  }

  void insert(const Cells& cells) {
    const std::scoped_lock lock(session_.mutex);
    rows_ += cells.size() / columns_.size();
    session_.ensure_begun();
    for (std::size_t at = 0; at < cells.size();) {
      for (int position = 1; std::cmp_less_equal(position, columns_.size()); ++position) {
        connection().check(bind(position, cells[at++]), plan_.name.span);
      }
      std::ignore = connection().step(insert_, plan_.name.span);
      sqlite3_reset(insert_.get());
    }
  }

  Session& session_;
  TablePlan plan_;
  std::string name_;  // quoted
  std::string waiting_room_;
  bool creates_ = false;
  bool replaces_ = false;
  bool truncates_ = false;
  std::vector<TableColumn> columns_;
  std::vector<ColumnHabits> habits_;
  std::uint64_t rows_ = 0;
  std::uint64_t settled_rows_ = 0;
  std::uint64_t dropped_rows_ = 0;
  Statement insert_;
};

class SqliteTransaction final : public TableTransaction {
 public:
  SqliteTransaction(const fs::path& file, std::string name, Context& context)
      : new_file_(fs::exists(file) ? nullptr : std::make_unique<NewFile>(file, name)),
        session_{{new_file_ ? fs::path(new_file_->path()) : file, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE,
                  std::move(name), context},
                 context} {
    session_.connection.execute("PRAGMA foreign_keys = OFF");
    if (!new_file_) return;
    session_.connection.execute("PRAGMA journal_mode = OFF");
    session_.ensure_begun();
  }

  TableWriter& add_table(const TablePlan& plan) override {
    if (!names_.insert(ascii_upper(unquoted_name(plan.name.value))).second) throw repeated_table(plan.name);
    return tables_.emplace_back(
        session_, plan,
        new_file_ && plan.mode != WriteMode::upsert ? "" : fmt::format("temp.treefold_{}", tables_.size()));
  }

  void prepare() override {
    if (!new_file_) {
      session_.ensure_begun();
      session_.connection.execute("COMMIT");
      session_.connection.execute("BEGIN EXCLUSIVE");
    }
    const std::vector<KeyCheck> checks = checks_of_foreign_keys();
    std::vector<MergedTable> merged;
    for (Table& table : tables_) {
      table.make_room();
      if (table.plan().merges() && (!new_file_ || table.plan().mode == WriteMode::upsert))
        merged.push_back(table.as_merged());
    }
    merge_tables(merged, session_, session_.context);
    for (Table& table : tables_) table.move_in();
    for (const KeyCheck& check : checks) check_foreign_keys(check);
    if (new_file_) session_.connection.execute("COMMIT");
  }

  void commit() override { new_file_ ? new_file_->publish() : session_.connection.execute("COMMIT"); }

 private:
  // SQLite's own enforcement is off, since with it dropping a table deletes the rows of others. Rows that had no
  // parent before the run are not its fault.
  struct KeyCheck {
    const Table* cause;
    std::string table;
    std::uint64_t earlier_faults = 0;

    [[nodiscard]] std::string faults() const {
      return fmt::format(" FROM pragma_foreign_key_check({}, 'main')", enclose(table, '\''));
    }
  };

  [[nodiscard]] std::vector<KeyCheck> checks_of_foreign_keys() const {
    std::vector<KeyCheck> checks;
    for (const Table& table : tables_) {
      for (std::string& name : table.tables_at_risk()) {
        const auto is_emptied = [&](const Table& other) {
          return !other.keeps_its_rows() && equal_ignoring_case(unquoted_name(other.name().value), name);
        };
        if (std::ranges::count(checks, name, &KeyCheck::table) != 0) continue;
        const bool has_earlier_rows = std::ranges::none_of(tables_, is_emptied);
        KeyCheck& check = checks.emplace_back(&table, std::move(name));
        if (has_earlier_rows)
          check.earlier_faults = session_.connection.count("SELECT count(*)" + check.faults(), table.name().span);
      }
    }
    return checks;
  }

  void check_foreign_keys(const KeyCheck& check) const {
    const Connection& connection = session_.connection;
    const Span& span = check.cause->name().span;
    const std::optional<std::string> parent =
        connection.text(fmt::format("SELECT parent{} LIMIT 1 OFFSET {}", check.faults(), check.earlier_faults), span);
    if (!parent) return;
    throw data_error(
        "refused-row",
        fmt::format("{}: a row of {} has a foreign key that {} lacks", connection.name(), check.table, *parent), span);
  }

  std::unique_ptr<NewFile> new_file_;
  Session session_;
  std::unordered_set<std::string> names_;
  std::deque<Table> tables_;
};

}  // namespace

std::unique_ptr<TableTransaction> begin(const fs::path& file, std::string name, Context& context) {
  return std::make_unique<SqliteTransaction>(file, std::move(name), context);
}

}  // namespace treefold::sqlite
