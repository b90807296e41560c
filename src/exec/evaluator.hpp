#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "exec/monitor.hpp"
#include "plan/plan.hpp"
#include "python/job_pythons.hpp"
#include "relational/relational.hpp"
#include "script/script_stage.hpp"
#include "shuffle/shuffle.hpp"
#include "stream/context.hpp"
#include "stream/line_check.hpp"
#include "stream/stream.hpp"
#include "writes/snapshot.hpp"

namespace rowpipe {

/// What a consumer will make of a node's rows. Only `columns` binds.
struct Request {
  std::vector<std::size_t> columns;
  std::optional<TextFormat> format;
  std::optional<std::uint64_t> limit;
};

/// What a shuffle reads to meet a request: those columns and then its keys, and the step with its keys among them.
struct ShuffleDemand {
  plan::Shuffle step;
  std::vector<std::size_t> columns;

  ShuffleDemand(plan::Shuffle shuffle, std::vector<std::size_t> wanted);
};

/// What a shuffle of `input`, which is as its ShuffleDemand says, gives for the request.
ShuffleOutput shuffle_output(const Stream& input, const Request& request);

/// Whether reading the node costs less than keeping its rows would.
bool only_scans(const plan::Node& node);

/// What the rest of a job means to one task's excerpt of it.
struct Excerpt {
  /// The rows of a node that has no inputs, unless it makes its own.
  std::function<std::optional<Stream>(const plan::Node&, const Request&)> given;
  std::function<ScriptPlace(const plan::Node&)> place;
  std::function<LineVerdict(const plan::Node&)> verdict;
  std::function<std::size_t(const plan::Node&)> first_part;  ///< The task's number among those of a fragment.
  ReplaySite replay;
  std::function<void(Evidence)> send_evidence;
};

/// Turns a job's nodes into streams, which it must outlive. Shuffles, joins and aggregates run as they are met;
/// all else runs as its stream is read.
class Evaluator {
public:
  /// Ships the resources and checks every script's command.
  Evaluator(const plan::Job& job, const Snapshot& inputs, JobContext& context, Monitor& monitor,
            const Excerpt* excerpt = nullptr);
  ~Evaluator();

  Stream evaluate(const plan::Node& node, const Request& request);
  /// All of the node's columns, as clean lines in `format`.
  Stream lines(const plan::Node& node, const TextFormat& format);
  /// The rows of `stream`, which are those of `node`, as one part in order.
  Stream in_order(Stream stream, const plan::Node& node);

  /// Null if the job has no script.
  const ScriptCommons* scripts() const { return scripts_ ? &*scripts_ : nullptr; }

private:
  Stream whole(const plan::Node& node);
  Stream compute(const plan::Node& node, const Request& request);
  Stream compute(const plan::Node& node, const plan::Scan& scan, const Request& request);
  Stream compute(const plan::Node& node, const plan::Pick& pick, const Request& request);
  Stream compute(const plan::Node& node, const plan::CheckLines& check, const Request& request);
  Stream compute(const plan::Node& node, const plan::Script& script, const Request& request);
  Stream compute(const plan::Node& node, const plan::Shuffle& step, const Request& request);
  Stream compute(const plan::Node& node, const plan::Limit& limit, const Request& request);
  Stream compute(const plan::Node& node, const plan::Concatenate& step, const Request& request);
  Stream compute(const plan::Node& node, const plan::Respell& step, const Request& request);
  Stream compute(const plan::Node& node, const plan::AggregatePairs& step, const Request& request);
  Stream compute(const plan::Node& node, const plan::TableFunction& step, const Request& request);
  Stream compute(const plan::Node& node, const plan::Fragment& fragment, const Request& request);

  const Snapshot& inputs_;
  JobContext& context_;
  Monitor& monitor_;
  const Excerpt* excerpt_;
  bool live_ = true;  ///< No step waits for the end of its input.
  std::uint64_t relational_bytes_ = 0;
  std::map<const plan::Node*, std::size_t> consumers_;
  python::JobPythons pythons_{context_};
  std::optional<ScriptCommons> scripts_;
  std::deque<ScriptStage> stages_;
  std::map<const plan::Node*, ScriptStage*> stage_of_;
  std::optional<RelationalEngine> relational_;
  std::map<const plan::Node*, Stream> stored_;
};

}  // namespace rowpipe
