#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "plan/plan.hpp"
#include "stream/context.hpp"
#include "stream/stream.hpp"

namespace rowpipe {

/// Runs one job's fragments on DuckDB, which is loaded when the first of them needs it. It outlives its streams.
class RelationalEngine {
public:
  /// `memory_bytes` is what joins, aggregates and windows may hold before they spill.
  RelationalEngine(JobContext& context, std::uint64_t memory_bytes);
  ~RelationalEngine();

  /// The rows of `node`, a plan::Fragment, as clean lines in `format`. Each input is read at most once.
  /// One that is row-wise or by part has the parts of its inputs. A part's number is in its rows' ordinals, and
  /// counts from `first_part` in a cluster's task.
  /// Any other may do much of its work before this returns. Its result is one part if it is ordered or
  /// `context.parts_for()` its size says so, and otherwise interleaved parts.
  Stream evaluate(const plan::Node& node, std::vector<Stream> inputs, const TextFormat& format,
                  std::size_t first_part = 0);

private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace rowpipe
