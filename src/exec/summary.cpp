#include "exec/summary.hpp"

#include <algorithm>
#include <map>

#include "base/log.hpp"
#include "base/secrets.hpp"
#include "base/strings.hpp"
#include "codec/json_text.hpp"
#include "codec/utf8.hpp"
#include "exec/side_files.hpp"

namespace rowpipe {
namespace {

/// What this program has written to a report.
struct Reported {
  std::vector<std::string> jobs;
  bool failed = false;  ///< The last of them.
};

Reported& reported(const std::string& path) {
  static std::map<std::string, Reported> all;
  return all[path];
}

/// The part of the job's time that its scripts account for.
double script_share(const Summary& summary) {
  double busy = 0;
  for (const StageSummary& stage : summary.stages) busy += stage.busy_seconds;
  return busy > 0 ? std::min(1.0, busy / summary.seconds) : 0;
}

bool script_bound(const Summary& summary) { return script_share(summary) > 0.5; }

std::string json_string(const std::string& text) {
  Buffer valid;
  append_valid_utf8(valid, text);
  Buffer out;
  append_json(out, Value{std::string(valid.view())}, Type{});
  return std::string(out.view());
}

std::string json_counters(const Counters::Totals& counters) {
  std::map<std::string, std::vector<std::string>> groups;
  for (const auto& [key, total] : counters)
    groups[key.first].push_back(formatted("{}: {}", json_string(key.second), total));
  std::vector<std::string> members;
  members.reserve(groups.size());
  for (const auto& [group, totals] : groups)
    members.push_back(formatted("{}: {{{}}}", json_string(group), join(totals, ", ")));
  return join(members, ", ");
}

std::string json_members(const Summary& summary) {
  std::vector<std::string> stages;
  for (const StageSummary& stage : summary.stages) {
    stages.push_back(formatted(
        R"({{"command": {}, "processes": {}, "retries": {}, "rows_in": {}, "rows_out": {}, "busy_seconds": {:.3f}}})",
        json_string(without_secrets(stage.command)), stage.processes, stage.retries, stage.rows_in, stage.rows_out,
        stage.busy_seconds));
  }
  std::vector<std::string> warnings;
  warnings.reserve(summary.findings.size());
  for (const AuditFinding& finding : summary.findings) warnings.push_back(json_string(finding.text()));
  return formatted(R"(
  "status": "{}", "error": {}, "seconds": {:.3f},
  "rows_in": {}, "rows_out": {}, "rows_rejected": {},
  "bottleneck": "{}", "script_share": {:.2f},
  "stages": [{}],
  "counters": {{{}}},
  "warnings": [{}])",
                   summary.error.empty() ? "succeeded" : "failed",
                   summary.error.empty() ? "null" : json_string(summary.error), summary.seconds, summary.rows_in,
                   summary.rows_out, summary.rows_rejected, script_bound(summary) ? "script" : "engine",
                   script_share(summary), join(stages, ",\n    "), json_counters(summary.counters),
                   join(warnings, ", "));
}

}  // namespace

void Summary::add(const Summary& share) {
  rows_in += share.rows_in;
  rows_out += share.rows_out;
  rows_rejected += share.rows_rejected;
  for (const StageSummary& more : share.stages) {
    const auto stage = std::ranges::lower_bound(stages, more.number, {}, &StageSummary::number);
    if (stage == stages.end() || stage->number != more.number) {
      stages.insert(stage, more);
      continue;
    }
    stage->processes += more.processes;
    stage->retries += more.retries;
    stage->rows_in += more.rows_in;
    stage->rows_out += more.rows_out;
    stage->busy_seconds += more.busy_seconds;
  }
  for (const AuditFinding& more : share.findings) {
    const auto same = std::ranges::find_if(
        findings, [&](const AuditFinding& own) { return own.subject == more.subject && own.fault == more.fault; });
    if (same == findings.end()) {
      findings.push_back(more);
    } else {
      same->count += more.count;
    }
  }
  for (const auto& [key, total] : share.counters) counters[key] += total;
}

void Summary::log() const {
  for (const StageSummary& stage : stages) {
    log_line(formatted("rowpipe: {}: {} process{}, {} in, {} out", stage.title, stage.processes,
                       stage.processes == 1 ? "" : "es", counted(stage.rows_in, "row"),
                       counted(stage.rows_out, "row")));
  }
  for (const auto& [key, total] : counters)
    log_line(formatted("rowpipe: counter {}.{} = {}", key.first, key.second, total));
  std::string text =
      formatted("rowpipe: {} in, {} out, {:.2f} s", counted(rows_in, "row"), counted(rows_out, "row"), seconds);
  const auto percent = static_cast<int>(100 * script_share(*this));
  if (script_bound(*this)) {
    const std::size_t busiest = std::ranges::max(stages, {}, &StageSummary::busy_seconds).number;
    text += formatted("; the bottleneck was the script{} ({}% of the time)",
                      stages.size() > 1 ? formatted(", mostly stage {}", busiest) : "", percent);
  } else if (!stages.empty()) {
    text += formatted("; the bottleneck was the engine, with its input and output ({}% of the time)", 100 - percent);
  }
  log_line(text);
}

void Summary::write_report(const std::string& path) const {
  auto& [earlier, failed] = reported(path);
  const std::string members = json_members(*this);
  replace_file(path, formatted("{{{},\n  \"earlier_jobs\": [{}]\n}}\n", members, join(earlier, ", ")));
  earlier.push_back("{" + members + "}");
  failed = !error.empty();
}

void report_outside_jobs(const std::string& path, std::string_view error) {
  if (path.empty() || reported(path).failed || (error.empty() && !reported(path).jobs.empty())) return;
  try {
    // Nothing has checked that the path is not one of the job's own files.
    if (fs::is_regular_file(path) && fs::file_size(path) > 0) {
      constexpr std::string_view opening = "{\n  \"status\"";
      std::string start(opening.size(), ' ');
      File::open(path).read(start.data(), start.size());
      if (start != opening) return;
    }
    Summary{.error = without_secrets(error)}.write_report(path);
  } catch (const std::exception& trouble) {
    log_line(formatted("rowpipe: warning: there is no report: {}", trouble.what()));
  }
}

}  // namespace rowpipe
