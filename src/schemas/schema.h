// An XSD or a JSON Schema, with all the files that it refers to. They are found relative to it, and never on a network.
#pragma once

#include <span>

#include "base/span.h"
#include "schemas/outline.h"
#include "storage/file_system.h"
#include "values/xml/spelling.h"

namespace treefold {

// The files of one schema, as they were read.
class SchemaFiles {
 public:
  // `span` is where the mapping names the schema.
  explicit SchemaFiles(Span span) : span_(std::move(span)) {}

  // Throws if it is not there, or if the files together are too large.
  const std::string& read(const std::string& path);
  // The file that `reference` in the file `from` stands for. For an address, that is a copy beside `from`.
  [[nodiscard]] static std::optional<std::string> locate(const std::string& from, std::string_view reference);
  [[nodiscard]] bool are_unchanged() const;
  [[nodiscard]] const std::string* text_of(const std::string& path) const;

  // A fault of the schema itself.
  [[nodiscard]] Error error(const std::string& path, std::uint64_t line, std::string message) const;
  // For a reference that `locate` does not find.
  [[nodiscard]] Error not_found(const std::string& path, std::uint64_t line, std::string_view reference) const;

 private:
  Span span_;
  std::map<std::string, std::string> texts_;
  std::size_t bytes_ = 0;
};

// For any threads at once.
class Schema : public Interface {
 public:
  [[nodiscard]] virtual bool is_xsd() const = 0;
  // What a document may be. `name` is the option `schema_root`, and if it is given the result is that one. Otherwise
  // they are the likeliest. Throws a mapping error for a name that it lacks.
  [[nodiscard]] virtual std::vector<SchemaMember> roots(const Text* name) const = 0;
};

enum class SchemaKind : std::uint8_t { saved, xsd, json };

// By its text, since a saved schema may have any name.
SchemaKind kind_of_schema(std::string_view text);
std::string read_schema_file(const Text& path);

// Null for a saved schema. A schema is kept for later calls, as long as its files stay the same. Throws a mapping
// error for one that is broken.
SchemaPtr load_contract(const Text& path);

// The only one of `schema.roots(name)`.
SchemaMember only_root(const Schema& schema, const Text* name, const Span& span);

}  // namespace treefold
