#include "base/strings.h"
#include "formats/sqlite/connection.h"
#include "recipes/contents/file_parts.h"

namespace treefold {
namespace {

using CountingClock = std::chrono::steady_clock;

// Steps through the rows, so that a table or a view that takes too long still has a count of its start.
void count_table(FilePart& part, const sqlite::Connection& database, CountingClock::duration patience) {
  constexpr int kStepsBetweenLooks = 10'000;
  const std::string table = enclose(part.label, '"');
  part.fields = names_of(sqlite::columns_of(database.prepare("SELECT * FROM " + table)));
  part.fields.resize(std::min(part.fields.size(), kMostFieldsOfPart));
  const sqlite::Statement rows = database.prepare("SELECT 1 FROM " + table);
  CountingClock::time_point deadline = CountingClock::now() + patience;
  const auto is_late = [](void* end) {
    return CountingClock::now() > *static_cast<CountingClock::time_point*>(end) ? 1 : 0;
  };
  sqlite3_progress_handler(database.handle(), kStepsBetweenLooks, is_late, &deadline);
  int code = SQLITE_ROW;
  while ((code = sqlite3_step(rows.get())) == SQLITE_ROW) ++part.records;
  sqlite3_progress_handler(database.handle(), 0, nullptr, nullptr);
  part.is_all = code == SQLITE_DONE;
  if (!part.is_all && code != SQLITE_INTERRUPT) database.check(code);
}

}  // namespace

std::vector<FilePart> tables_of(const std::string& file, const std::string& address, Context& context) {
  constexpr std::chrono::milliseconds kTimeForAll{1000};
  constexpr std::chrono::milliseconds kLeastTimeForOne{5};
  const sqlite::Connection database(file, SQLITE_OPEN_READONLY, address, context);
  std::vector<std::string> names = database.tables();
  std::erase_if(names, [](const std::string& name) { return name.starts_with("sqlite_"); });
  const CountingClock::time_point end = CountingClock::now() + kTimeForAll;
  std::vector<FilePart> parts;
  for (const std::string& name : names) {
    const std::string spelled = name.starts_with('"') ? enclose(name, '"') : name;
    FilePart& part = parts.emplace_back(FilePart{name, name, {{"database", address}, {"table", spelled}}});
    try {
      count_table(part, database,
                  std::max<CountingClock::duration>((end - CountingClock::now()) / 2, kLeastTimeForOne));
    } catch (const Error& error) {
      if (error.fault() == Fault::interrupted) throw;
      part.problem = error.what();
    }
  }
  return parts;
}

}  // namespace treefold
