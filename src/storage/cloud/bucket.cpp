#include "storage/cloud/bucket.h"

#include <cstdlib>
#include <random>
#include <thread>

#include "base/errors.h"
#include "base/strings.h"

namespace treefold {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

bool is_busy(const RequestFailure& failure) {
  return failure.status == 429 || failure.status == 500 || (failure.status >= 502 && failure.status <= 504);
}

// For a random part of `longest`, so that many threads and runs do not come back at one moment.
void back_off(std::chrono::milliseconds longest, const std::atomic<bool>* cancel) {
  const auto end = Clock::now() + (longest / 2) + (std::random_device()() % (longest.count() / 2) * 1ms);
  Context waiting;
  waiting.cancel = cancel;
  while (Clock::now() < end) {
    waiting.check_cancel();
    std::this_thread::sleep_for(20ms);
  }
}

}  // namespace

std::optional<ObjectInfo> Bucket::find(const std::string& key) {
  try {
    return describe(key);
  } catch (const RequestFailure& failure) {
    if (failure.status != 404) throw;
    return std::nullopt;
  }
}

std::string Bucket::key_of(const std::string& address) const {
  std::string key = address.substr(std::min(traits_.root.size() + 1, address.size()));
  while (key.ends_with('/')) key.pop_back();
  return key;
}

void Bucket::insist(const Errand& errand, const std::function<void()>& request) const {
  // A server that does not answer at all is likelier to be gone, or to be misspelt.
  constexpr int kTriesWithoutAnswer = 6;
  // From the first failure, since a connection that stalls takes all of the patience to fail.
  std::optional<Clock::time_point> deadline;
  int unanswered = 0;
  for (std::chrono::milliseconds pause = 100ms;; pause = std::min<std::chrono::milliseconds>(2 * pause, 8s)) {
    try {
      return request();
    } catch (const RequestFailure& failure) {
      const bool has_hope =
          is_busy(failure) || ((failure.status == 0 || failure.is_passing) && ++unanswered < kTriesWithoutAnswer);
      if (!deadline) deadline = Clock::now() + errand.patience;
      if (!has_hope || Clock::now() >= *deadline) throw explain(errand, failure);
    }
    back_off(pause, errand.cancel);
  }
}

Error Bucket::explain(const Errand& errand, const RequestFailure& failure) const {
  const auto error = [&](const char* code, std::string_view reason) {
    return resource_error(code, fmt::format("cannot {} {}: {}", errand.action, errand.address, reason));
  };
  if (failure.code == "NoSuchBucket" || failure.code == "ContainerNotFound") {
    return error("no-bucket", fmt::format("there is no {} {}", traits_.noun, traits_.name))
        .with_hint(fmt::format("check its name; Treefold creates no {}s", traits_.noun));
  }
  if (errand.action == "read" && (failure.status == 404 || failure.status == 412 || failure.status == 416)) {
    return resource_error("input-changed", fmt::format("{} changed while it was read", errand.address))
        .with_hint("run again when nothing writes to it");
  }
  if (failure.status == 401 || failure.status == 403 || failure.code == "ExpiredToken") {
    return error("access-denied", "the credentials are wrong, or do not allow it").with_hint(traits_.credentials_hint);
  }
  if (failure.status == 0) return error("no-connection", "the server does not answer").with_hint(traits_.endpoint_hint);
  const std::string_view message = trim(std::string_view(failure.message).substr(0, failure.message.find('\n')));
  const Error other =
      error("object-store", fmt::format("the server answers {} {}: {}", failure.status, failure.code, message));
  return is_busy(failure)
             ? other.with_hint(fmt::format("it has done so for {} s; run again later", errand.patience.count()))
             : other;
}

std::string first_setting(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (const char* value = std::getenv(name); value != nullptr && *value != '\0') return value;
  }
  return {};
}

}  // namespace treefold
