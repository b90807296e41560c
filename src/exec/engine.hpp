#pragma once

#include <memory>

#include "exec/monitor.hpp"
#include "exec/summary.hpp"
#include "stream/row_store.hpp"
#include "writes/output_writer.hpp"

namespace rowpipe {

/// What an engine works with. All of it outlives the engine.
struct EngineParts {
  const plan::Job& job;
  const Snapshot& inputs;
  JobContext& context;
  Monitor& monitor;
  Transaction& transaction;
};

/// Does the row work for a job's outputs, on this machine or on others. It must outlive its streams.
class Engine {
public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  /// All of the node's columns as clean lines in `format`: one part in order, or several whose order means nothing.
  virtual Stream joined_lines(const plan::Node& node, const TextFormat& format) = 0;
  /// For an output that is a folder.
  virtual void write_folder(const plan::Output& output, OutputWriter& writer) = 0;

  virtual Summary summary() const = 0;
  /// The rows that scripts have set aside; null if the job has no script.
  virtual const RowStore* rejects() const = 0;
};

std::unique_ptr<Engine> local_engine(const EngineParts& parts);

}  // namespace rowpipe
