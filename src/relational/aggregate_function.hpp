#pragma once

#include <vector>

#include "base/error.hpp"
#include "relational/callbacks.hpp"
#include "relational/vectors.hpp"

/// What our aggregates share. Each keeps its values in an Arena, and so a State needs no destructor.
namespace rowpipe::relational {

template <class State>
State& state_of(duckdb_aggregate_state state) {
  return *reinterpret_cast<State*>(state);
}

struct AggregateInfo {
  Arena& arena;
  std::shared_ptr<void> own;  ///< Whatever else the function keeps.
};

inline const AggregateInfo& info_of(duckdb_function_info info) {
  return *static_cast<AggregateInfo*>(api().duckdb_aggregate_function_get_extra_info(info));
}

/// An aggregate's callbacks cannot tell which query they serve, so a failure is the job's.
template <class Work>
void attempt(duckdb_function_info info, Work work) {
  Arena& arena = info_of(info).arena;
  try {
    work(arena);
  } catch (...) {
    arena.context().cancellation.fail(std::current_exception());
    api().duckdb_aggregate_function_set_error(info, stopped_message);
  }
}

struct AggregateFunction {
  const char* name;
  std::vector<Type> parameters;
  Type result;
  duckdb_aggregate_update_t update;
  duckdb_aggregate_finalize_t finalize;  ///< Its offset is 0 except in a window, where these are not used.
  std::shared_ptr<void> own;
};

/// State::absorb takes over another state, which is not used again.
template <class State>
void register_aggregate(duckdb_connection connection, Arena& arena, const AggregateFunction& aggregate) {
  const Handle<duckdb_aggregate_function, &Api::duckdb_destroy_aggregate_function> owner(
      api().duckdb_create_aggregate_function());
  duckdb_aggregate_function function = owner.get();
  api().duckdb_aggregate_function_set_name(function, aggregate.name);
  for (const Type& type : aggregate.parameters) {
    api().duckdb_aggregate_function_add_parameter(function, logical_type(type).get());
  }
  api().duckdb_aggregate_function_set_return_type(function, logical_type(aggregate.result).get());
  api().duckdb_aggregate_function_set_special_handling(function);
  api().duckdb_aggregate_function_set_extra_info(function, new AggregateInfo{arena, aggregate.own},
                                                 delete_as<AggregateInfo>);
  api().duckdb_aggregate_function_set_functions(
      function, [](duckdb_function_info) -> idx_t { return sizeof(State); },
      [](duckdb_function_info, duckdb_aggregate_state state) { new (state) State; }, aggregate.update,
      [](duckdb_function_info, duckdb_aggregate_state* sources, duckdb_aggregate_state* targets, idx_t count) {
        for (idx_t i = 0; i < count; ++i) state_of<State>(targets[i]).absorb(state_of<State>(sources[i]));
      },
      aggregate.finalize);
  if (api().duckdb_register_aggregate_function(connection, function) != DuckDBSuccess) {
    throw Error("internal error: DuckDB refused the function {}", aggregate.name);
  }
}

}  // namespace rowpipe::relational
