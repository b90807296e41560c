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

/// For some recipes, by title, the file in the cache that holds the environment.
using Stores = std::map<std::string, std::string>;

/// The environments that this process has used.
Stores used_stores();

/// Makes this process take these, which another machine has built, in place of building them.
void supply_stores(Stores stores);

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
