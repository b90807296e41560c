#pragma once

#include <map>
#include <string>

#include "base/file.hpp"
#include "plan/job_options.hpp"

namespace rowpipe {

using Environment = std::map<std::string, std::string>;

/// What all of a stage's tasks get: our own environment, our defaults, and the job's settings.
Environment stage_environment(const plan::JobOptions& options, std::size_t stage);

struct TaskIdentity {
  std::size_t stage = 0;  ///< From 1.
  std::size_t job = 1;    ///< For Hadoop's ids. Unless the scripts share one, each stage is a job.
  std::size_t task = 0;   ///< From 0.
  std::size_t tasks = 1;
  std::size_t tasks_at_once = 1;
  bool reducer = false;
  std::size_t attempt = 0;
  std::size_t attempts_elsewhere = 0;  ///< Those that other processes may have made.
  std::string run;                     ///< What the ids of one run of the program share; if empty, own_run().
  bool start_without_rows = false;
  Environment variables;  ///< Further ones of its own.

  /// "stage 1, task 0"
  std::string name() const;
};

std::string own_run();

/// Gives numerical libraries a task's share of the cores, unless the user has said otherwise.
void size_thread_pools(Environment& environment, std::size_t tasks_at_once);

/// Adds Hadoop's task variables, under their old and new names, and sizes thread pools to the task's share.
void add_task_variables(Environment& environment, const TaskIdentity& identity, const fs::path& folder);

}  // namespace rowpipe
