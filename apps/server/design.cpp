// The designer's API. Each call is a POST of a JSON object; designer/src/api.ts has the other side.
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <random>

#include "background_run.h"
#include "design_calls.h"
#include "mapping_file.h"
#include "page.h"
#include "servers.h"
#include "treefold/report.h"
#include "treefold/workbench.h"

namespace treefold {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(OutlineField, name, spelling, type, repeats, fields)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(OutlineDataset, name, owner, fields)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(Preview, records, is_all, is_exact, rows_tried)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(FunctionHelp, name, signature, summary)

namespace server {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kApi = "/api/";
constexpr std::size_t kMostBodyBytes = std::size_t{32} << 20;
constexpr std::size_t kMostPreviewRecords = 1000;

std::string random_token() {
  std::random_device device;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", device(), device(), device(), device());
}

// Takes as long wherever they differ.
bool is_token(std::string_view given, std::string_view token) {
  if (given.size() != token.size()) return false;
  int difference = 0;
  for (std::size_t i = 0; i < token.size(); ++i) difference |= given[i] ^ token[i];
  return difference == 0;
}

bool is_within_reach(const fs::path& path) {
  try {
    check_within_reach(path);
    return true;
  } catch (const Error&) {
    return false;
  }
}

class DesignApi {
 public:
  DesignApi(fs::path file, const Settings& settings) : file_(std::move(file)), settings_(settings), bench_(settings) {}

  Json call(std::string_view name, const Json& args) {
    if (name == "file") return on_disk_.read();
    if (name == "save") return on_disk_.save(args.at("text"), args.at("base"));
    if (name == "folder") return listing(args.at("path").get<std::string>());
    if (name == "functions") return function_help();
    if (name == "run") run_.start(mapping_of(args), settings_);
    if (name == "cancel") run_.cancel();
    if (name == "run" || name == "cancel" || name == "progress") return Json::parse(run_.status());

    const std::scoped_lock lock(bench_mutex_);
    if (name == "outline") return outline(mapping_of(args));
    if (name == "stamp") return {{"stamp", bench_.stamp(mapping_of(args))}};
    if (name == "trial") return trial(mapping_of(args), args.at("dataset"));
    if (name == "preview") {
      const auto records = std::min(args.at("records").get<std::size_t>(), kMostPreviewRecords);
      return bench_.preview(mapping_of(args), args.at("dataset"), records);
    }
    for (const auto& calls : {edit_call, schema_call}) {
      if (std::optional<Json> reply = calls(bench_, name, args, [&] { return mapping_of(args); })) return *reply;
    }
    throw HttpRefusal(404, "bad-request", "there is no such call");
  }

 private:
  [[nodiscard]] Mapping mapping_of(const Json& args) const {
    return {.text = args.at("text"), .name = file_.string(), .folder = file_.parent_path()};
  }

  // With the stamp from before the files were read, so that a change in between is not missed.
  Json outline(const Mapping& mapping) {
    const std::string stamp = bench_.stamp(mapping);
    const Outline outline = bench_.outline(mapping);
    return {{"datasets", outline.datasets}, {"diagnostics", diagnostics_json(outline.diagnostics)}, {"stamp", stamp}};
  }

  // What the first records of a dataset give cause to say.
  Json trial(const Mapping& mapping, const std::string& dataset) {
    const Preview preview = bench_.preview(mapping, dataset, kMostPreviewRecords);
    return {{"diagnostics", diagnostics_json(preview.diagnostics)},
            {"is_all", preview.is_all_checked},
            {"is_exact", preview.is_exact}};
  }

  // `path` is relative to the mapping, as a source's is.
  [[nodiscard]] Json listing(const fs::path& path) const {
    const fs::path folder = ("." / file_.parent_path() / path).lexically_normal();
    check_within_reach(folder);
    if (!fs::is_directory(folder))
      throw HttpRefusal(404, "no-file", fmt::format("there is no folder {}", path.string()));
    Json entries = Json::array();
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      const std::string name = entry.path().filename();
      if (name.starts_with('.') || !is_within_reach(entry.path())) continue;
      entries.push_back({{"name", name},
                         {"is_folder", entry.is_directory()},
                         {"is_data", is_data_file(name)},
                         {"bytes", entry.is_regular_file() ? entry.file_size() : 0}});
    }
    return {{"entries", entries}, {"is_top", fs::equivalent(folder, ".")}};
  }

  fs::path file_;
  Settings settings_;
  MappingFile on_disk_{file_};
  std::mutex bench_mutex_;
  Workbench bench_;
  BackgroundRun run_;
};

HttpReply answer(DesignApi& api, const HttpRequest& request) {
  if (!request.path.starts_with(kApi)) return page_file(request.path);
  std::string body;
  if (request.read_body) request.read_body([&](std::string_view part) { body += part; });
  try {
    const Json result = api.call(request.path.substr(kApi.size()), Json::parse(body));
    return {.body = result.dump(-1, ' ', false, Json::error_handler_t::replace)};
  } catch (const Json::exception& error) {
    throw HttpRefusal(400, "bad-request", fmt::format("the body is not what this call takes: {}", error.what()));
  } catch (const HttpRefusal&) {
    throw;
  } catch (const Error& error) {
    // A missing file too is the fault of the mapping that was sent.
    return {.status = error.fault() == Fault::mapping ? 400 : 422, .body = to_json(error)};
  }
}

}  // namespace

void design(const DesignOptions& options, const Settings& settings, const Announce& announce) {
  confine_to(".");
  check_within_reach(options.file);
  if (fs::exists(options.file)) Mapping::load(options.file);  // so that one that cannot be read is told at once
  DesignApi api(options.file, settings);
  const std::string token = random_token();
  listen({.port = options.port,
          .most_body_bytes = kMostBodyBytes,
          .stop = settings.cancel,
          .on_listening = [&](int port) { announce(fmt::format("http://127.0.0.1:{}/#token={}", port, token)); },
          .admit =
              [&](const HttpRequest& request) {
                if (!request.path.starts_with(kApi) || is_token(request.header("X-Treefold-Token"), token)) return;
                throw HttpRefusal(401, "no-token", "this call lacks the designer's token",
                                  "open the address that `treefold design` printed");
              },
          .answer = [&](const HttpRequest& request) { return answer(api, request); }});
}

}  // namespace server
}  // namespace treefold
