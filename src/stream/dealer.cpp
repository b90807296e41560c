#include "stream/dealer.hpp"

#include <condition_variable>
#include <mutex>
#include <thread>

#include "base/buffer.hpp"
#include "stream/byte_search.hpp"
#include "stream/row_map.hpp"

namespace rowpipe {
namespace {

/// Reads the source on its own thread, so that a part that is abandoned never waits for it.
struct Deck {
  Deck(std::unique_ptr<RowSource> rows, std::uint64_t alone)
      : source(std::move(rows)), locator(source->locator()), alone_bytes(alone) {}
  Deck(const Deck&) = delete;
  Deck& operator=(const Deck&) = delete;

  ~Deck() {
    {
      const std::scoped_lock lock(mutex);
      closed = true;
    }
    changed.notify_all();
    source->abandon();
  }

  void read() {
    std::unique_lock lock(mutex, std::defer_lock);
    try {
      Buffer block;
      for (std::string_view lines = source->next(); !lines.empty(); lines = source->next()) {
        block.append(lines);
        lock.lock();
        if (origin.empty()) origin = source->origin();
        changed.wait(lock, [&] { return closed || top.empty(); });
        if (closed) return;
        top.swap(block);
        changed.notify_all();
        lock.unlock();
      }
    } catch (...) {
      failure = std::current_exception();
    }
    if (!lock) lock.lock();
    ended = true;
    changed.notify_all();
  }

  std::unique_ptr<RowSource> source;
  Locator locator;
  std::mutex mutex;
  std::condition_variable changed;
  std::uint64_t alone_bytes;
  std::uint64_t dealt_bytes = 0;
  std::uint64_t dealt_rows = 0;
  Buffer top;
  bool ended = false;
  bool closed = false;
  std::exception_ptr failure;
  std::string origin;
  std::jthread reader;
};

class Hand : public RowSource {
public:
  Hand(std::shared_ptr<Deck> deck, std::size_t part) : deck_(std::move(deck)), first_(part == 0) {}
  ~Hand() override { Hand::abandon(); }

  std::string_view next() override {
    Deck& deck = *deck_;
    std::unique_lock lock(deck.mutex);
    if (!deck.reader.joinable()) deck.reader = std::jthread([&deck] { deck.read(); });
    deck.changed.wait(lock, [&] {
      return abandoned_ || (deck.top.empty() ? deck.ended : first_ || deck.dealt_bytes >= deck.alone_bytes);
    });
    if (abandoned_) return {};
    if (deck.ended && deck.failure) std::rethrow_exception(deck.failure);
    block_.clear();
    block_.swap(deck.top);
    deck.dealt_bytes += block_.size();
    if (deck.locator) {
      if (rows_ == 0 || deck.dealt_rows != last_end_) map_.add(rows_, deck.locator, deck.dealt_rows);
      const std::size_t rows = count_lines(block_.view());
      rows_ += rows;
      last_end_ = deck.dealt_rows += rows;
    }
    deck.changed.notify_all();
    return block_.view();
  }

  void abandon() override {
    const std::scoped_lock lock(deck_->mutex);
    abandoned_ = true;
    if (first_) deck_->alone_bytes = 0;
    deck_->changed.notify_all();
  }

  std::string origin() const override {
    const std::scoped_lock lock(deck_->mutex);
    return deck_->dealt_bytes > small_input_bytes ? "a share of " + deck_->origin : deck_->origin;
  }

  Locator locator() const override { return deck_->locator ? map_.locator() : Locator(); }

private:
  std::shared_ptr<Deck> deck_;
  bool first_;
  bool abandoned_ = false;
  Buffer block_;
  RowMap map_;
  std::uint64_t rows_ = 0;
  std::uint64_t last_end_ = 0;  ///< Among the source's rows, where this hand's last block ended.
};

}  // namespace

Stream deal(Stream stream, std::size_t parts, std::uint64_t alone_bytes) {
  stream.open = [deck = std::make_shared<Deck>(concatenate_parts(stream).open(0), alone_bytes)](std::size_t part) {
    return std::make_unique<Hand>(deck, part);
  };
  stream.parts = parts;
  stream.interleaved = true;
  stream.uncut = false;
  return stream;
}

}  // namespace rowpipe
