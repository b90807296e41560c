#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "plan/plan.hpp"

namespace rowpipe {
class Engine;
struct EngineParts;
}  // namespace rowpipe

/// Jobs on a Spark cluster. This process, the coordinator, cuts a plan into stages and has a driver in
/// runtime/java/spark run them one after another. Each of Spark's tasks starts this program, which runs the local
/// engine on one part.
///
///     coordinator <-pipes-> driver <-Spark-> executor <-pipes-> task
namespace rowpipe::cluster {

/// The engine that the job's --master asks for.
std::unique_ptr<Engine> engine_for(const EngineParts& parts);

/// What EXPLAIN adds for a cluster: the job's steps by the tasks that run them. Empty for this machine.
std::string explain_tasks(const plan::Job& job);

/// The first argument by which an executor calls run_task() with the rest.
inline constexpr std::string_view task_command = "cluster-task";
int run_task(const std::vector<std::string>& arguments);

}  // namespace rowpipe::cluster
