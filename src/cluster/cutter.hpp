#pragma once

#include <functional>
#include <map>
#include <vector>

#include "cluster/messages.hpp"

namespace rowpipe::cluster {

/// Tasks that all run the same nodes, each on its own rows: a stage, but for where its rows go.
struct Segment {
  plan::NodePtr last;
  std::vector<Source> sources;
  std::vector<std::vector<Share>> shares;  ///< For each source that is a scan, by task.
  std::vector<Mark> marks;
  std::size_t tasks = 1;
  std::vector<const plan::Node*> originals;  ///< The job's nodes that it runs, or runs a half of.
};

/// A node's rows before they are made. The tasks of its segments, in order, are its parts.
struct Flow {
  std::vector<Segment> segments;
  std::uint64_t bytes = 0;  ///< As a Stream's, and so is the next.
  bool shuffled = false;
  bool own_tasks = false;  ///< As a Stream with task_variables.

  std::size_t tasks() const;
};

struct Outcome {
  std::size_t stage = 0;
  std::vector<Report> reports;  ///< By task.
};

/// Does what a Cutter decides, or only notes it.
class StageRunner {
public:
  struct Shares {
    std::vector<Share> by_task;
    std::uint64_t bytes = 0;
  };

  StageRunner() = default;
  StageRunner(const StageRunner&) = delete;
  StageRunner& operator=(const StageRunner&) = delete;
  virtual ~StageRunner() = default;

  virtual std::size_t tasks_for(std::uint64_t bytes) = 0;
  virtual Shares share_out(const plan::Node& scan) = 0;
  virtual Outcome run(Segment segment, Sink sink) = 0;
};

/// Does for a cluster what the Evaluator does here. Where rows must change tasks, it cuts the plan and runs the stages
/// before the cut. While all rows are in one task and can stay there, nothing is cut.
class Cutter {
public:
  Cutter(const plan::Job& job, StageRunner& runner);

  /// What is left to run for the node's rows.
  Flow flow(const plan::Node& node, const Request& request);

private:
  /// Rows that have been sent.
  struct Sent {
    Source source;  ///< With no node yet.
    std::uint64_t bytes = 0;
    std::vector<Report> reports;
  };

  Flow compute(const plan::Node& node, const Request& request);
  Flow scan(const plan::Node& node);
  Flow script(const plan::Node& node);
  Flow limit(const plan::Node& node, const Request& request);
  Flow concatenate(const plan::Node& node, const Request& request);
  Flow fragment(const plan::Node& node);
  Flow shuffle_input(const plan::Node& node, const Request& request);
  /// `parts` is how many there are to be, unless ranges are chosen once the rows are known.
  Flow shuffle(const plan::Node& node, Flow input, const Request& request, std::size_t parts);
  Flow shuffle_by_ranges(const plan::Node& node, Flow input, const Request& request);

  /// The flow with a copy of `node` after each segment, which has `step` if that is given.
  Flow then(Flow flow, const plan::Node& node, const std::optional<decltype(plan::Node::step)>& step = std::nullopt);
  /// The same rows in one task.
  Flow gather(Flow flow, const plan::Node& node, const Request& request);
  Sent send(Flow flow, const Sink& sink, const std::vector<std::size_t>& columns);

  StageRunner& runner_;
  bool order_shows_;  ///< Some output has all parts in one, and so must have the order that it has on one machine.
  std::map<const plan::Node*, std::size_t> consumers_;
  std::map<const plan::Node*, std::size_t> numbers_;  ///< Of the scripts, and of the checks; 0 for a fragment.
  std::map<const plan::Node*, Sent> stored_;
};

/// Whether the job is worth a cluster, and has one. A trial has not, nor has a job with no input and no script.
bool runs_on_cluster(const plan::Job& job);

}  // namespace rowpipe::cluster
