#pragma once

#include <mutex>
#include <vector>

#include "cluster/messages.hpp"
#include "shuffle/merger.hpp"
#include "stream/stream.hpp"

namespace rowpipe::cluster {

/// A task's pipe to its executor. Each frame is a kind, a partition, a chunk and a piece of bytes.
class Outbox {
public:
  Outbox(File pipe, std::size_t task) : pipe_(std::move(pipe)), task_(static_cast<std::uint32_t>(task)) {}

  /// Any thread may call.
  void send(const News& news);
  void send(const Report& report);

  /// To the task's own partition.
  void forward_lines(const Stream& stream, const Cancellation& cancellation);
  std::vector<CollectedBlock> collect_lines(const Stream& stream, std::size_t slots, const Cancellation& cancellation);
  /// Each range goes to a partition, from `first` on.
  void send_records(Merger& merger, const std::vector<KeyRange>& ranges, std::size_t first,
                    const Cancellation& cancellation);
  /// Tells those partitions that all has come. It follows forward_lines() and send_records(), if they succeeded.
  void seal(std::uint64_t basis);

private:
  enum class Kind : std::uint8_t { block, news, report };
  struct Sent {
    std::uint32_t blocks = 0;
    std::uint64_t rows = 0;  ///< The sum of their checksums, since their order may vary.
  };

  void frame(Kind kind, std::size_t partition, std::size_t chunk, std::string_view bytes);
  void block(std::size_t partition, std::string_view bytes, bool is_seal = false);

  std::mutex mutex_;
  File pipe_;
  std::uint32_t task_;
  Buffer packed_;
  std::map<std::size_t, Sent> sent_;  ///< By partition.
};

}  // namespace rowpipe::cluster
