#pragma once

#include <cstdint>
#include <deque>
#include <flat_set>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "functions/expression.hpp"
#include "plan/plan.hpp"

/// A query after its names are resolved and before it is cut into the engine's steps.
///
/// Each column has an id of its own within the statement, and passes through every relation above the one that
/// makes it, up to a script, an aggregate or a set operation. So choosing and renaming columns takes no relation,
/// and the planner drops what nothing uses.
namespace rowpipe::binder {

using ColumnId = std::size_t;
using Columns = std::vector<ColumnId>;
using ColumnSet = std::flat_set<ColumnId>;

/// How SQL names the column. No name is a part of another.
std::string sql_name(ColumnId column);
std::string sql_names(const Columns& columns);

/// Each column once, where it first comes.
Columns without_repeats(Columns columns);

struct Predicate;
struct Measure;

/// An expression, and the columns that it reads.
struct Term {
  functions::Expression value;
  ColumnSet uses;
  std::size_t height = 0;  ///< Calls within calls.
  std::shared_ptr<const Predicate> predicate;
  std::shared_ptr<const Measure> measure;

  /// The column, if it is no more than one.
  std::optional<ColumnId> bare_column() const;
};

using Terms = std::vector<Term>;

/// What a term is made of, if it is AND, OR or a comparison.
struct Predicate {
  std::string name;
  Terms operands;
};

/// What a term is made of, if it is the call of an aggregate or a window function.
struct Measure {
  struct Key {
    functions::Expression value;
    bool descending = false;
    bool nulls_first = true;
  };

  std::string name;
  Terms arguments;
  bool distinct = false;
  Terms partition;         ///< A window's PARTITION BY.
  std::vector<Key> order;  ///< Its ORDER BY, and then what breaks ties.
};

struct Computed {
  ColumnId column = 0;
  Term term;
};

struct OrderKey {
  ColumnId column = 0;
  bool descending = false;
  bool nulls_first = true;
};

/// Whether values that DuckDB groups together are the same in every way, as 0.0 and -0.0 are not.
bool groups_exactly(const Type& type);

/// A key to sort by. DuckDB would rebuild a bare column from its sort key, which has no sign for zero.
std::string key_sql(const functions::Expression& value);

/// An item of an ORDER BY list.
std::string order_sql(const functions::Expression& value, bool descending, bool nulls_first);

namespace step {

struct Scan {
  /// One for each format that the chosen partitions have; never none.
  std::vector<plan::Scan> scans;
  Columns columns;
};

/// With no columns, it is the one row of a SELECT without FROM.
struct Values {
  Columns columns;
  std::vector<functions::Expressions> rows;
};

struct Script {
  plan::Script script;
  Columns arguments;
  std::vector<std::string> argument_names;  ///< As the script is told them.
  Columns columns;
};

struct Sort {
  Columns distribute;
  std::vector<OrderKey> keys;
  std::optional<std::size_t> parts;
};

struct Limit {
  plan::Limit limit;
  bool samples = false;  ///< TABLESAMPLE, which takes its rows from the partitions that the query wants.
};

/// ORDER BY with LIMIT, as relational work. Its rows come in no particular order.
struct Top {
  std::vector<OrderKey> keys;
  plan::Limit limit;
};

/// One use of a WITH query or a view: its input's columns `from`, under the new ids `to`.
struct Rename {
  Columns from;
  Columns to;
};

struct Combine {
  enum class Kind : std::uint8_t { union_all, intersect, intersect_all, except, except_all };
  Kind kind = Kind::union_all;
  std::vector<Columns> operands;  ///< For each input.
  Columns columns;
};

struct Compute {
  std::vector<Computed> columns;
  bool windows = false;
};

/// Repeats each row for each result of a table function.
struct Explode {
  Computed unnest;                ///< Only `columns` see it.
  std::vector<Computed> columns;  ///< The function's.
};

/// Explode, for a user's table function that the engine runs.
struct Generate {
  plan::TableFunction function;
  Columns arguments;
  Columns columns;
};

struct Filter {
  Term condition;
};

/// Adds to its first input the column `test (SELECT result FROM second input)`.
struct Subquery {
  ColumnId column = 0;
  Term test;  ///< Such as "EXISTS" or "x IN"; empty for a scalar subquery.
  Term result;
};

struct Join {
  enum class Kind : std::uint8_t { inner, left, right, full, semi, anti };
  Kind kind = Kind::inner;
  std::optional<Term> condition;
  /// The condition has a key, and also a part that DuckDB can test beside a key only in an inner join.
  bool has_residue = false;

  /// It gives only the columns of its first input.
  bool only_tests() const { return kind == Kind::semi || kind == Kind::anti; }
};

struct Aggregate {
  Columns keys;               ///< Distinct, in the order written.
  std::vector<Columns> sets;  ///< Empty for a plain GROUP BY.
  std::vector<Computed> measures;
};

/// Ends a fragment of a plan for a cluster, and says how the rows reach the parts of the next.
struct Exchange {
  enum class Way : std::uint8_t { by_keys, to_each, to_one };
  Way way = Way::by_keys;
  Columns keys;
  std::optional<std::size_t> parts;
};

}  // namespace step

using Step = std::variant<step::Scan, step::Values, step::Script, step::Sort, step::Limit, step::Top, step::Rename,
                          step::Combine, step::Compute, step::Explode, step::Generate, step::Filter, step::Subquery,
                          step::Join, step::Aggregate, step::Exchange>;

/// A BIGINT column that rises with the order of the rows, for the functions that depend on that order.
struct RowOrder {
  ColumnId column = 0;
  bool sorted = false;  ///< The query asked for this order.
};

/// How Hive's reducers would leave the rows. DuckDB leaves them in no order, so a script or a LIMIT that is fed
/// straight from it, and may well rely on Hive's, has this sort put beneath it.
struct Arrangement {
  step::Sort sort;
  bool written = false;  ///< The query asked for it, so it also holds across a join.

  /// Calls `visit` with a reference to each of its columns.
  template <class Visit>
  void for_each_column(Visit visit) {
    for (ColumnId& column : sort.distribute) visit(column);
    for (OrderKey& key : sort.keys) visit(key.column);
  }
};

struct Relation {
  std::size_t number = 0;  ///< Greater than those of its inputs.
  Step step;
  std::vector<const Relation*> inputs;
  ColumnSet columns;
  std::optional<RowOrder> order;
  std::optional<Arrangement> arrangement;
  /// The column that numbers its own rows. Only the engine can supply it, to SQL that reads this relation's node.
  std::optional<ColumnId> ordinal;
  ColumnSet outer_columns;  ///< What it reads from the row of an enclosing query.
  bool streams = true;      ///< No join, aggregate or the like lies between it and the engine's steps beneath it.
  bool by_part = false;     ///< Though it is not row-wise, it can run in each part of its inputs.
  std::size_t depth = 1;

  template <class Kind>
  const Kind* as() const {
    return std::get_if<Kind>(&step);
  }
  /// The engine runs it with no help from DuckDB.
  bool is_engine_step() const;
  /// It treats each row of one input on its own.
  bool is_row_wise() const;
  /// The sort that gives its rows their arrangement, if they have one and are not in it already.
  std::optional<step::Sort> pending_sort() const;
  /// The columns that it must read to give `wanted`, including those that it only passes on.
  ColumnSet reads(const ColumnSet& wanted) const;
};

/// Owns one statement's relations and columns.
class Graph {
public:
  ColumnId add_column(Column column);
  const Column& column(ColumnId id) const { return columns_[id]; }
  /// Gives a computed column the name by which messages and EXPLAIN call it, unless it has one.
  void suggest_name(ColumnId id, const std::string& name);
  Term term(ColumnId id) const;

  /// The relation has the order and arrangement that follow from its inputs, until the caller sets others.
  Relation* add(Step step, std::vector<const Relation*> inputs);
  /// The same step, with the same ordinal, over inputs that have the columns which it is to read.
  const Relation* copy(const Relation& original, std::vector<const Relation*> inputs);
  const std::deque<Relation>& relations() const { return relations_; }
  /// For changes that leave the relation's rows and columns as its consumers need them.
  Step& step_of(const Relation& relation) { return relations_[relation.number].step; }

  /// A column for each term. Those that are not columns yet are added to `rows`.
  Columns compute(const Relation*& rows, Terms terms);

private:
  /// DuckDB moves a filter beneath the selects that compute its columns by putting their SQL in place of each
  /// mention, which grows exponentially along a chain. This stops it at a column that would bring in too much.
  void limit_inlining(Computed& computed);
  void note_inlined_sizes(Step& step);

  std::deque<Column> columns_;
  std::vector<std::size_t> inlined_bytes_;  ///< For each column.
  std::deque<Relation> relations_;
};

}  // namespace rowpipe::binder
