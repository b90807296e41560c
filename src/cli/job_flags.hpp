#pragma once

#include "plan/job_options.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming): CLI11's own name.
class App;
}

namespace rowpipe {

/// Declares the flags that every command that runs a job takes. Parsing fills `options`.
void add_job_flags(CLI::App& app, plan::JobOptions& options);

/// Takes the value of --conf, which a command that has its own flag of that name must pass on.
void add_spark_setting(plan::JobOptions& options, const std::string& setting);

}  // namespace rowpipe
