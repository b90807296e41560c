#include "script/script_stage.hpp"

#include "base/error.hpp"
#include "base/search_path.hpp"
#include "base/secrets.hpp"
#include "script/guarded_task.hpp"
#include "script/python_library.hpp"
#include "script/script_task.hpp"

namespace rowpipe {

ScriptStage::ScriptStage(const plan::Node& node, const ScriptPlace& place, ScriptCommons& commons)
    : node_(node),
      number_(place.number),
      share_(place.share),
      commons_(commons),
      meter_(formatted("stage {} ({})", number_, printable(without_secrets(script().command), 60))),
      audit_(std::make_shared<Audit>(title() + " printed", context().options.strict)),
      environment_(stage_environment(context().options, number_)) {
  offer_python_library(environment_, node);
  const fs::path folder = task_folder({});
  const fs::path python = commons.python_for(script(), folder);
  if (!python.empty()) {
    environment_["PATH"].insert(0, python.native() + ':');
    environment_["PYTHONNOUSERSITE"] = "1";
    environment_.erase("PYTHONHOME");
  }
  command_ = resolve_command(
      script(), context().options.script_wrapper, environment_["PATH"], folder, [this] { return spare_folder(); },
      python);
  provide_python(folder);
  if (command_.in_shell) environment_["PATH"] += ":.";
}

fs::path ScriptStage::spare_folder() {
  if (!spare_folder_) spare_folder_.emplace(context().temp_dir);
  return spare_folder_->path();
}

/// For wrappers that call `python` where there is only `python3`. A link would lose a virtual environment.
void ScriptStage::provide_python(const fs::path& folder) {
  std::string& search_path = environment_["PATH"];
  if (find_on_path("python", search_path, folder)) return;
  const fs::path shim = spare_folder() / "python";
  File::create(shim).write("#!/bin/sh\nexec python3 \"$@\"\n");
  fs::permissions(shim, fs::perms::owner_all);
  search_path += ":" + spare_folder().native();
}

/// Python, and programs on C's stdio, would keep their output until they had some kilobytes.
void ScriptStage::flush_each_line() {
  environment_["PYTHONUNBUFFERED"] = "1";
  if (const auto stdbuf = find_on_path("stdbuf", environment_["PATH"], task_folder({}))) {
    command_.words.insert(command_.words.begin(), {*stdbuf, "-oL"});
  }
}

fs::path ScriptStage::task_folder(const TaskIdentity& identity) {
  const std::string name = formatted("stage-{}-task-{}-{}", number_, identity.task, identity.attempt);
  const std::scoped_lock lock(mutex_);
  if (!folders_.contains(name)) folders_[name] = commons_.workspace.task_folder(name);
  return folders_[name];
}

Environment ScriptStage::environment(const TaskIdentity& identity, const fs::path& folder) const {
  Environment environment = environment_;
  add_task_variables(environment, identity, folder);
  for (const auto& [name, value] : context().options.environment) {
    if (name != "PATH" && name != "PYTHONPATH") environment[name] = value;  // These two have been added to.
  }
  return environment;
}

void ScriptStage::add_work(const TaskIdentity& identity, double seconds) {
  const std::scoped_lock lock(mutex_);
  work_[identity.task] += seconds;
}

double ScriptStage::busy_seconds() const {
  const std::scoped_lock lock(mutex_);
  double total = 0;
  double longest = 0;
  for (const auto& [task, seconds] : work_) {
    total += seconds;
    longest = std::max(longest, seconds);
  }
  return std::max(longest, total / static_cast<double>(tasks_at_once_));
}

bool ScriptStage::guarded() const {
  const plan::JobOptions& options = context().options;
  return options.retries > 0 || options.find_bad_row || options.max_bad_rows > 0;
}

std::unique_ptr<RowSource> ScriptStage::open_task(const TaskIdentity& identity, std::unique_ptr<RowSource> input) {
  if (guarded()) return guarded_task(*this, identity, std::move(input), {});
  return std::make_unique<ScriptTask>(*this, identity, std::move(input));
}

Stream ScriptStage::run(Stream input, InputTraits traits, const Runner& runner) {
  if (input.trickles) flush_each_line();
  traits_ = std::move(traits);
  meter_.set_fraction(input.fraction_read);
  tasks_at_once_ = std::min(input.parts, context().jobs);
  Stream output = input;
  output.layout = {.schema = node_.schema, .format = script().output_format, .audit = audit_};
  output.task_variables = nullptr;
  output.columns = all_columns(node_.schema.size());
  TaskIdentity identity = share_.value_or(TaskIdentity{.tasks = input.parts, .tasks_at_once = tasks_at_once_});
  identity.stage = number_;
  identity.job = context().options.hadoop_job ? 1 : number_;
  identity.reducer = input.shuffled || script().reducer;
  identity.start_without_rows = static_cast<bool>(input.task_variables);
  output.open = [this, identity, runner, variables = input.task_variables,
                 open = std::move(input.open)](std::size_t part) {
    TaskIdentity own = identity;
    own.task += part;
    if (variables) own.variables = variables(part);
    if (runner) return runner(own, open(part));
    if (guarded() && traits_.repeatable)
      return guarded_task(*this, own, open(part), [open, part] { return open(part); });
    return open_task(own, open(part));
  };
  return output;
}

}  // namespace rowpipe
