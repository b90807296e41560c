#pragma once

#include "functions/kernel.hpp"
#include "relational/arena.hpp"
#include "relational/execution.hpp"

/// The functions that we add to a database. What they are given outlives it.
namespace rowpipe::relational {

/// The table function `input(N)` of plan::Fragment.
void register_input(duckdb_connection connection, Executions& executions);

/// `emit(column..., anything)` sends its rows, as lines, to the Execution's results.
void register_emit(duckdb_connection connection, Executions& executions);

/// The aggregate `gather(bytes, place)` lists the values that are not NULL in the order of their places, or gives
/// NULL if there are none. `gather_for_set` may leave out repeats. Neither takes OVER.
void register_gather(duckdb_connection connection, Arena& arena);
/// Like `gather`, but once a group's values take some room, `folder` turns their list into one value.
void register_folding(duckdb_connection connection, Arena& arena, const std::string& name,
                      functions::BoundKernel folder);
/// `min_bytes(BLOB)` and `max_bytes(BLOB)`, which are not for windows either.
void register_extremes(duckdb_connection connection, Arena& arena);

void register_kernel(duckdb_connection connection, Executions& executions, const std::string& name,
                     functions::BoundKernel kernel);

}  // namespace rowpipe::relational
