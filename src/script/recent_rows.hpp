#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>

#include "base/buffer.hpp"
#include "base/file.hpp"
#include "stream/stream.hpp"

namespace rowpipe {

/// The last blocks that a script was offered, for its replay.
class RecentRows {
public:
  explicit RecentRows(std::size_t most_bytes) : most_bytes_(most_bytes) {}

  /// `rows_before` counts the rows of all earlier blocks. A whole block that a file holds at `original` is not copied.
  /// Returns that position if it is kept. Only then may the script be lent the file's pages.
  const FilePosition& add(std::string_view block, FilePosition original, std::uint64_t rows_before) {
    if (block.size() < block_bytes / 2) original = {};  // Small files would each hold a descriptor.
    Buffer copy;
    for (; !blocks_.empty() && bytes_ > most_bytes_; blocks_.pop_front()) {
      if (blocks_.size() == 1 || blocks_[1].original.file != blocks_[0].original.file) blocks_[0].check_file();
      copy = std::move(blocks_.front().lines);
      bytes_ -= blocks_.front().size;
    }
    if (copy.capacity() > 4 * block.size()) copy = {};
    copy.clear();
    if (!original.file) copy.append(block);
    bytes_ += block.size();
    return blocks_.emplace_back(std::move(copy), std::move(original), block.size(), rows_before).original;
  }

  /// Fails if a file has shrunk, which puts zeros into a lent page while it waits in the pipe.
  void check_files() const {
    for (const Block& block : blocks_) block.check_file();
  }

  std::uint64_t rows_before() const { return blocks_.empty() ? 0 : blocks_.front().rows_before; }

  std::string text() const {
    std::string all;
    for (const Block& block : blocks_) {
      all += block.lines.view();
      if (!block.original.file) continue;
      all.append(block.size, '\0');
      block.original.file->read_at(&all[all.size() - block.size], block.size, block.original.offset);
    }
    return all;
  }

private:
  struct Block {
    void check_file() const {
      if (char last = 0; original.file) original.file->read_at(&last, 1, original.offset + size - 1);
    }

    Buffer lines;
    FilePosition original;
    std::size_t size;
    std::uint64_t rows_before;
  };
  std::size_t most_bytes_;
  std::size_t bytes_ = 0;
  std::deque<Block> blocks_;
};

}  // namespace rowpipe
