#include "script/failure_log.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <vector>

#include "base/cache_folder.hpp"
#include "base/machine.hpp"
#include "base/secrets.hpp"
#include "base/strings.hpp"
#include "places/path.hpp"
#include "script/records.hpp"

namespace rowpipe {
namespace {

constexpr std::size_t kept_failures = 20;

bool may_be_secret(std::string_view name, std::string_view value) {
  constexpr auto words = std::to_array<std::string_view>(
      {"secret", "passw", "passphrase", "_pass", "_pwd", "token", "credential", "_key", "apikey", "auth"});
  return is_secret(name) || to_lower(value).contains("password=") ||
         std::ranges::any_of(words, [lower = to_lower(name)](std::string_view word) { return lower.contains(word); });
}

void forget_old_failures(const fs::path& folder) {
  std::vector<std::pair<fs::file_time_type, fs::path>> failures;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    std::error_code gone;
    failures.emplace_back(entry.last_write_time(gone), entry.path());
  }
  std::ranges::sort(failures, std::greater{});
  for (const auto& [time, path] : failures | std::views::drop(kept_failures - 1)) remove_tree(path);
}

/// The task's command as bash must be given it.
std::string command_line(const ScriptStage& stage) {
  if (stage.script().syntax == plan::Script::Syntax::shell) return stage.script().command;
  std::vector<std::string> words = split_command(stage.context().options.script_wrapper);
  words.append_range(split_command(stage.script().command));
  for (std::string& word : words) word = shell_word(word);
  return join(words, " ");
}

/// Whether the script must read the file `records`, since lines through `rowpipe run` cannot stand for its input.
bool reads_records(const ScriptStage& stage, const TaskFailure& failure) {
  return stage.script().input_records != plan::Script::Records::lines || failure.input.empty();
}

std::string replay_script(const ScriptStage& stage, const TaskFailure& failure, const ReplaySite& site,
                          const fs::path& folder) {
  std::string text = formatted(
      "#!/bin/sh\n# Runs {} on the rows that it last had, with your files as they are now.\ntouch {}\ncd {} || exit\n"
      "exec {} run {} --jobs 1",
      failure.identity.name(), shell_word(folder.native()), shell_word(site.folder), shell_word(site.program),
      shell_word((folder / "input").native()));
  const auto add = [&](std::string_view flag, std::string_view value) {
    if (!value.empty()) text += formatted(" \\\n  {}={}", flag, shell_word(value));
  };
  const plan::JobOptions& options = stage.context().options;
  std::string command = command_line(stage);
  if (reads_records(stage, failure)) {
    command += " < " + shell_word((folder / "records").native());
  } else if (options.allow_partial_consumption || stage.script().per_key) {
    command += "\ncase $? in 0 | 141) cat > /dev/null ;; *) exit ;; esac";
  }
  add("--map", command);
  for (const plan::Resource& resource : site.resources) {
    if (resource.kind == plan::Resource::Kind::link) continue;
    add(resource.kind == plan::Resource::Kind::file ? "--file" : "--archive",
        without_secrets(resource.path) + (resource.alias.empty() ? "" : "#" + resource.alias));
  }
  add("--python", options.python);
  add("--requirements", options.python_requirements);
  if (options.task_timeout > 0) add("--task-timeout", formatted("{:.3f}", options.task_timeout));
  for (const auto& [name, value] : stage.environment(failure.identity, "")) {
    // The replay has folders of its own.
    const bool ours = name == "PWD" || name == "PATH" || name == "PYTHONPATH";
    if (options.environment.contains(name) || (!ours && environment_variable(name.c_str()) != value)) {
      if (failure.identity.variables.contains(name) || !may_be_secret(name, value))
        add("--env", formatted("{}={}", name, value));
    }
  }
  return text + " \\\n  \"$@\"\n";
}

}  // namespace

ReplaySite own_replay_site(std::span<const plan::Resource> resources) {
  ReplaySite site{.program = fs::read_symlink("/proc/self/exe"),
                  .folder = fs::current_path(),
                  .failures = cache_folder("failures"),
                  .resources = {std::from_range, resources}};
  for (plan::Resource& resource : site.resources) resource.path = places::resolve(resource.path);
  return site;
}

void keep_evidence(const Evidence& evidence) {
  const fs::path failures = private_cache_folder("failures");
  forget_old_failures(failures);
  const fs::path folder = failures / evidence.name;
  fs::create_directory(folder);
  fs::permissions(folder, fs::perms::owner_all);
  for (const auto& [name, content] : evidence.files) {
    File::create(folder / name).write(content);
    fs::permissions(folder / name, fs::perms::owner_read | fs::perms::owner_write);
  }
}

SavedFailure save_failure(const ScriptStage& stage, const TaskFailure& failure) {
  const ScriptCommons& commons = stage.commons();
  const ReplaySite site = commons.replay ? *commons.replay : own_replay_site(commons.resources);
  Evidence evidence{.name = random_name().substr(0, 8)};
  const fs::path folder = fs::path(site.failures) / evidence.name;
  const auto save = [&](const char* name, std::string_view content) {
    evidence.files[name] = content;
    return folder / name;
  };
  if (reads_records(stage, failure)) {
    const std::unique_ptr<RecordEncoder> encoder = record_encoder(stage.node());
    Buffer lines;
    lines.append(failure.input);
    save("records", encoder && !lines.empty() ? encoder->encode(lines.view()) : "");
    save("input", "\n");  // It only starts the task.
  } else {
    save("input", failure.input);
  }
  SavedFailure saved{save("stderr.log", without_secrets(failure.stderr_text)),
                     save("replay.sh", without_secrets(replay_script(stage, failure, site, folder)))};
  commons.send ? commons.send(std::move(evidence)) : keep_evidence(evidence);
  return saved;
}

}  // namespace rowpipe
