#include "cluster/collected.hpp"

#include <cstring>

#include "cluster/wire.hpp"

namespace rowpipe::cluster {
namespace {

/// A task and a sequence.
using Position = std::pair<std::size_t, std::size_t>;

class FetchedLines : public RowSource {
public:
  FetchedLines(const Collected& stage, Driver& driver, const Cancellation& cancellation,
               const Driver::Listener& listener)
      : stage_(stage), driver_(driver), cancellation_(cancellation), listener_(listener) {}

  std::string_view next() override {
    if (fetched_.empty()) fetch();
    if (fetched_.empty()) return {};
    const auto block = fetched_.extract(fetched_.begin());
    lines_.clear();
    const BlockHead head = unpack_block(block.mapped(), lines_);
    lines_.advance_to(lines_.data() + head.size);
    const auto [task, sequence] = block.key();
    if (head.checksum != stage_.outcome.reports[task].collected[sequence].checksum) refuse_mixed_versions();
    return lines_.view();
  }

  std::string origin() const override { return "the cluster"; }

private:
  /// Whole chunks, from as many tasks as it takes to fill one.
  void fetch() {
    const std::vector<Report>& reports = stage_.outcome.reports;
    Driver::Words request{"fetch", std::to_string(stage_.outcome.stage)};
    auto& [task, sequence] = next_;
    for (std::uint64_t bytes = 0; task < reports.size();) {
      if (sequence == reports[task].collected.size()) {
        next_ = {task + 1, 0};
        continue;
      }
      if (sequence % chunk_blocks == 0) {
        if (bytes >= chunk_blocks * exchange_block_bytes) break;
        const std::size_t chunk = sequence / chunk_blocks;
        request.push_back(std::to_string((task * stage_.slots) + (chunk % stage_.slots)));
        request.push_back(std::to_string(chunk));
      }
      fetched_[next_];
      bytes += reports[task].collected[sequence++].size;
    }
    if (fetched_.empty()) return;
    for (std::string& block : driver_.ask(request, cancellation_, listener_)) {
      BlockHead head;
      std::memcpy(&head, block.data(), sizeof head);
      const auto expected = fetched_.find({auto(head.task), auto(head.sequence)});
      if (expected == fetched_.end()) refuse_mixed_versions();
      expected->second = std::move(block);
    }
  }

  const Collected& stage_;
  Driver& driver_;
  const Cancellation& cancellation_;
  const Driver::Listener& listener_;
  Position next_;
  std::map<Position, std::string> fetched_;
  Buffer lines_;
};

}  // namespace

std::size_t slots_for(std::size_t tasks) {
  constexpr std::size_t cheap_partitions = 64;
  return std::max(cheap_partitions / tasks, 1UZ);
}

Stream fetch_lines(std::vector<Collected> stages, Driver& driver, const Cancellation& cancellation,
                   const Driver::Listener& listener) {
  const auto all = std::make_shared<const std::vector<Collected>>(std::move(stages));
  const auto open = [all, &driver, &cancellation, &listener](std::size_t stage) {
    return std::make_unique<FetchedLines>((*all)[stage], driver, cancellation, listener);
  };
  return {.open = [all, open](std::size_t) { return read_in_turn(all->size(), open); }};
}

}  // namespace rowpipe::cluster
