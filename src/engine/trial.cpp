#include "engine/trial.h"

#include "base/database_address.h"
#include "storage/file_system.h"

namespace treefold {

bool check_trial(BoundJob& job, const MappingSyntax& mapping, const Settings& settings) {
  const auto say_state_stays = [&](std::string_view cause, std::string hint) {
    if (!mapping.state) return;
    job.warnings.push_back(warning("state-kept", mapping.state->span,
                                   fmt::format("{}, so the state stays, and the next run reads the same again", cause),
                                   std::move(hint)));
  };
  for (const BoundTarget& bound : job.targets) {
    if (!settings.limit) break;
    const Yaml* mode = bound.spec.options.find("mode");
    if (bound.spec.linked && mode != nullptr && mode->text.value == "upsert") {
      throw mapping_error("bad-option", mode->span(),
                          "--limit cuts each table, so `upsert` would replace stored documents by parts of them")
          .with_hint("try it on a few records with `limit` in a step before `unnest`");
    }
  }
  if (settings.limit) {
    if (std::ranges::any_of(job.targets, &BoundTarget::appends))
      say_state_stays("the run has --limit", "what it appends will come twice; try it on another target with --target");
    return true;
  }
  for (const EndpointSyntax& target : mapping.targets) {
    const std::string& path = target.paths.front().value;
    if (!target.is_redirected || has_scheme(path)) continue;
    if (file_system_of(path).kind_of(path) != FileKind::stream) continue;
    say_state_stays(fmt::format("{} goes to a pipe in place of its target", target.dataset.value),
                    "if the pipe is the real target, name it in the mapping");
    return true;
  }
  return false;
}

}  // namespace treefold
