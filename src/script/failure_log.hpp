#pragma once

#include "base/file.hpp"
#include "script/failure.hpp"

/// The evidence of the latest failures, in a private folder of the user's cache.
namespace rowpipe {

struct SavedFailure {
  fs::path stderr_file;
  fs::path replay_script;
};

SavedFailure save_failure(const ScriptStage& stage, const TaskFailure& failure);

ReplaySite own_replay_site(std::span<const plan::Resource> resources);

/// Puts it where own_replay_site() says.
void keep_evidence(const Evidence& evidence);

}  // namespace rowpipe
