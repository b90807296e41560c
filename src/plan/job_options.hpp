#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace rowpipe::plan {

struct JobOptions {
  std::optional<std::size_t> jobs;            ///< --jobs
  std::optional<std::uint64_t> memory_bytes;  ///< --memory
  std::string temp_dir;                       ///< --temp-dir; if empty, TMPDIR or /tmp.
  std::string master;                         ///< --master; empty for this machine.
  std::vector<std::string> spark_settings;    ///< --conf, each NAME=VALUE.
  bool keep_order = false;                    ///< --keep-order
  bool silent = false;                        ///< No summary. Warnings and scripts' stderr still show.
  bool strict = false;                        ///< rowpipe.strict
  bool allow_partial_consumption = false;     ///< hive.exec.script.allow.partial.consumption
  std::int64_t max_stderr_bytes = 100'000;    ///< hive.exec.script.maxerrsize; negative for no limit.
  /// stream.stderr.reporter.prefix; empty when stream.stderr.reporter.enabled is false.
  std::string reporter_prefix = "reporter:";
  std::string script_wrapper;                                    ///< hive.exec.script.wrapper
  std::string operator_id_variable = "HIVE_SCRIPT_OPERATOR_ID";  ///< hive.script.operator.id.env.var
  /// Its scripts are those of one Hadoop job: they share its id, and may add files to its output folder.
  bool hadoop_job = false;
  /// Settings for scripts' environments, by their own names; the engine mangles those.
  std::map<std::string, std::string> exported;
  /// --env and -cmdenv: variables for scripts, as they are.
  std::map<std::string, std::string> environment;
  std::string python;               ///< --python: a version, built once and made each task's `python`.
  std::string python_requirements;  ///< --requirements: a file.

  std::uint64_t retries = 0;                ///< --retries
  double task_timeout = 0;                  ///< --task-timeout: seconds with no progress; 0 for no limit.
  bool find_bad_row = false;                ///< --find-bad-row
  std::uint64_t max_bad_rows = 0;           ///< --max-bad-rows
  std::string rejects;                      ///< --rejects
  std::string report;                       ///< --report
  std::optional<std::uint64_t> show_input;  ///< --show-input
  std::optional<std::uint64_t> sample;      ///< --sample
  /// Files that the job was read from, which no output may wipe out.
  std::vector<std::string> source_files;

  /// Whether the job is only tried out, and so must change no table and no file.
  bool trial() const { return show_input || sample; }
};

}  // namespace rowpipe::plan
