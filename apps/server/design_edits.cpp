// The designer's calls that change a mapping; designer/src/api/edits.ts has the other side.
#include "design_calls.h"
#include "http.h"

namespace treefold {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MappingEdit::Node, name, repeats)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(Edited, text, notes, focus, changes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(Wiring::Read, path, dataset, owner)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(Wiring::Wire, path, column, from)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(Wiring::Source, path, rows, alias)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(Wiring, reads, wires, sources)

namespace server {
namespace {

// `names` are in the order of the enum.
template <class Enum>
Enum enum_named(const std::string& name, std::initializer_list<std::string_view> names) {
  const auto* const found = std::ranges::find(names, name);
  if (found == names.end()) throw HttpRefusal(400, "bad-request", "no edit has the word " + name);
  return static_cast<Enum>(found - names.begin());
}

MappingPath mapping_path(const Json& keys) {
  MappingPath path;
  for (const Json& key : keys) path.push_back(key.is_string() ? key.get<std::string>() : key.dump());
  return path;
}

MappingEdit edit_of(const Json& json) {
  MappingEdit edit{
      .op = enum_named<MappingEdit::Op>(
          json.at("op"), {"put", "add", "create", "move", "delete", "rename", "connect", "disconnect", "reshape"}),
      .path = mapping_path(json.at("path")),
      .is_typing = json.value("is_typing", false),
      .name = json.value("name", ""),
      .field = json.value("field", FieldAddress()),
      .way = enum_named<MappingEdit::Way>(json.value("way", "field"), {"field", "preserve", "group", "children",
                                                                       "array", "struct", "flatten", "tables"}),
      .under = json.value("under", std::vector<MappingEdit::Node>()),
      .to = mapping_path(json.value("to", Json::array())),
      .column = json.value("column", std::vector<std::string>()),
      .dataset = json.value("dataset", "")};
  // As text, since the order of a value's keys counts.
  if (json.contains("yaml")) edit.value = json.at("yaml").get<std::string>();
  if (json.contains("index")) edit.index = json.at("index").get<std::size_t>();
  return edit;
}

Json renaming_json(const Renaming& renaming) {
  constexpr std::array kParts{"value", "key", "own", "parent"};
  Json edits = Json::array();
  for (const ScalarEdit& edit : renaming.edits) {
    edits.push_back(
        {{"path", edit.path}, {"part", kParts.at(static_cast<std::size_t>(edit.part))}, {"text", edit.text}});
  }
  return {{"edits", edits}, {"unchecked", renaming.unchecked}};
}

}  // namespace

std::optional<Json> edit_call(Workbench& bench, std::string_view name, const Json& args, const SentMapping& mapping) {
  if (name == "wiring") return bench.wiring(mapping());
  if (name == "edit") {
    std::vector<MappingEdit> edits;
    for (const Json& edit : args.at("edits")) edits.push_back(edit_of(edit));
    return bench.edit(mapping(), edits);
  }
  if (name == "rename") return renaming_json(bench.rename(mapping(), args.at("key"), args.at("name")));
  if (name != "link") return std::nullopt;
  const LinkProposal link = bench.propose_link(mapping(), args.at("parent"), args.at("child"));
  Json keys = Json::array();
  for (const auto& [own, parents] : link.keys) keys.push_back(Json::array({own, parents}));
  return Json{{"keys", keys}, {"reason", link.reason}};
}

}  // namespace server
}  // namespace treefold
