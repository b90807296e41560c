#include "shuffle/merger.hpp"

#include <algorithm>

#include "stream/stream.hpp"

namespace rowpipe {
namespace {

constexpr std::size_t ticket_key_bytes = 14;
constexpr std::uint64_t goes_on = Merger::most_runs + 1;
constexpr UInt128 exhausted = ~UInt128{0};

std::size_t cursor_of(UInt128 ticket) { return static_cast<std::size_t>(ticket) & Merger::most_runs; }

/// Whether only the rest of their keys can tell which comes first. It is one test, since it is seldom true.
bool undecided(UInt128 left, UInt128 right) {
  const UInt128 difference = left ^ right;
  return (static_cast<std::uint64_t>(difference >> 64U) | (static_cast<std::uint64_t>(difference) / goes_on) |
          (~static_cast<std::uint64_t>(left) & goes_on)) == 0;
}

struct Cut {
  std::uint64_t offset = 0;
  std::string key_before;
};

/// Where the keys from `bound` begin.
Cut find_cut(const Run& run, std::string_view bound) {
  const auto after = std::ranges::lower_bound(run.samples(), bound, {}, &Run::Sample::group);
  RunCursor cursor(run, after == run.samples().begin() ? 0 : after[-1].offset, run.size(), Merger::least_buffer_bytes);
  Cut cut;
  for (; !cursor.done() && cursor.record().key() < bound; cursor.advance()) {
    cut.key_before = cursor.record().key().substr(0, longest_group);
  }
  cut.offset = cursor.offset();
  return cut;
}

}  // namespace

Merger::Merger(std::span<const std::unique_ptr<const Run>> runs, const KeyRange& range, std::size_t buffer_bytes) {
  const auto spilled = static_cast<std::size_t>(std::ranges::count_if(runs, &Run::spilled));
  const std::size_t share = std::clamp(buffer_bytes / (spilled + 1), least_buffer_bytes, block_bytes / 2);
  std::optional<std::string> shared;
  for (const auto& run : runs) {
    const std::uint64_t begin = range.low ? find_cut(*run, *range.low).offset : 0;
    const Cut end =
        range.high ? find_cut(*run, *range.high) : Cut{.offset = run->size(), .key_before = run->last_key()};
    if (begin == end.offset) continue;
    const std::string_view first_key = cursors_.emplace_back(*run, begin, end.offset, share).record().key();
    if (!shared) shared = end.key_before;
    shared->resize(std::min(common_prefix(*shared, first_key), common_prefix(*shared, end.key_before)));
  }
  depth_ = shared.value_or("").size();
  losers_.resize(cursors_.size());
  winner_ = cursors_.empty() ? exhausted : play(1);
}

inline UInt128 Merger::ticket(std::size_t cursor) const {
  if (cursors_[cursor].done()) return exhausted;
  const std::string_view key = cursors_[cursor].record().key();
  return key_window(key, depth_, ticket_key_bytes) | (key.size() > depth_ + ticket_key_bytes ? goes_on : 0) | cursor;
}

bool Merger::precedes(UInt128 left, UInt128 right) const {
  if (undecided(left, right) && left != exhausted && right != exhausted) {
    const auto rest = [&](UInt128 ticket) {
      return cursors_[cursor_of(ticket)].record().key().substr(depth_ + ticket_key_bytes);
    };
    if (const int order = rest(left).compare(rest(right)); order != 0) return order < 0;
  }
  return left < right;
}

UInt128 Merger::play(std::size_t node) {
  if (node >= cursors_.size()) return ticket(node - cursors_.size());
  const UInt128 left = play(2 * node);
  const UInt128 right = play((2 * node) + 1);
  const bool left_wins = precedes(left, right);
  losers_[node] = left_wins ? right : left;
  return left_wins ? left : right;
}

inline const Record& Merger::winner() const { return cursors_[cursor_of(winner_)].record(); }

[[gnu::always_inline]] inline void Merger::advance() {
  const std::size_t cursor = cursor_of(winner_);
  cursors_[cursor].advance();
  UInt128 best = ticket(cursor);
  if (best == winner_ && !undecided(best, winner_)) return;
  UInt128* const losers = losers_.data();
  for (std::size_t node = (cursor + losers_.size()) / 2; node > 0; node /= 2) {
    const UInt128 rival = losers[node];
    bool rival_wins = rival < best;
    if (undecided(rival, best)) [[unlikely]] {
      rival_wins = precedes(rival, best);
    }
    // A swap by masks, because the outcome cannot be predicted.
    const std::uint64_t mask = -static_cast<std::uint64_t>(rival_wins);
    const UInt128 change = (rival ^ best) & ((UInt128{mask} << 64U) | mask);
    losers[node] = rival ^ change;
    best ^= change;
  }
  winner_ = best;
}

void Merger::read_rows(Buffer& out) {
  for (; winner_ != exhausted && out.size() < block_bytes; advance()) {
    const std::string_view row = winner().row();
    const std::size_t total = row.size() * winner().repeat;
    char* const first = out.room(total);
    copy_padded(first, row.data(), row.size());
    for (std::size_t done = row.size(); done < total; done *= 2) {
      std::memcpy(first + done, first, std::min(done, total - done));
    }
    out.advance_to(first + total);
  }
}

bool Merger::copy_records(RunWriter& out, std::size_t bytes) {
  for (std::size_t copied = 0; winner_ != exhausted && copied < bytes; advance()) {
    copied += winner().size();
    out.add(winner());
  }
  return winner_ != exhausted;
}

bool Merger::copy_records(Buffer& out, std::size_t bytes, const std::optional<std::string>& high) {
  for (; winner_ != exhausted && out.size() < bytes && (!high || winner().key() < *high); advance()) {
    const Record& record = winner();
    out.advance_to(copy_padded(out.room(record.size()), record.bytes(), record.size()));
  }
  return !out.empty();
}

}  // namespace rowpipe
