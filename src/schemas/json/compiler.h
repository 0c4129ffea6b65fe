// Reads the files of a JSON Schema, resolves their references, and makes the rules.
#pragma once

#include <deque>

#include "schemas/json/rule.h"
#include "schemas/schema.h"

namespace treefold::json_schema {

class Compiler {
 public:
  // Throws a mapping error for a schema that is broken, or that would never finish with a value.
  Compiler(SchemaFiles& files, const std::string& path);

  [[nodiscard]] const Rule& root() const { return rules_.front(); }
  // Of a schema in the main file, by a JSON pointer. Null if there is none.
  [[nodiscard]] const Rule* rule_at(std::string_view pointer) const;
  // Whether a rule looks at what the others have evaluated.
  [[nodiscard]] bool needs_annotations() const { return needs_annotations_; }

 private:
  Resource& load(const std::string& path, const std::string& uri, Draft draft);
  void index(Json schema, Resource* resource);
  const Rule* rule_for(Json schema);
  const Rule* resolve(Json reference, const Resource& from);
  const Resource& resource_at(Json reference, const std::string& address, const Resource& from);
  void fill(Rule& rule);
  void fill_values(Rule& rule, const std::function<std::optional<Json>(std::string_view)>& find);
  void fill_containers(Rule& rule, const std::function<std::optional<Json>(std::string_view)>& find);
  [[nodiscard]] Pattern pattern_of(std::string_view text, Json place) const;
  std::uint64_t weight_of(const Rule& rule, std::size_t depth);
  [[nodiscard]] std::uint64_t line_of(Json place) const;
  [[nodiscard]] Error error(Json place, std::string message) const;

  SchemaFiles* files_;
  std::deque<JsonTree> trees_;
  std::map<const JsonTree*, std::string> paths_;
  std::deque<Resource> resources_;
  std::map<std::string, Resource*> resources_by_uri_;
  std::map<Json, Resource*> owners_;  // of each schema
  std::deque<Rule> rules_;
  std::map<Json, const Rule*> rules_by_source_;
  std::map<const Rule*, std::uint64_t> weights_;
  bool needs_annotations_ = false;
};

}  // namespace treefold::json_schema
