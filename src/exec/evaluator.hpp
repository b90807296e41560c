#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "exec/monitor.hpp"
#include "plan/plan.hpp"
#include "python/job_pythons.hpp"
#include "relational/relational.hpp"
#include "script/script_stage.hpp"
#include "stream/context.hpp"
#include "stream/stream.hpp"
#include "writes/snapshot.hpp"

namespace rowpipe {

/// Turns a job's nodes into streams, which it must outlive. Shuffles, joins and aggregates run as they are met;
/// all else runs as its stream is read.
class Evaluator {
public:
  /// Ships the resources and checks every script's command.
  Evaluator(const plan::Job& job, const Snapshot& inputs, JobContext& context, Monitor& monitor);

  /// All of the node's columns, as clean lines in `format`.
  Stream lines(const plan::Node& node, const TextFormat& format);
  /// The rows of `stream`, which are those of `node`, as one part in order.
  Stream in_order(Stream stream, const plan::Node& node);

  const std::deque<ScriptStage>& stages() const { return stages_; }
  /// Null if the job has no script.
  const ScriptCommons* scripts() const { return scripts_ ? &*scripts_ : nullptr; }

private:
  /// What a consumer will make of a node's rows. Only `columns` binds.
  struct Request {
    std::vector<std::size_t> columns;
    std::optional<TextFormat> format;
    std::optional<std::uint64_t> limit;
  };

  Stream evaluate(const plan::Node& node, const Request& request);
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
