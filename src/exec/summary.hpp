#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "script/stderr_log.hpp"
#include "stream/layout.hpp"

namespace rowpipe {

/// What the processes of one script did.
struct StageSummary {
  std::size_t number = 0;
  std::string title;
  std::string command;
  std::uint64_t processes = 0;
  std::uint64_t retries = 0;
  std::uint64_t rows_in = 0;
  std::uint64_t rows_out = 0;
  double busy_seconds = 0;
};

/// What a job did, once it has ended.
struct Summary {
  double seconds = 0;
  std::uint64_t rows_in = 0;
  std::uint64_t rows_out = 0;
  std::uint64_t rows_rejected = 0;
  std::vector<StageSummary> stages;  ///< By number.
  std::vector<AuditFinding> findings;
  Counters::Totals counters;
  std::string error;  ///< Empty if it succeeded.

  /// Counts in what another process did of the same job.
  void add(const Summary& share);
  void log() const;
  /// The file also lists the jobs that this program has reported there before.
  void write_report(const std::string& path) const;
};

/// Reports an end that no job has reported, so that an older run's report does not stand for this one. With no error,
/// it is a success.
void report_outside_jobs(const std::string& path, std::string_view error);

}  // namespace rowpipe
