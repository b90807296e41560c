#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "hiveql/binder/statement.hpp"

namespace rowpipe::binder {

/// `column operation value`, where the value is held as the column's are, and is neither NULL nor NaN.
struct Comparison {
  ColumnId column = 0;
  std::string operation;
  Value value;
};

/// A predicate that gives the same answer whenever it is asked.
struct Test {
  std::string sql;
  ColumnSet uses;
  std::optional<Comparison> comparison;  ///< If it is no more than that.
  bool equates_columns = false;          ///< It says that its two columns hold one and the same value.
};

/// What every wanted row meets: a test, or all or any of other conditions. All of none is true.
struct Condition {
  std::optional<Test> test;
  std::vector<Condition> parts;
  bool any = false;

  bool is_true() const { return !test && parts.empty(); }
  std::size_t count_tests() const;
  bool every_test(const std::function<bool(const Test&)>& holds) const;
  /// Whether it is true when `passes` answers its tests.
  bool evaluate(const std::function<bool(const Test&)>& passes) const;
  std::string sql() const;
  /// With what `change` makes of each test. Where that is nothing, the test is taken for true.
  Condition mapped(const std::function<std::optional<Test>(const Test&)>& change) const;
  /// As much as can be told from these columns.
  Condition about(const ColumnSet& columns) const;
};

Condition all_of(std::vector<Condition> parts);
Condition any_of(std::vector<Condition> parts);

/// It is the term exactly, unless that is volatile.
Condition condition_of(Statement& statement, const Term& term);

/// Text that is read as this very value. There is none for NULL, for NaN, or for 300 as a TINYINT.
std::optional<std::string> exact_text(const Value& value, const Type& type);

/// The operands of AND at any depth.
Terms conjuncts_of(const Term& term);

/// Whether it holds a comparison with columns on two sides, on which a join could hash or sort.
bool compares_columns(const Term& term);

/// AND of a join's tests, of which there is at least one. Within an AND, a volatile test waits for those before it, and
/// DuckDB would then compare all pairs of rows. So those among the `volatile_keys` stand apart, as Hive's keys do.
Term join_conjunction(Statement& statement, const Position& position, Terms volatile_keys, Terms others);

/// The test with terms in place of the columns for which `replacement` gives one. Nothing if it would grow too long
/// or become volatile.
std::optional<Test> substitute(const Test& test, const std::function<std::optional<Term>(ColumnId)>& replacement);

}  // namespace rowpipe::binder
