// The designer's calls about what files hold and what schemas allow; designer/src/api/schemas.ts has the other side.
#include "design_calls.h"

namespace treefold {

NLOHMANN_JSON_SERIALIZE_ENUM(FileContents::Parts, {{FileContents::Parts::none, "none"},
                                                   {FileContents::Parts::sheets, "sheets"},
                                                   {FileContents::Parts::tables, "tables"},
                                                   {FileContents::Parts::elements, "elements"},
                                                   {FileContents::Parts::arrays, "arrays"}})
NLOHMANN_JSON_SERIALIZE_ENUM(SchemaField::Standing, {{SchemaField::Standing::named, "named"},
                                                     {SchemaField::Standing::extra, "extra"},
                                                     {SchemaField::Standing::foreign, "foreign"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(FilePart, label, name, options, records, is_all, fields, problem)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(FileContents, kind, parts)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(AllowedOutline::Lacking, name, spelling, type, repeats, has_fields)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(AllowedOutline, owner, fields)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(SchemaUse, root, record, format, options)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GivenField, name, is_node, from, fields)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(SchemaField, name, standing, type, choices, fixed, is_required,
                                                  repeats, is_alternative, takes_value, has_fields, given, missing,
                                                  starts_open, fields)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(NameMatch, member, field)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(TargetSchema, record, required, matches)

namespace server {
namespace {

constexpr std::size_t kValidatedRecords = 50;

Json written_json(const Written& written) {
  return {{"format", written.format},
          {"documents", written.documents},
          {"records", written.records},
          {"is_cut", written.is_cut},
          {"is_all", written.is_all},
          {"is_exact", written.is_exact},
          {"has_schema", written.has_schema},
          {"misfits", diagnostics_json(written.misfits)},
          {"violations", diagnostics_json(written.violations)}};
}

}  // namespace

std::optional<Json> schema_call(Workbench& bench, std::string_view name, const Json& args, const SentMapping& mapping) {
  if (name == "contents") return Json(bench.contents(mapping().folder, args.at("path")));
  if (name == "allowed") return Json(bench.allowed_fields(mapping(), args.at("unfolded")));
  if (name == "pin")
    return Json{{"is_saved", bench.pin_structure(mapping(), args.at("source"), args.at("path"), args.at("replaces"))}};
  if (name == "schema_uses") return Json(schema_uses(mapping().folder, args.at("path")));
  if (name == "target_schema")
    return Json(bench.target_schema(mapping(), {args.at("step"), args.at("inputs"), args.at("unfolded")}));
  if (name == "written") return written_json(bench.written(mapping(), args.at("dataset"), kValidatedRecords));
  if (name == "violations") return diagnostics_json(bench.violations(mapping(), kValidatedRecords));
  return std::nullopt;
}

}  // namespace server
}  // namespace treefold
