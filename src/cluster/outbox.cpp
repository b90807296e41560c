#include "cluster/outbox.hpp"

#include <ranges>
#include <utility>

#include "base/digest.hpp"
#include "base/strings.hpp"
#include "cluster/wire.hpp"
#include "stream/drain.hpp"

namespace rowpipe::cluster {
namespace {

std::string_view bytes_of(const auto& value) { return {reinterpret_cast<const char*>(&value), sizeof value}; }

void in_large_blocks(const Stream& stream, const Cancellation& cancellation,
                     const std::function<void(std::string_view)>& sink) {
  Buffer lines;
  drain(concatenate_parts(stream), 0, cancellation, [&](std::string_view block) {
    lines.append(block);
    if (lines.size() < exchange_block_bytes) return;
    sink(lines.view());
    lines.clear();
  });
  if (!lines.empty()) sink(lines.view());
}

}  // namespace

void Outbox::frame(Kind kind, std::size_t partition, std::size_t chunk, std::string_view bytes) {
  std::string start;
  for (const std::size_t number : {std::size_t{std::to_underlying(kind)}, partition, chunk, bytes.size()}) {
    append_number(start, number);
  }
  const std::scoped_lock lock(mutex_);
  pipe_.write(start);
  pipe_.write(bytes);
}

void Outbox::block(std::size_t partition, std::string_view bytes, bool is_seal) {
  const BlockHead head{.task = task_, .sequence = sent_[partition].blocks++, .is_seal = is_seal};
  pack_block(packed_, head, bytes);
  frame(Kind::block, partition, 0, packed_.view());
}

void Outbox::send(const News& news) { frame(Kind::news, 0, 0, encode(news)); }

void Outbox::send(const Report& report) { frame(Kind::report, 0, 0, encode(report)); }

void Outbox::forward_lines(const Stream& stream, const Cancellation& cancellation) {
  Sent& sent = sent_[task_];
  in_large_blocks(stream, cancellation, [&](std::string_view lines) {
    for (const std::string_view line : split(lines.substr(0, lines.size() - 1), '\n')) sent.rows += checksum_of(line);
    block(task_, lines);
  });
}

std::vector<CollectedBlock> Outbox::collect_lines(const Stream& stream, std::size_t slots,
                                                  const Cancellation& cancellation) {
  std::vector<CollectedBlock> blocks;
  in_large_blocks(stream, cancellation, [&](std::string_view lines) {
    const BlockHead head{.task = task_, .sequence = static_cast<std::uint32_t>(blocks.size())};
    const std::size_t chunk = blocks.size() / chunk_blocks;
    blocks.push_back({.size = lines.size(), .checksum = pack_block(packed_, head, lines)});
    frame(Kind::block, (task_ * slots) + (chunk % slots), chunk, packed_.view());
  });
  return blocks;
}

void Outbox::send_records(Merger& merger, const std::vector<KeyRange>& ranges, std::size_t first,
                          const Cancellation& cancellation) {
  Buffer records;
  for (std::size_t partition = first; const KeyRange& range : ranges) {
    Sent& sent = sent_[partition];
    while (merger.copy_records(records, exchange_block_bytes, range.high)) {
      cancellation.check();
      for_each_record(records, [&](const Record& record) {
        sent.rows += record.repeat * checksum_of({record.key().begin(), record.row().end()});
      });
      block(partition, records.view());
      records.clear();
    }
    ++partition;
  }
}

void Outbox::seal(std::uint64_t basis) {
  Digest version;
  version.add(bytes_of(task_));
  for (const Sent& sent : std::views::values(sent_)) version.add(bytes_of(sent.rows));
  const Seal seal{.version = version.value(), .basis = basis};
  for (const std::size_t partition : std::views::keys(sent_)) block(partition, bytes_of(seal), true);
}

}  // namespace rowpipe::cluster
