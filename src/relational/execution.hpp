#pragma once

#include <atomic>
#include <exception>
#include <map>
#include <mutex>
#include <stop_token>
#include <vector>

#include "relational/api.hpp"
#include "relational/block_queue.hpp"
#include "stream/stream.hpp"

namespace rowpipe::relational {

/// One run of a fragment, as DuckDB's callbacks see it. Any thread may call.
class Execution {
public:
  struct Input {
    Stream stream;
    std::size_t next_part = 0;  ///< The parts before it are taken.
    std::size_t end_part = 0;
    std::size_t parts_elsewhere = 0;  ///< Other tasks have so many parts whose rows come before these.
    bool scanned = false;
  };

  Execution(std::vector<Input> inputs, Layout output, std::size_t lead_bytes)
      : inputs_(std::move(inputs)), output_(std::move(output)), results_(lead_bytes) {}

  const Stream& stream(std::size_t input) const { return inputs_.at(input).stream; }
  std::size_t parts_elsewhere(std::size_t input) const { return inputs_[input].parts_elsewhere; }
  /// Returns how many parts the scan has. Throws on a second call for one input.
  std::size_t begin_scan(std::size_t input);
  /// Nothing once all are taken.
  std::optional<std::size_t> take_part(std::size_t input);

  const Layout& output() const { return output_; }
  BlockQueue& results() { return results_; }

  /// Ends the run. Readers get the first cause; with none, they have gone or all rows were delivered.
  void stop(std::exception_ptr cause);
  std::stop_token stopped() const { return stop_.get_token(); }

  /// The last part that was opened, for messages.
  void set_origin(std::string origin);
  std::string origin() const;

  /// Runs a callback's work, which must not throw into DuckDB. If it returns false, fail the callback.
  template <class Work>
  bool attempt(Work work) noexcept {
    try {
      if (stop_.stop_requested()) return false;
      work();
    } catch (...) {
      stop(std::current_exception());
    }
    return !stop_.stop_requested();
  }

private:
  mutable std::mutex mutex_;
  std::vector<Input> inputs_;
  Layout output_;
  BlockQueue results_;
  std::stop_source stop_;
  std::string origin_ = "a query";
};

/// What a failed callback tells DuckDB. The Execution has the real cause.
inline constexpr const char* stopped_message = "stopped";

/// Leads a callback from its connection to that connection's Execution.
class Executions {
public:
  void add(duckdb_connection connection, Execution& execution);
  void remove(const Execution& execution);
  Execution& find(const ClientContext& context) const;

private:
  mutable std::mutex mutex_;
  std::map<idx_t, Execution*> by_connection_;
};

}  // namespace rowpipe::relational
