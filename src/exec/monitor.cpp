#include "exec/monitor.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/log.hpp"
#include "base/secrets.hpp"
#include "base/strings.hpp"

namespace rowpipe {
namespace {

std::string label_of(const plan::Scan& scan) {
  if (scan.paths.size() != 1) return formatted("read {}", counted(scan.paths.size(), "input"));
  const std::string_view path = std::string_view(scan.paths[0]).substr(0, scan.paths[0].find_last_not_of('/') + 1);
  return "read " + (path == "-" ? "standard input" : printable(path.substr(path.rfind('/') + 1)));
}

/// An estimate that has been overtaken says nothing.
std::function<double()> share_of(const std::atomic<std::uint64_t>& done, std::uint64_t expected) {
  return [&done, expected] { return done < expected ? static_cast<double>(done) / static_cast<double>(expected) : -1; };
}

}  // namespace

Monitor::Monitor(const plan::JobOptions& options)
    : options_(options),
      counting_(!options.silent || !options.report.empty()),
      progress_(!options.silent && can_show_progress()),
      rows_hide_progress_(progress_.shown() && ::isatty(STDOUT_FILENO) != 0) {}

Stream Monitor::input(Stream stream, const plan::Scan& scan) {
  if (stream.layout.audit) table_audits_.push_back(stream.layout.audit);
  if (!counting_) return stream;
  Meter& meter = progress_.add(label_of(scan));
  inputs_.push_back(&meter);
  return metered(std::move(stream), meter);
}

void Monitor::stage(const ScriptStage& stage) {
  stages_.push_back(&stage);
  progress_.add(stage.meter());
}

Stream Monitor::shuffle(const Stream& input, const std::function<Stream(const Stream&)>& sort) {
  if (!progress_.shown()) return sort(input);
  Meter& taken = progress_.add("sort");
  Stream sorted = sort(metered(input, taken));
  if (taken.fraction() < 1) return sorted;  // It sorts as it is read.
  Meter& given = progress_.add("merge");
  sorted.fraction_read = share_of(given.rows, taken.rows);
  return metered(std::move(sorted), given);
}

Stream Monitor::output(Stream stream) {
  if (!counting_) return stream;
  Meter& meter = progress_.add("write");
  outputs_.push_back(&meter);
  return metered(std::move(stream), meter);
}

void Monitor::make_way_for_rows() {
  if (std::exchange(rows_hide_progress_, false)) progress_.stop();
}

Summary Monitor::summary(const ScriptCommons* scripts) const {
  Summary summary;
  for (const Meter* meter : inputs_) summary.rows_in += meter->rows;
  for (const Meter* meter : outputs_) summary.rows_out += meter->rows;
  for (const auto& audit : table_audits_) summary.findings.append_range(audit->findings());
  std::vector<const ScriptStage*> stages = stages_;
  std::ranges::sort(stages, {}, &ScriptStage::number);
  for (const ScriptStage* stage : stages) {
    summary.stages.push_back({.number = stage->number(),
                              .title = stage->title(),
                              .command = stage->script().command,
                              .processes = stage->tally().processes,
                              .retries = stage->tally().retries,
                              .rows_in = stage->meter().rows,
                              .rows_out = stage->tally().rows_out,
                              .busy_seconds = stage->busy_seconds()});
    summary.findings.append_range(stage->audit().findings());
  }
  if (scripts != nullptr) {
    summary.counters = scripts->counters.totals();
    summary.rows_rejected = scripts->rejects.rows().range().size();
  }
  return summary;
}

void Monitor::conclude(Summary summary, std::string_view error) {
  progress_.stop();
  summary.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  summary.error = without_secrets(error);
  if (error.empty()) {
    for (const AuditFinding& finding : summary.findings) log_line("rowpipe: warning: " + finding.text());
    if (summary.rows_rejected > 0) {
      log_line(
          formatted("rowpipe: warning: {} set aside, in {}", counted(summary.rows_rejected, "row"), options_.rejects));
    }
    if (!options_.silent && !options_.show_input) summary.log();
  }
  if (!options_.report.empty()) summary.write_report(options_.report);
}

}  // namespace rowpipe
