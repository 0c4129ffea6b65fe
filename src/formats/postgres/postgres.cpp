#include "formats/postgres/postgres.h"

#include <map>

#include "base/errors.h"
#include "formats/postgres/connection.h"

namespace treefold {
namespace {

// libpq would take the rest of a password that has a bare @ or / for the host, and show it in its messages.
bool has_stray_at(std::string_view address) {
  address.remove_prefix(address.find("://") + 3);
  const std::size_t end = address.find_first_of("@/");
  return end != std::string_view::npos && address.find('@', end + 1) < address.find('?', end);
}

std::string name_of(const Text& address) {
  // Its own account of a mistake may quote the password.
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> options(
      PQconninfoParse(address.value.c_str(), nullptr), PQconninfoFree);
  if (!options || has_stray_at(address.value)) {
    throw mapping_error("bad-address", address.span, "this is not the address of a PostgreSQL database")
        .with_hint("write postgresql://USER@HOST:PORT/DATABASE; in a password, @ is %40, / is %2F and % is %25");
  }
  std::map<std::string, std::string> given;
  for (const PQconninfoOption* option = options.get(); option->keyword != nullptr; ++option) {
    if (option->val != nullptr) given[option->keyword] = option->val;
  }
  const std::string user = given.contains("user") ? given["user"] + "@" : "";
  const std::string port = given.contains("port") ? ":" + given["port"] : "";
  return fmt::format("postgresql://{}{}{}/{}", user, given["host"], port, given["dbname"]);
}

class Postgres final : public Database {
 public:
  explicit Postgres(const Text& address) : server_{address.value, name_of(address)} {}

  [[nodiscard]] std::string name() const override { return server_.name; }
  [[nodiscard]] std::string identity() const override { return server_.address; }

  [[nodiscard]] std::unique_ptr<Cursor> select(const Selection& selection, Context& context) const override {
    return postgres::select(server_, selection, context);
  }
  [[nodiscard]] std::unique_ptr<TableTransaction> begin(Context& context) const override {
    return postgres::begin(server_, context);
  }

 private:
  postgres::Server server_;
};

}  // namespace

std::unique_ptr<Database> postgres_database(const Text& address) { return std::make_unique<Postgres>(address); }

}  // namespace treefold
