#include "schemas/json/compiler.h"

#include <libxml/uri.h>
#include <libxml/xmlmemory.h>

#include <charconv>

#include "base/strings.h"
#include "schemas/json/keywords.h"
#include "storage/encoding.h"

namespace treefold::json_schema {
namespace {

using Kind = JsonTree::Is;

// Neither has a fragment.
std::string resolved_uri(const std::string& reference, const std::string& base) {
  if (reference.empty()) return base;
  xmlChar* built =
      xmlBuildURI(reinterpret_cast<const xmlChar*>(reference.c_str()), reinterpret_cast<const xmlChar*>(base.c_str()));
  const std::string uri = built != nullptr ? reinterpret_cast<const char*>(built) : reference;
  xmlFree(built);
  return uri;
}

std::pair<std::string, std::string> split_fragment(std::string_view reference) {
  const std::size_t mark = std::min(reference.find('#'), reference.size());
  return {std::string(reference.substr(0, mark)),
          percent_decoded(reference.substr(std::min(mark + 1, reference.size())))};
}

// `passed` is told of each value on the way.
std::optional<Json> follow_pointer(Json start, std::string_view pointer, const std::function<void(Json)>& passed) {
  std::optional<Json> at = start;
  const std::vector<std::string> steps = split(pointer, '/');
  for (std::size_t i = 1; at && i < steps.size(); ++i) {
    std::string key = steps[i];
    RE2::GlobalReplace(&key, "~1", "/");
    RE2::GlobalReplace(&key, "~0", "~");
    passed(*at);
    const Json parent = *at;
    at = parent.find(key);
    std::size_t index = 0;
    for (Json element = parent.begin(); parent.is() == Kind::array && element != parent.end(); ++element) {
      if (std::to_string(index++) == key) at = element;
    }
  }
  return at;
}

std::uint64_t line_at(std::string_view text, std::size_t offset) {
  return 1 + std::ranges::count(text.substr(0, offset), '\n');
}

std::uint64_t count_in(Json value) {
  const std::optional<Int128> count = numeral_digits(value.numeral(), 0, Rounding::forbid);
  return static_cast<std::uint64_t>(std::min<Int128>(count.value_or(Counts().most), Counts().most));
}

TypeSet types_in(Json value) {
  TypeSet types = 0;
  for (const Json name : value) types |= types_in(name);
  if (value.is() == Kind::string) types = 1U << (std::ranges::find(kTypeNames, value.text()) - kTypeNames.begin());
  return (types & bit_of(Kind::number)) != 0 ? types | kIntegers : types;
}

}  // namespace

Compiler::Compiler(SchemaFiles& files, const std::string& path) : files_(&files) {
  rule_for(
      load(path, "file:///schemas/of/the/run/" + std::filesystem::path(path).filename().string(), Draft::v2020).root);
  for (const auto& [schema, resource] : std::map(owners_)) rule_for(schema);
  for (std::size_t next = 0; next < rules_.size(); ++next)
    fill(rules_[next]);  // NOLINT(modernize-loop-convert): it grows
  for (const Rule& rule : rules_) weight_of(rule, 0);
}

std::uint64_t Compiler::line_of(Json place) const {
  return line_at(*files_->text_of(paths_.at(&place.tree())), place.offset());
}

Error Compiler::error(Json place, std::string message) const {
  return files_->error(paths_.at(&place.tree()), line_of(place), std::move(message));
}

Resource& Compiler::load(const std::string& path, const std::string& uri, Draft draft) {
  const std::string& text = files_->read(path);
  JsonTree& tree = trees_.emplace_back();
  paths_[&tree] = path;
  try {
    JsonCursor cursor(std::string_view(text).substr(text.starts_with(kUtf8Mark) ? kUtf8Mark.size() : 0));
    tree.read(cursor);
    cursor.expect_end();
  } catch (const BadJson& bad) {
    throw files_->error(path, line_at(text, bad.offset), bad.message);
  }
  Resource& resource = resources_.emplace_back(Resource{uri, path, tree.root(), draft});
  resources_by_uri_[uri] = &resource;
  index(tree.root(), &resource);
  return resource;
}

void Compiler::index(Json schema, Resource* resource) {
  Draft draft = resource->draft;
  if (const auto stated = schema.find("$schema"); stated && stated->is() == Kind::string) {
    const std::optional<Draft> known = draft_at(stated->text());
    if (!known)
      throw error(*stated, fmt::format("the dialect {} is not supported", stated->text()))
          .with_hint("drafts 4, 6, 7, 2019-09 and 2020-12 are");
    draft = *known;
  }
  if (schema == resource->root) {
    resource->draft = draft;
    // Without `$schema`, the name of its definitions tells its age.
    resource->has_lone_references = draft <= Draft::v7 || (!schema.find("$schema") && schema.find("definitions"));
  }
  if (const auto flaw = find_flaw(schema, draft)) throw error(flaw->value, "the schema is not sound: " + flaw->message);
  const auto id = schema.find(draft == Draft::v4 ? "id" : "$id");
  if (id && id->is() == Kind::string && (!resource->has_lone_references || !schema.find("$ref"))) {
    const auto [address, anchor] = split_fragment(id->text());
    if (!address.empty()) {
      const std::string uri = resolved_uri(address, resource->uri);
      if (schema != resource->root)
        resource = &resources_.emplace_back(
            Resource{uri, resource->file, schema, draft,
                     schema.find("$schema") ? draft <= Draft::v7 : resource->has_lone_references});
      resources_by_uri_[resource->uri = uri] = resource;
    }
    if (!anchor.empty()) resource->anchors.emplace(anchor, schema);
  }
  owners_[schema] = resource;
  for (const char* keyword : {"$anchor", "$dynamicAnchor"}) {
    if (const auto name = schema.find(keyword); name && has_keyword(draft, keyword))
      resource->anchors.emplace(name->text(), schema);
  }
  each_subschema(schema, draft, [&](Json inner) { index(inner, resource); });
}

const Rule* Compiler::rule_for(Json schema) {
  const auto [known, is_new] = rules_by_source_.emplace(schema, nullptr);
  if (is_new) known->second = &rules_.emplace_back(Rule{.source = schema, .resource = owners_.at(schema)});
  return known->second;
}

const Rule* Compiler::rule_at(std::string_view pointer) const {
  const std::optional<Json> schema = follow_pointer(resources_.front().root, pointer, [](Json) {});
  return schema && rules_by_source_.contains(*schema) ? rules_by_source_.at(*schema) : nullptr;
}

// An address below that of the schema is a file below its folder.
const Resource& Compiler::resource_at(Json reference, const std::string& address, const Resource& from) {
  const std::string uri = resolved_uri(address, from.uri);
  if (resources_by_uri_.contains(uri)) return *resources_by_uri_.at(uri);
  const std::string folder = from.uri.substr(0, from.uri.rfind('/') + 1);
  const std::optional<std::string> path =
      SchemaFiles::locate(from.file, !folder.empty() && uri.starts_with(folder) ? uri.substr(folder.size()) : address);
  if (!path) throw files_->not_found(paths_.at(&reference.tree()), line_of(reference), address);
  const auto loaded = std::ranges::find(resources_, *path, &Resource::file);
  if (loaded != resources_.end()) return *loaded;
  const Resource& resource = load(*path, uri, from.draft);
  for (const auto& [schema, owner] : std::map(owners_.lower_bound(resource.root), owners_.end())) {
    if (schema.find("$dynamicAnchor") || schema.find("$recursiveAnchor")) rule_for(schema);
  }
  return resource;
}

const Rule* Compiler::resolve(Json reference, const Resource& from) {
  const auto [address, fragment] = split_fragment(reference.text());
  if (const std::optional<Draft> draft = draft_at(address); draft && fragment.empty()) {
    return &rules_.emplace_back(Rule{.resource = &from, .is_schema_of = draft});
  }
  const Resource& resource = resource_at(reference, address, from);
  std::optional<Json> schema;
  Resource* owner = nullptr;
  if (fragment.empty() || fragment.starts_with('/')) {
    schema = follow_pointer(resource.root, fragment,
                            [&](Json passed) { owner = owners_.contains(passed) ? owners_.at(passed) : owner; });
  } else if (const auto anchor = resource.anchors.find(fragment); anchor != resource.anchors.end()) {
    schema = anchor->second;
  }
  if (!schema) throw error(reference, fmt::format("the reference {} leads to nothing", excerpt(reference.text())));
  if (!owners_.contains(*schema)) index(*schema, owner);  // it stands under a key that is no keyword
  return rule_for(*schema);
}

Pattern Compiler::pattern_of(std::string_view text, Json place) const {
  if (auto compiled = compile_pattern(text)) return {text, std::move(compiled)};
  throw error(place, fmt::format("the pattern {} is not sound, or not supported", excerpt(text)))
      .with_hint("there is no lookaround and no backreference, and a repeat counts up to 1,000");
}

void Compiler::fill(Rule& rule) {
  if (!rule.source) return;
  const Json schema = *rule.source;
  Resource& resource = *owners_.at(schema);
  rule.is_false = schema.is() == Kind::boolean && !schema.is_true();
  const auto find = [&](std::string_view keyword) {
    return has_keyword(resource.draft, keyword) ? schema.find(keyword) : std::nullopt;
  };
  if (const auto reference = find("$ref")) {
    rule.all_of.push_back(resolve(*reference, resource));
    if (resource.has_lone_references) return;
  }
  if (const auto name = find("$dynamicAnchor")) resource.dynamic_anchors.emplace(name->text(), &rule);
  if (const auto flag = schema.find("$recursiveAnchor"); flag && flag->is_true())
    resource.dynamic_anchors.emplace("", &rule);
  for (const char* keyword : {"$dynamicRef", "$recursiveRef"}) {
    const auto reference = find(keyword);
    if (!reference) continue;
    const Rule* target = resolve(*reference, resource);
    const std::string name = split_fragment(reference->text()).second;
    const auto anchor =
        target->source ? target->source->find(name.empty() ? "$recursiveAnchor" : "$dynamicAnchor") : std::nullopt;
    if (anchor && (name.empty() ? anchor->is_true() : anchor->text() == name)) {
      rule.dynamic = target;
      rule.dynamic_anchor = name;
    } else {
      rule.all_of.push_back(target);
    }
  }
  for (const auto& [keyword, list] : {std::pair("allOf", &rule.all_of),
                                      {"anyOf", &rule.any_of},
                                      {"oneOf", &rule.one_of},
                                      {"prefixItems", &rule.first_items}}) {
    if (const auto all = find(keyword)) {
      for (const Json inner : *all) list->push_back(rule_for(inner));
    }
  }
  for (const auto& [keyword, inner] : {std::pair("not", &rule.negated),
                                       {"if", &rule.condition},
                                       {"then", &rule.then},
                                       {"else", &rule.otherwise},
                                       {"contains", &rule.contains},
                                       {"unevaluatedItems", &rule.unevaluated_items},
                                       {"additionalProperties", &rule.additional_properties},
                                       {"propertyNames", &rule.property_names},
                                       {"unevaluatedProperties", &rule.unevaluated_properties}}) {
    if (const auto found = find(keyword)) *inner = rule_for(*found);
  }
  needs_annotations_ |= rule.unevaluated_items != nullptr || rule.unevaluated_properties != nullptr;
  fill_values(rule, find);
  fill_containers(rule, find);
}

void Compiler::fill_values(Rule& rule, const std::function<std::optional<Json>(std::string_view)>& find) {
  if (const auto types = find("type")) rule.types = types_in(*types);
  if (const auto only = find("const")) rule.choices.push_back({*only, {json_identity(*only)}});
  if (const auto all = find("enum")) {
    auto& identities = rule.choices.emplace_back(*all, std::unordered_set<std::string>()).second;
    for (const Json one : *all) identities.insert(json_identity(one));
  }
  for (const bool is_least : {true, false}) {
    const auto exclusive = find(is_least ? "exclusiveMinimum" : "exclusiveMaximum");
    if (const auto limit = find(is_least ? "minimum" : "maximum"))
      rule.bounds.push_back({*limit, is_least, exclusive && exclusive->is_true()});
    if (exclusive && exclusive->is() == Kind::number) rule.bounds.push_back({*exclusive, is_least, true});
  }
  rule.multiple_of = find("multipleOf");
  if (rule.multiple_of) {
    static const RE2 few_digits(R"(0?\.?0*(\d\.?){1,18}0*([eE].*)?)");
    if (!RE2::FullMatch(rule.multiple_of->text(), few_digits))
      throw error(*rule.multiple_of, "a `multipleOf` of more than 18 digits is not supported");
  }
  if (const auto text = find("pattern")) rule.pattern = pattern_of(text->text(), *text);
  for (const auto& [keyword, counts] : {std::pair("Length", &rule.length),
                                        {"Items", &rule.size},
                                        {"Contains", &rule.contained},
                                        {"Properties", &rule.members}}) {
    if (const auto least = find(std::string("min") + keyword)) counts->least = count_in(*least);
    if (const auto most = find(std::string("max") + keyword)) counts->most = count_in(*most);
  }
}

void Compiler::fill_containers(Rule& rule, const std::function<std::optional<Json>(std::string_view)>& find) {
  const auto each = [&](std::string_view keyword, const auto& visit) {
    if (const auto container = find(keyword)) {
      for (const Json part : *container) visit(part);
    }
  };
  if (const auto items = find("items"); items && items->is() != Kind::array) {
    rule.items = rule_for(*items);
  } else if (items) {
    each("items", [&](Json inner) { rule.first_items.push_back(rule_for(inner)); });
    if (const auto more = find("additionalItems")) rule.items = rule_for(*more);
  }
  if (const auto flag = find("uniqueItems")) rule.has_unique_items = flag->is_true();
  each("required", [&](Json name) { rule.required.push_back(name.text()); });
  each("properties",
       [&](Json inner) { rule.property_by_name.insert(rule.properties.emplace_back(inner.key(), rule_for(inner))); });
  each("patternProperties",
       [&](Json inner) { rule.pattern_properties.emplace_back(pattern_of(inner.key(), inner), rule_for(inner)); });
  for (const char* keyword : {"dependencies", "dependentRequired", "dependentSchemas"}) {
    each(keyword, [&](Json inner) {
      if (inner.is() != Kind::array) return void(rule.dependent_schemas.emplace_back(inner.key(), rule_for(inner)));
      for (const Json name : inner) rule.dependent_required.emplace_back(inner.key(), name.text());
    });
  }
}

// How many rules it applies to one and the same value.
std::uint64_t Compiler::weight_of(const Rule& rule, std::size_t depth) {
  constexpr std::size_t kMostDepth = 200;
  constexpr std::uint64_t kMostWeight = 100'000;
  if (const auto known = weights_.find(&rule); known != weights_.end()) return known->second;
  if (!rule.source) return 1;
  if (depth == kMostDepth)
    throw error(
        *rule.source,
        fmt::format("this schema refers to itself without end, or to others more than {} levels deep", kMostDepth));
  Rules inner{rule.negated, rule.condition, rule.then, rule.otherwise};
  for (const Rules* list : {&rule.all_of, &rule.any_of, &rule.one_of})
    inner.insert(inner.end(), list->begin(), list->end());
  for (const auto& [name, dependent] : rule.dependent_schemas) inner.push_back(dependent);
  std::uint64_t weight = 1;
  for (const Rule* other : inner) weight += other != nullptr ? weight_of(*other, depth + 1) : 0;
  if (weight > kMostWeight)
    throw error(*rule.source, fmt::format("this schema applies more than the limit of {} to one value",
                                          counted(kMostWeight, "other")));
  return weights_[&rule] = weight;
}

}  // namespace treefold::json_schema
