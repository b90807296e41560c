#include "cluster/inbox.hpp"

#include <cstring>
#include <ranges>

#include "base/error.hpp"
#include "shuffle/record_sort.hpp"

namespace rowpipe::cluster {

class Inbox::Lines : public RowSource {
public:
  Lines(const Inbox& inbox, const std::map<Position, Extent>& blocks)
      : inbox_(inbox), next_(blocks.begin()), end_(blocks.end()) {}

  std::string_view next() override {
    inbox_.context_.cancellation.check();
    if (rest_.empty() && next_ != end_) {
      const Extent extent = next_++->second;
      inbox_.file_->read_at(buffer_.room(extent.size), extent.size, extent.offset);
      rest_ = {buffer_.data(), extent.size};
    }
    if (rest_.empty()) return {};
    const std::size_t size = rest_.find('\n', std::min(block_bytes, rest_.size()) - 1) + 1;
    return std::exchange(rest_, rest_.substr(size)).substr(0, size);
  }

  std::string origin() const override { return "the rows of earlier tasks"; }

private:
  const Inbox& inbox_;
  std::map<Position, Extent>::const_iterator next_;
  std::map<Position, Extent>::const_iterator end_;
  Buffer buffer_;
  std::string_view rest_;
};

Inbox::Inbox(const File& pipe, const std::vector<Source>& sources, JobContext& context)
    : sources_(sources),
      context_(context),
      file_(std::make_shared<SpillFile>(context.temp_dir)),
      received_(sources.size()) {
  for (std::size_t source = 0; source < sources.size(); ++source) {
    for (const Inlet& inlet : sources[source].inlets) routes_.push_back({.source = source, .inlet = inlet});
  }
  // The other half is for what the task does with the rows.
  const std::uint64_t reserve = context.memory.total() / 2;
  context.memory.take(reserve);
  while (const std::optional<std::size_t> inlet = read_number(pipe)) receive(pipe, *inlet);
  finish_run();
  records_ = {};
  context.memory.give_back(reserve);
  for (const Route& route : routes_) check(route);
}

void Inbox::receive(const File& pipe, std::size_t inlet) {
  const std::size_t packed_size = read_number(pipe).value_or(0);
  read_exactly(pipe, packed_.room(packed_size), packed_size);
  const BlockHead head = unpack_block({packed_.data(), packed_size}, content_);
  const std::size_t size = head.size;
  const Position position{inlet, auto(head.task), auto(head.sequence)};
  Route& route = routes_.at(inlet);
  Sender& sender = route.senders[std::get<1>(position)];
  ++sender.blocks;
  if (head.is_seal) {
    sender.expected = head.sequence + 1;
    std::memcpy(&sender.seal, content_.data(), sizeof sender.seal);
    return;
  }
  const bool records = sources_[route.source].records;
  const std::uint64_t run_bytes = std::min<std::uint64_t>(most_run_bytes, context_.memory.total() / 8);
  if (position != next_ || records_.size() + size > run_bytes) finish_run();
  if (records_.empty()) first_ = position;
  next_ = {inlet, auto(head.task), head.sequence + 1};
  if (records) return records_.append({content_.data(), size});
  const Extent extent{.offset = file_->reserve(size), .size = size};
  file_->write_at({content_.data(), size}, extent.offset);
  received_[route.source].lines[position] = extent;
}

void Inbox::finish_run() {
  if (records_.empty()) return;
  std::uint64_t weight = 0;
  for_each_record(records_, [&](const Record& record) { weight += record.weight(); });
  RunWriter writer(records_.size(), weight, context_.memory, file_);
  for_each_record(records_, [&](const Record& record) { writer.add(record); });
  received_[routes_[std::get<0>(first_)].source].runs[first_] = writer.finish();
  records_.clear();
}

// Readers that share senders must have had the same attempts of them, or ones that sent the same. So each adds up the
// versions that it had and passes the sum on, until some reader, or the coordinator, sees several sums side by side.
void Inbox::check(const Route& route) {
  const bool own = route.inlet.reading == Inlet::Reading::own;
  const auto is_whole = [](const Sender& sender) { return sender.blocks == sender.expected; };
  const auto senders = std::views::values(route.senders);
  if (senders.size() != (own ? 1 : route.inlet.senders) || !std::ranges::all_of(senders, is_whole)) {
    throw Error("a task that had succeeded failed when Spark ran it again, in place of rows that were lost");
  }
  const std::uint64_t shared = senders.front().seal.basis;
  basis_ += shared;
  for (const Sender& sender : senders) {
    if (sender.seal.basis != shared) refuse_mixed_versions();
    if (!own) basis_ += sender.seal.version;
  }
}

Layout Inbox::layout(std::size_t source) const {
  return {.schema = sources_[source].schema, .format = sources_[source].format, .clean = true};
}

Stream Inbox::lines(std::size_t source) const {
  std::uint64_t bytes = 0;
  for (const Extent& extent : std::views::values(received_[source].lines)) bytes += extent.size;
  return {.layout = layout(source),
          .columns = all_columns(sources_[source].schema.size()),
          .open = [this, source](std::size_t) { return std::make_unique<Lines>(*this, received_[source].lines); },
          .shuffled = sources_[source].shuffled,
          .bytes = bytes};
}

SortedRuns Inbox::take_runs(std::size_t source) {
  return {.layout = layout(source),
          .runs = {std::from_range, received_[source].runs | std::views::values | std::views::as_rvalue}};
}

}  // namespace rowpipe::cluster
