// The designer's calls that change a mapping; designer/src/api/edits.ts has the other side.
#include "design_calls.h"

namespace treefold::server {
namespace {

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
  if (name == "rename") return renaming_json(bench.rename(mapping(), args.at("key"), args.at("name")));
  if (name != "link") return std::nullopt;
  const LinkProposal link = bench.propose_link(mapping(), args.at("parent"), args.at("child"));
  Json keys = Json::array();
  for (const auto& [own, parents] : link.keys) keys.push_back(Json::array({own, parents}));
  return Json{{"keys", keys}, {"reason", link.reason}};
}

}  // namespace treefold::server
