#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "codec/type.hpp"
#include "codec/value.hpp"
#include "plan/user_function.hpp"

namespace rowpipe::plan {

/// All that a function may know besides its arguments.
struct QueryContext {
  Int128 started = 0;  ///< When the statement began, in nanoseconds since 1970 UTC.
  std::string user;
  std::string database;
  std::map<std::string, std::string> settings;  ///< The session's, such as hive.local.time.zone.
};

/// How to make one of the native kernels that a fragment calls: bind `function` to these arguments again.
struct KernelRecipe {
  std::string name;  ///< As the SQL has it.
  std::string function;
  std::vector<Argument> arguments;
  std::size_t position = 0;      ///< Among the kernels that this call makes.
  std::optional<UserCall> user;  ///< If it is set, it stands in for `arguments`, and `function` is a step of the call.
};

/// Relational work, as a query for DuckDB over any number of inputs. It yields its node's columns, in order.
/// functions::Lowering::fragment() makes one.
///
/// The SQL reads the node's first input as `input(0)`, and so on. An input's columns are `c0`, `c1`... and
/// `ordinal`, a BIGINT that rises with the input's row order, with gaps. Columns that are not used cost nothing.
/// An input is scanned once at most: to use rows twice, list the node twice or use `WITH x AS MATERIALIZED`.
/// With no inputs, the SQL has no FROM.
struct Fragment {
  std::string sql;
  /// It has one input and treats each row on its own, so it runs once per part, and parts and order are kept.
  bool row_wise = false;
  /// It runs once for each part, over that part of each input, as a cluster's tasks need. Its inputs are Shuffles with
  /// `aligned` set, or else are in `whole_inputs`, or it has one input whose parts need not meet.
  bool by_part = false;
  std::vector<std::size_t> whole_inputs;  ///< Under `by_part`, the inputs of which every run reads all rows.
  /// The query ends in ORDER BY, so its result is one part.
  bool ordered = false;
  std::string summary;  ///< What it does, for EXPLAIN: "filter, join, aggregate".
  std::vector<KernelRecipe> kernels;
  QueryContext context;
};

/// Runs a user's table function over each part. The input's last columns are the arguments. Each row of the node is
/// the other columns of an input row, and then a row that the function gave for it.
struct TableFunction {
  UserCall call;
  bool outer = false;  ///< An input row that gives no rows gives one of NULLs.
  QueryContext context;
};

}  // namespace rowpipe::plan
