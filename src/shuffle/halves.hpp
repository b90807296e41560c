#pragma once

#include <optional>
#include <string>

#include "shuffle/merger.hpp"
#include "shuffle/shuffle.hpp"

/// A shuffle in two halves, for processes that pass each other its records.
namespace rowpipe {

inline constexpr std::size_t most_shuffle_parts = 65'535;

/// Throws if they are more than that.
void check_reducer_count(std::size_t parts);

struct SortedRuns {
  Layout layout;  ///< Of the records' rows.
  Runs runs;      ///< In the order of their input.
};

/// Whether its parts may be balanced_ranges().
bool keeps_groups_in_ranges(const plan::Shuffle& step);

/// With `hashed_parts`, the parts are that many hashed_ranges(). Otherwise they are to be balanced ones.
SortedRuns sort_runs(const plan::Shuffle& step, const Stream& input, const ShuffleOutput& output,
                     std::optional<std::size_t> hashed_parts, JobContext& context);

/// All the records in order. It may replace the runs, which must outlive the result.
Merger merge_records(Runs& runs, JobContext& context);

/// All the rows in order, as one part that may be opened again.
Stream merge_rows(SortedRuns sorted, const std::string& origin, JobContext& context);

}  // namespace rowpipe
