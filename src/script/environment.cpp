#include "script/environment.hpp"

#include <unistd.h>

#include <algorithm>
#include <cctype>

#include "base/machine.hpp"
#include "base/secrets.hpp"
#include "base/strings.hpp"

namespace rowpipe {
namespace {

std::string mangled(std::string name) {
  std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return name;
}

}  // namespace

Environment stage_environment(const plan::JobOptions& options, std::size_t stage) {
  Environment environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (const std::size_t equals = text.find('='); equals != std::string_view::npos) {
      environment.emplace(text.substr(0, equals), text.substr(equals + 1));
    }
  }
  environment.erase("PYTHONUNBUFFERED");
  for (const auto& [name, value] : options.environment) environment[name] = value;
  environment.emplace("PYTHONIOENCODING", "utf-8:surrogateescape");
  environment.emplace("PATH", "/usr/local/bin:/usr/bin:/bin");
  for (const auto& [name, value] : options.exported) {
    if (!is_secret(name)) environment[mangled(name)] = value;
  }
  environment["hive_alias"] = "";
  environment[mangled(options.operator_id_variable)] = formatted("SCR_{}", stage);
  return environment;
}

void size_thread_pools(Environment& environment, std::size_t tasks_at_once) {
  const std::string threads = std::to_string(std::max<std::size_t>(1, usable_cores() / tasks_at_once));
  // Libraries prefer their own variable to OpenMP's, so setting those would overrule a user who set only that.
  if (!environment.contains("OMP_NUM_THREADS")) {
    for (const char* name : {"OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMEXPR_NUM_THREADS",
                             "NUMBA_NUM_THREADS", "RAYON_NUM_THREADS", "POLARS_MAX_THREADS"}) {
      environment.emplace(name, threads);
    }
  }
}

void add_task_variables(Environment& environment, const TaskIdentity& identity, const fs::path& folder) {
  size_thread_pools(environment, identity.tasks_at_once);
  const auto set = [&](const char* name, const char* old_name, const std::string& value) {
    environment[name] = environment[old_name] = value;
  };
  const std::string job = formatted("{}_{:04}", identity.run.empty() ? own_run() : identity.run, identity.job);
  const std::string task = formatted("{}_{}_{:06}", job, identity.reducer ? 'r' : 'm', identity.task);
  set("mapreduce_job_id", "mapred_job_id", "job_" + job);
  set("mapreduce_task_id", "mapred_tip_id", "task_" + task);
  set("mapreduce_task_attempt_id", "mapred_task_id",
      formatted("attempt_{}_{}", task, identity.attempts_elsewhere + identity.attempt));
  set("mapreduce_task_partition", "mapred_task_partition", std::to_string(identity.task));
  set("mapreduce_task_ismap", "mapred_task_is_map", identity.reducer ? "false" : "true");
  if (identity.reducer) set("mapreduce_job_reduces", "mapred_reduce_tasks", std::to_string(identity.tasks));
  for (const auto& [name, value] : identity.variables) environment[name] = value;
  environment["PWD"] = folder;
}

std::string own_run() { return formatted("local{}", ::getpid()); }

std::string TaskIdentity::name() const { return formatted("stage {}, task {}", stage, task); }

}  // namespace rowpipe
