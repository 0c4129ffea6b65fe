// POST /run: the body is the source `-`, the query gives params, and the reply is the target `-`.
#include <fmt/format.h>

#include <future>
#include <utility>

#include "http.h"
#include "scratch_folder.h"
#include "servers.h"
#include "treefold/exchange.h"

namespace treefold::server {
namespace {

std::string media_type(const std::string& format) {
  static const std::map<std::string, std::string> kTypes{
      {"csv", "text/csv"},        {"tsv", "text/tab-separated-values"}, {"json", "application/json"},
      {"xml", "application/xml"}, {"ndjson", "application/x-ndjson"},   {"parquet", "application/vnd.apache.parquet"},
  };
  return kTypes.contains(format) ? kTypes.at(format) : "application/octet-stream";
}

HttpReply answer(const Exchange& exchange, const HttpRequest& request, std::chrono::seconds timeout,
                 Settings settings) {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  const auto folder = std::make_shared<ScratchFolder>(settings.temp_dir, "treefold-");
  std::atomic<bool> cancel = false;
  const std::atomic<bool>* stop = std::exchange(settings.cancel, &cancel);
  settings.on_progress = nullptr;
  auto result = std::async(std::launch::async,
                           [&] { return exchange.run(request.body, request.query, folder->path(), settings); });
  while (result.wait_for(20ms) != std::future_status::ready) {
    if (*stop || std::chrono::steady_clock::now() >= deadline) cancel = true;
  }
  try {
    HttpReply reply{.type = media_type(exchange.reply_format()), .file = result.get(), .keeper = folder};
    if (!std::filesystem::exists(reply.file)) reply.file.clear();  // under `skip_empty`
    return reply;
  } catch (const Error& error) {
    if (error.fault() != Fault::interrupted || *stop) throw;
    throw HttpRefusal(408, "timeout", fmt::format("the run took more than {} s", timeout.count()),
                      "send less, or start the server with a longer --timeout");
  }
}

}  // namespace

void serve(const Mapping& mapping, const ServeOptions& options, const Settings& settings, const Announce& announce) {
  const Exchange exchange(mapping);
  listen({.host = options.host,
          .port = options.port,
          .most_body_bytes = options.most_body_bytes,
          .stop = settings.cancel,
          .on_listening = [&](int port) { announce(fmt::format("http://{}:{}/run", options.host, port)); },
          .admit =
              [](const HttpRequest& request) {
                if (request.path != "/run") throw HttpRefusal(404, "bad-request", "there is only POST /run");
                if (request.method != "POST") throw HttpRefusal(405, "bad-request", "there is only POST /run");
              },
          .answer = [&](const HttpRequest& request) { return answer(exchange, request, options.timeout, settings); }});
}

}  // namespace treefold::server
