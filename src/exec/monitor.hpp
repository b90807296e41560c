#pragma once

#include <chrono>
#include <functional>
#include <string_view>
#include <vector>

#include "exec/progress.hpp"
#include "exec/summary.hpp"
#include "plan/plan.hpp"
#include "script/script_stage.hpp"

namespace rowpipe {

/// Counts a job's rows where they enter, pass and leave, for its progress lines, summary and report.
/// What nobody will see is not counted.
class Monitor {
public:
  explicit Monitor(const plan::JobOptions& options);

  Stream input(Stream stream, const plan::Scan& scan);
  void stage(const ScriptStage& stage);
  /// Calls `sort` with the input.
  Stream shuffle(const Stream& input, const std::function<Stream(const Stream&)>& sort);
  Stream output(Stream stream);

  Progress& progress() { return progress_; }

  /// Call before rows are printed. Calls never overlap.
  void make_way_for_rows();
  /// Call before any stage goes.
  void stop_display() { progress_.stop(); }

  /// What has been counted here, once the streams have ended.
  Summary summary(const ScriptCommons* scripts) const;
  /// Logs the warnings and summary, unless there is an `error`, and writes the report.
  void conclude(Summary summary, std::string_view error);

private:
  const plan::JobOptions& options_;
  bool counting_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Progress progress_;
  bool rows_hide_progress_;
  std::vector<const Meter*> inputs_;
  std::vector<std::shared_ptr<const Audit>> table_audits_;
  std::vector<const Meter*> outputs_;
  std::vector<const ScriptStage*> stages_;
};

}  // namespace rowpipe
