#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "shuffle/run.hpp"

namespace rowpipe {

/// The keys from `low` up to, but not including, `high`. A missing end is open.
struct KeyRange {
  std::optional<std::string> low;
  std::optional<std::string> high;
};

/// Reads a range of keys from several runs in order, by a tree of losers. Equal keys come in the order of their runs.
class Merger {
public:
  static constexpr std::size_t most_runs = 0x7fff;
  static constexpr std::size_t least_buffer_bytes = std::size_t{16} << 10;

  /// The spilled runs share `buffer_bytes`.
  Merger(std::span<const std::unique_ptr<const Run>> runs, const KeyRange& range, std::size_t buffer_bytes);

  /// Appends rows until `out` holds a block of them, or there are no more.
  void read_rows(Buffer& out);
  /// Passes on records until they have this many bytes. Returns false if there are no more.
  bool copy_records(RunWriter& out, std::size_t bytes);
  /// Appends the records whose keys are below `high`, until `out` holds `bytes`. Returns whether it holds any.
  bool copy_records(Buffer& out, std::size_t bytes, const std::optional<std::string>& high);

private:
  UInt128 ticket(std::size_t cursor) const;
  bool precedes(UInt128 left, UInt128 right) const;
  UInt128 play(std::size_t node);
  const Record& winner() const;
  void advance();

  std::vector<RunCursor> cursors_;
  std::size_t depth_ = 0;  ///< How many first bytes all keys share.
  /// A ticket is 14 bytes of a key, a bit that says whether it goes on, and the number of its cursor.
  /// Node n has children 2n and 2n + 1, and the cursors are the leaves.
  std::vector<UInt128> losers_;
  UInt128 winner_;
};

}  // namespace rowpipe
