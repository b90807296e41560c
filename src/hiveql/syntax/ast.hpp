#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "codec/type.hpp"
#include "codec/value.hpp"
#include "hiveql/syntax/position.hpp"

/// Queries as they were written. Every name is in lower case, without backticks. Hints are dropped.
namespace rowpipe::ast {

/// No tree is deeper than this, counting expressions, queries and sources together, so walking one by recursion is
/// safe. AND, OR, ||, IN, CASE, a run of joins and a run of one set operator are lists, and may be of any length.
inline constexpr std::size_t max_depth = 1000;

struct Query;
struct Window;
using QueryPtr = std::shared_ptr<const Query>;
using Properties = std::map<std::string, std::string>;

struct Name {
  Position position;
  std::string text;  ///< Empty where an optional name is absent.
};

struct TableName {
  Position position;
  std::string database;  ///< Empty for the current one.
  std::string name;
};

struct Expression {
  enum class Kind : std::uint8_t {
    /// `value` of `type`, as Hive types it: 1 INT, 1L, 1.50 DECIMAL(2,1), 1e3 DOUBLE, DATE '..', INTERVAL '1' DAY.
    /// A minus sign is a call of "negative".
    literal,
    column,  ///< `name` alone. `t.c` is a `field` of the `column` t, as `s.f` is.
    field,   ///< operands[0].`name`
    star,    ///< `*`, or `name`.* with that name. Only as a select item, or an argument of a call or a script.
    /// A function or operator `name`, with `operands`, `distinct`, `window`, `within_group` and `ignore_nulls`.
    /// count(*) has one `star`. Operators are named + - * / % div & | ^ ~ = <> < <= > >= <=> like rlike, and:
    ///   negative, positive, not               -a, +a, NOT a and !a
    ///   and, or, concat                       two or more operands; concat is a || b
    ///   index                                 a[i]
    ///   in, between                           (a, item, item...), (a, low, high)
    ///   isnull isnotnull istrue isnottrue isfalse isnotfalse
    /// ==, != and REGEXP are =, <> and rlike. NOT IN, NOT LIKE and NOT BETWEEN are `not` of the plain form, and
    /// IS [NOT] DISTINCT FROM is made of <=>. LIKE ANY and LIKE ALL are likeany and likeall. (a, b) is struct(a, b).
    /// EXTRACT(YEAR FROM a) is year(a), FLOOR(a TO DAY) is floor_day(a), TRIM(LEADING c FROM a) is ltrim(a, c),
    /// SUBSTRING(a FROM b FOR c) is substring(a, b, c), and CURRENT_DATE is current_date().
    call,
    cast,           ///< operands[0] to `type`.
    searched_case,  ///< CASE WHEN: condition, result, condition, result..., and the ELSE result (NULL if unwritten).
    simple_case,    ///< CASE a WHEN: a, value, result, value, result..., and the ELSE result (NULL if unwritten).
    /// INTERVAL (operands[0]) `name`, where that is not a constant. The name is one of year, month, day, hour,
    /// minute, second, "year to month" and "day to second".
    interval,
    scalar_subquery,  ///< (`query`)
    exists,           ///< EXISTS (`query`)
    in_subquery,      ///< operands[0] IN (`query`)
    any_subquery,     ///< operands[0] `name` ANY (`query`), where the name is a comparison. SOME is ANY.
    all_subquery,     ///< operands[0] `name` ALL (`query`)
  };
  Kind kind = Kind::literal;
  Position position;
  std::string name;
  std::vector<Expression> operands;
  Type type;
  Value value;
  QueryPtr query;
  std::shared_ptr<const Window> window;        ///< OVER
  std::shared_ptr<const Window> within_group;  ///< WITHIN GROUP (ORDER BY ...): only `order_by` is set.
  bool distinct = false;
  bool ignore_nulls = false;
  bool quoted = false;  ///< A `column` or `field` in backticks, which a setting can make a regular expression.
};

struct SortItem {
  Expression expression;
  bool descending = false;
  std::optional<bool> nulls_first;
};

struct Frame {
  struct Bound {
    enum class Kind : std::uint8_t { unbounded_preceding, preceding, current_row, following, unbounded_following };
    Kind kind = Kind::current_row;
    std::int64_t amount = 0;
  };
  bool range = false;  ///< Otherwise ROWS.
  Bound start;
  Bound end;
};

/// DISTRIBUTE BY, SORT BY and CLUSTER BY arrive as `partition_by` and `order_by`.
struct Window {
  Position position;
  std::string base;  ///< The named window that it is, or adds to; may be empty.
  std::vector<Expression> partition_by;
  std::vector<SortItem> order_by;
  std::optional<Frame> frame;
};

/// ROW FORMAT. DELIMITED's options arrive as the properties that Hive stores: field.delim, escape.delim,
/// collection.delim, mapkey.delim, line.delim and serialization.null.format. catalog/serde.hpp reads them.
struct RowFormat {
  Position position;
  std::string serde;  ///< A class name; empty for DELIMITED.
  Properties properties;
};

/// A name with a type, which is STRING where it may be left out and was.
struct ColumnDefinition {
  Position position;
  Column column;
  std::string comment;
  bool not_null = false;
};

/// SELECT TRANSFORM, MAP or REDUCE.
struct Transform {
  Position position;
  bool reduce = false;  ///< It was written with the word REDUCE.
  std::vector<Expression> arguments;
  std::optional<RowFormat> input_format;
  std::string record_writer;
  std::string command;                    ///< Between the quotes, with its backslashes as written.
  std::string decoded_command;            ///< With escapes decoded, as Spark has it, for rowpipe.script.shell.
  std::vector<ColumnDefinition> columns;  ///< Empty with no AS.
  std::optional<RowFormat> output_format;
  std::string record_reader;
};

struct Sample {
  enum class Kind : std::uint8_t { bucket, percent, rows, bytes };
  Position position;
  Kind kind = Kind::bucket;
  std::uint64_t count = 0;    ///< The bucket, from 1; or the rows or bytes.
  std::uint64_t buckets = 0;  ///< OUT OF
  double percent = 0;
  std::vector<Expression> on;
};

struct TableSource {
  TableName table;  ///< Or the name of a WITH query.
  std::optional<Sample> sample;
  std::string path;  ///< For ``orc.`path` ``: a name in backticks after a dot, in its own case.
};

struct SubquerySource {
  QueryPtr query;
};

struct Source;
struct Join;

/// Joins, from left to right.
struct JoinedSource {
  std::shared_ptr<const Source> first;
  std::vector<Join> joins;
};

struct LateralView {
  Position position;
  bool outer = false;
  Expression call;
  Name alias;
  std::vector<Name> columns;  ///< May be empty.
};

/// What stands after FROM.
struct Source {
  Position position;
  std::variant<TableSource, SubquerySource, JoinedSource> from;
  Name alias;
  std::vector<Name> columns;  ///< alias(a, b); usually empty.
  std::vector<LateralView> lateral_views;
};

struct Join {
  /// A comma is `cross`. Any kind may come with or without a condition.
  enum class Kind : std::uint8_t { inner, cross, left, right, full, left_semi, left_anti };
  Position position;
  Kind kind = Kind::inner;
  Source source;
  std::optional<Expression> on;
  std::vector<Name> using_columns;
};

struct SelectItem {
  Expression expression;
  std::vector<Name> aliases;  ///< None, one, or several after a table function: AS (a, b).
};

struct GroupBy {
  std::vector<Expression> keys;
  enum class Kind : std::uint8_t { plain, rollup, cube, sets };
  Kind kind = Kind::plain;
  /// GROUPING SETS. `keys` is empty if none were written before those words.
  std::vector<std::vector<Expression>> sets;
};

struct Select {
  Position position;
  bool distinct = false;
  std::vector<SelectItem> items;  ///< Empty if there is a `transform`.
  std::optional<Transform> transform;
  /// Null with no FROM. The branches of a multi-insert point to one Source, which must run once.
  std::shared_ptr<const Source> from;
  /// Those after the select list of a FROM-first query, which apply to `from` in this branch only.
  std::vector<LateralView> lateral_views;
  std::optional<Expression> where;
  std::optional<GroupBy> group_by;
  std::optional<Expression> having;
  std::vector<std::pair<Name, Window>> windows;
  std::optional<Expression> qualify;
};

/// VALUES (...), (...), in an INSERT or as a query. Rows have equal lengths.
struct Values {
  std::vector<std::vector<Expression>> rows;
};

/// Two or more queries under one operator, from left to right.
struct SetOperation {
  enum class Kind : std::uint8_t { unite, intersect, except };
  Kind kind = Kind::unite;
  bool all = false;
  std::vector<QueryPtr> operands;
};

struct NamedQuery {
  Name name;
  std::vector<Name> columns;  ///< Usually empty.
  QueryPtr query;
};

struct Limit {
  std::uint64_t offset = 0;
  std::uint64_t count = 0;
};

struct Query {
  Position position;
  std::vector<NamedQuery> with;
  /// A QueryPtr is a query in parentheses that has further clauses around it.
  std::variant<Select, SetOperation, Values, QueryPtr> body;
  /// The parser refuses CLUSTER BY with any of the other three, and ORDER BY with SORT BY.
  std::vector<SortItem> order_by;
  std::vector<Expression> cluster_by;
  std::vector<Expression> distribute_by;
  std::vector<SortItem> sort_by;
  std::optional<Limit> limit;
};

/// CREATE TEMPORARY MACRO. Its body names its parameters as columns.
struct Macro {
  Name name;
  std::vector<ColumnDefinition> parameters;
  Expression body;
};

using Macros = std::map<std::string, Macro>;

}  // namespace rowpipe::ast
