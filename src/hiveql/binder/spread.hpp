#pragma once

#include <span>

#include "hiveql/binder/planner.hpp"
#include "hiveql/binder/statement.hpp"

namespace rowpipe::binder {

/// For a cluster, gives the roots the same rows from relations that run part by part, with exchanges between them.
/// A step that must see all rows runs in one task, with the work beneath it still spread.
///
/// Rows keep their columns, so their order travels with them in an ordinal wherever a function depends on it.
void spread_over_cluster(Statement& statement, std::span<Root> roots);

}  // namespace rowpipe::binder
