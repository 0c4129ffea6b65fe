#include "formats/sqlite/sqlite.h"

#include "base/database_address.h"
#include "base/errors.h"
#include "base/strings.h"
#include "formats/sqlite/connection.h"
#include "formats/sqlite/readers.h"
#include "values/number.h"

namespace treefold {
namespace {

class SqliteCursor final : public Cursor {
 public:
  SqliteCursor(std::shared_ptr<sqlite::Connection> connection, const Selection& selection)
      : connection_(std::move(connection)),
        span_(selection.text.span),
        statement_(statement_for(selection)),
        columns_(sqlite::columns_of(statement_)) {}

  [[nodiscard]] const std::vector<TableColumn>& columns() const override { return columns_; }

  void start(std::vector<bool> wanted, std::optional<std::size_t> /*limit*/) override { wanted_ = std::move(wanted); }

  bool read_row(Cells& cells) override {
    if (!connection_->step(statement_, span_)) return false;
    sqlite3_stmt* row = statement_.get();
    for (int i = 0; std::cmp_less(i, columns_.size()); ++i) {
      switch (wanted_[i] ? sqlite3_column_type(row, i) : SQLITE_NULL) {
        case SQLITE_INTEGER:
          cells.add(std::int64_t{sqlite3_column_int64(row, i)});
          break;
        case SQLITE_FLOAT:
          cells.add(sqlite3_column_double(row, i));
          break;
        case SQLITE_TEXT:
          cells.add(StoredCell::Form::text, bytes_at(sqlite3_column_text(row, i), i));
          break;
        case SQLITE_BLOB:
          add_blob(cells, i);
          break;
        default:
          cells.add(StoredCell::Form::null);
      }
    }
    return true;
  }

 private:
  [[nodiscard]] sqlite::Statement statement_for(const Selection& selection) const {
    const std::string& text = selection.text.value;
    if (selection.is_whole()) return selection.is_query ? query(text) : whole_table(selection.text);
    return query(selection.of(selection.is_query ? subquery(text) : enclose(unquoted_name(text), '"')));
  }

  [[nodiscard]] sqlite::Statement query(const std::string& sql) const {
    // Or a misspelt name in double quotes would be read as a text.
    sqlite3_db_config(connection_->handle(), SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
    sqlite::Statement statement = connection_->prepare(sql, span_);
    if (sqlite3_stmt_readonly(statement.get()) == 0) throw mapping_error("bad-query", span_, "a query may only read");
    return statement;
  }

  [[nodiscard]] sqlite::Statement whole_table(const Text& table) const {
    const std::string name = unquoted_name(table.value);
    if (!connection_->has_table(name)) throw no_such_table(table, connection_->name(), connection_->tables());
    sqlite3_db_config(connection_->handle(), SQLITE_DBCONFIG_DQS_DML, 1, nullptr);  // as older views may need
    // An index that holds all columns would give the rows in its own order.
    return connection_->prepare(fmt::format("SELECT * FROM {} NOT INDEXED", enclose(name, '"')), span_);
  }

  [[nodiscard]] std::string_view bytes_at(const void* start, int column) const {
    return {static_cast<const char*>(start), static_cast<std::size_t>(sqlite3_column_bytes(statement_.get(), column))};
  }

  // A decimal that is too long for SQLite's numbers is a blob of its digits.
  void add_blob(Cells& cells, int column) const {
    const std::string_view bytes = bytes_at(sqlite3_column_blob(statement_.get(), column), column);
    const std::string declared = sqlite::declared_type(statement_, column);
    const bool is_decimal = (declared.starts_with("DECIMAL") || declared.starts_with("NUMERIC")) && !bytes.empty() &&
                            scan_numeral(bytes, NumberGrammar::json);
    cells.add(is_decimal ? StoredCell::Form::numeral : StoredCell::Form::blob, bytes);
  }

  std::shared_ptr<sqlite::Connection> connection_;
  Span span_;
  sqlite::Statement statement_;
  std::vector<TableColumn> columns_;
  std::vector<bool> wanted_;
};

class Sqlite final : public Database {
 public:
  explicit Sqlite(const Text& address) : file_(address.value.substr(kSqlitePrefix.size())), span_(address.span) {
    if (file_.has_filename() && !file_.native().starts_with("//")) return;
    throw mapping_error("bad-address", span_, "sqlite: is followed by a file's path, as in sqlite:data/shop.db");
  }

  [[nodiscard]] std::string name() const override { return std::string(kSqlitePrefix) + file_.string(); }
  [[nodiscard]] std::string identity() const override {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(file_));
  }

  [[nodiscard]] std::unique_ptr<Cursor> select(const Selection& selection, Context& context) const override {
    if (std::error_code missing; !std::filesystem::is_regular_file(file_, missing)) {
      throw resource_error("no-file", "there is no file " + file_.string(), span_);
    }
    std::call_once(has_readers_, [&] { readers_ = sqlite::Readers::of(identity(), context); });
    return std::make_unique<SqliteCursor>(readers_->borrow(name()), selection);
  }

  [[nodiscard]] std::unique_ptr<TableTransaction> begin(Context& context) const override {
    return sqlite::begin(identity(), name(), context);
  }

 private:
  std::filesystem::path file_;
  Span span_;
  mutable std::once_flag has_readers_;
  mutable std::shared_ptr<sqlite::Readers> readers_;
};

}  // namespace

std::unique_ptr<Database> sqlite_database(const Text& address) { return std::make_unique<Sqlite>(address); }

}  // namespace treefold
