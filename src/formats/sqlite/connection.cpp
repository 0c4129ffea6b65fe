#include "formats/sqlite/connection.h"

#include <charconv>

#include "base/errors.h"
#include "base/strings.h"

namespace treefold::sqlite {
namespace {

bool mentions(std::string_view declared, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return declared.find(word) != std::string::npos; });
}

// The numbers in DECIMAL(10, 2).
std::vector<int> parameters_of(std::string_view declared) {
  std::vector<int> numbers;
  const std::size_t open = declared.find('(');
  if (open == std::string_view::npos) return numbers;
  for (const std::string& part : split(declared.substr(open + 1), ',')) {
    const std::string_view digits = trim(part);
    std::from_chars(digits.data(), digits.data() + digits.size(), numbers.emplace_back(-1));
  }
  return numbers;
}

// The names that people give, and then SQLite's own rules for a column's affinity.
TypePtr type_of(std::string_view declared) {
  const std::vector<int> numbers = parameters_of(declared);
  const int digits = numbers == std::vector{kNanoseconds} ? kNanoseconds : kMicroseconds;
  if (declared.starts_with("JSON")) return plain_type(Kind::json);
  if (declared.starts_with("BOOL")) return plain_type(Kind::boolean);
  if (declared.starts_with("TIMESTAMP") || declared.starts_with("DATETIME")) {
    return temporal_type(mentions(declared, {"TZ", "WITH TIME ZONE"}) ? Kind::timestamptz : Kind::timestamp, digits);
  }
  if (declared == "DATE") return plain_type(Kind::date);
  if (declared == "TIME" || declared.starts_with("TIME(")) return temporal_type(Kind::time, digits);
  if (mentions(declared, {"DECIMAL", "NUMERIC"}) && !numbers.empty()) {
    const int scale = numbers.size() > 1 ? numbers[1] : 0;
    const bool is_ours = numbers[0] > 0 && numbers[0] <= kMaxPrecision && scale >= 0 && scale <= numbers[0];
    return is_ours ? decimal_type(numbers[0], scale) : nullptr;
  }
  if (mentions(declared, {"INT"})) return plain_type(Kind::integer);
  if (mentions(declared, {"CHAR", "CLOB", "TEXT"})) return plain_type(Kind::string);
  if (mentions(declared, {"BLOB"})) return plain_type(Kind::binary);
  return mentions(declared, {"REAL", "FLOA", "DOUB"}) ? plain_type(Kind::real) : nullptr;
}

}  // namespace

Connection::Connection(const std::filesystem::path& file, int flags, std::string name, Context& context)
    : name_(std::move(name)), context_(&context) {
  constexpr int kLockPatienceMilliseconds = 10'000;
  constexpr int kStepsBetweenLooks = 100'000;
  sqlite3* handle = nullptr;
  // An absolute path is never taken for a URI or for :memory:.
  const int code =
      sqlite3_open_v2(std::filesystem::absolute(file).c_str(), &handle, flags | SQLITE_OPEN_NOMUTEX, nullptr);
  handle_.reset(handle);
  check(code);
  sqlite3_busy_timeout(handle, kLockPatienceMilliseconds);
  const auto is_cancelled = [](void* of) {
    const std::atomic<bool>* cancel = static_cast<Context*>(of)->cancel;
    return cancel != nullptr && *cancel ? 1 : 0;
  };
  sqlite3_progress_handler(handle, kStepsBetweenLooks, is_cancelled, &context);
  check_is_whole(file);
}

// SQLite notices pages that are gone, but fills a part of one with zeros.
void Connection::check_is_whole(const std::filesystem::path& file) const {
  std::ignore = text("SELECT 1 FROM sqlite_master");  // reads the header, and rolls back what a crash has left
  std::error_code unknown;
  const std::uintmax_t size = std::filesystem::file_size(file, unknown);
  if (unknown || size % count("PRAGMA page_size") == 0) return;
  throw data_error("damaged-file", fmt::format("{}: the file ends in the middle of a page, so it is cut off", name_))
      .with_hint("get the whole file anew");
}

std::optional<std::string> Connection::text(const std::string& sql, const Span& span) const {
  const Statement statement = prepare(sql, span);
  const unsigned char* found = step(statement, span) ? sqlite3_column_text(statement.get(), 0) : nullptr;
  return found == nullptr ? std::nullopt : std::optional<std::string>(reinterpret_cast<const char*>(found));
}

std::vector<std::string> Connection::texts(const std::string& sql) const {
  std::vector<std::string> found;
  for (const Statement rows = prepare(sql); step(rows);)
    found.emplace_back(reinterpret_cast<const char*>(sqlite3_column_text(rows.get(), 0)));
  return found;
}

std::uint64_t Connection::count(const std::string& sql, const Span& span) const {
  return std::stoull(text(sql, span).value_or("0"));
}

Statement Connection::prepare(const std::string& sql, const Span& span) const {
  const char* rest = sql.c_str();
  const auto next = [&] {
    sqlite3_stmt* statement = nullptr;
    check(sqlite3_prepare_v2(handle(), rest, -1, &statement, &rest), span);
    return Statement(statement);
  };
  Statement first = next();
  if (!first || next()) throw mapping_error("bad-query", span, "a query is exactly one statement");
  return first;
}

bool Connection::step(const Statement& statement, const Span& span) const {
  const int code = sqlite3_step(statement.get());
  if (code != SQLITE_ROW && code != SQLITE_DONE) check(code, span);
  return code == SQLITE_ROW;
}

void Connection::execute(const std::string& sql, const Span& span) const {
  std::ignore = step(prepare(sql, span), span);
}

void Connection::check(int code, const Span& span) const {
  if (code == SQLITE_OK) return;
  context_->check_cancel();
  const std::string message = fmt::format("{}: {}", name_, sqlite3_errmsg(handle()));
  switch (code) {
    case SQLITE_ERROR:
      throw mapping_error("bad-query", span, message);
    case SQLITE_NOTADB:
    case SQLITE_CORRUPT:
      throw data_error("damaged-file", message).with_hint("check that the file is a whole SQLite database");
    case SQLITE_CONSTRAINT:
    case SQLITE_MISMATCH:
    case SQLITE_TOOBIG:
      throw data_error("refused-row", message, span);
    case SQLITE_BUSY:
      throw resource_error("database", message).with_hint("another program is using it; run again when that has ended");
    default:
      throw resource_error("database", message);
  }
}

std::vector<std::string> Connection::tables() const {
  return texts("SELECT name FROM main.sqlite_master WHERE type IN ('table', 'view') ORDER BY name");
}

bool Connection::has_table(const std::string& table) const {
  return step(prepare(fmt::format("PRAGMA main.table_info({})", enclose(table, '"'))));
}

bool turns_text_into_numbers(std::string_view declared) {
  return mentions(declared, {"INT"}) || !(declared.empty() || mentions(declared, {"CHAR", "CLOB", "TEXT", "BLOB"}));
}

std::string declared_type(const Statement& statement, int column) {
  const char* declared = sqlite3_column_decltype(statement.get(), column);
  return declared == nullptr ? "" : ascii_upper(declared);
}

std::vector<TableColumn> columns_of(const Statement& statement) {
  std::vector<TableColumn> columns(sqlite3_column_count(statement.get()));
  for (int i = 0; std::cmp_less(i, columns.size()); ++i) {
    columns[i] = {sqlite3_column_name(statement.get(), i), type_of(declared_type(statement, i))};
  }
  return columns;
}

}  // namespace treefold::sqlite
