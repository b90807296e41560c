#pragma once

#include <map>
#include <string>

#include "plan/plan.hpp"
#include "python/recipe.hpp"
#include "resources/archive_cache.hpp"
#include "stream/context.hpp"

namespace rowpipe::python {

/// What a script's header asks for, with --python in place of its version and --requirements beside its packages.
Recipe with_options(Recipe recipe, const plan::JobOptions& options);

/// Environments in the cache. Each is built once, and leased while this lives.
class BuiltPythons {
public:
  /// The folder of the environment's `python`.
  fs::path programs(const Recipe& recipe, const fs::path& temp_dir, bool silent, Cancellation& cancellation);

private:
  std::map<std::string, resources::ArchiveLease> leases_;
};

/// The environments that a job's options and scripts ask for.
class JobPythons {
public:
  explicit JobPythons(JobContext& context) : context_(context) {}

  /// The folder of the `python` for a script whose tasks run in a folder like `folder`; empty if it asks for none.
  fs::path programs_for(const plan::Script& script, const fs::path& folder);

private:
  JobContext& context_;
  BuiltPythons built_;
};

}  // namespace rowpipe::python
