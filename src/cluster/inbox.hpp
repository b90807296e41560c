#pragma once

#include <memory>
#include <vector>

#include "cluster/messages.hpp"
#include "cluster/wire.hpp"
#include "shuffle/halves.hpp"
#include "stream/spill_file.hpp"

namespace rowpipe::cluster {

/// The blocks that Spark has fetched for a task: records in runs, and lines in a temporary file.
class Inbox {
public:
  /// Reads the pipe to its end. Each frame is the number of an inlet, counted through all sources, and a block.
  /// Throws unless all blocks have come, and belong together.
  Inbox(const File& pipe, const std::vector<Source>& sources, JobContext& context);

  /// For the task's Report.
  std::uint64_t basis() const { return basis_; }

  /// The lines of a source, as one part that may be opened again.
  Stream lines(std::size_t source) const;
  /// Once for each source of records.
  SortedRuns take_runs(std::size_t source);

private:
  /// Where a block stands among a source's: its inlet, its task and its sequence.
  using Position = std::tuple<std::size_t, std::uint32_t, std::uint32_t>;
  struct Extent {
    std::uint64_t offset;
    std::size_t size;
  };
  struct Received {
    std::map<Position, Extent> lines;
    std::map<Position, std::unique_ptr<const Run>> runs;
  };
  struct Sender {
    std::uint32_t blocks = 0;
    std::uint32_t expected = 0;
    Seal seal;
  };
  struct Route {
    std::size_t source;
    Inlet inlet;
    std::map<std::uint32_t, Sender> senders;
  };
  class Lines;

  void receive(const File& pipe, std::size_t inlet);
  void finish_run();
  void check(const Route& route);
  Layout layout(std::size_t source) const;

  const std::vector<Source>& sources_;
  JobContext& context_;
  std::shared_ptr<SpillFile> file_;
  std::vector<Route> routes_;
  std::vector<Received> received_;
  std::uint64_t basis_ = 0;

  Buffer packed_;
  Buffer content_;
  /// Consecutive blocks of records, which become one run.
  Buffer records_;
  Position first_;
  Position next_;
};

}  // namespace rowpipe::cluster
