#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "hiveql/syntax/ast.hpp"
#include "plan/user_function.hpp"

/// The statements of HiveQL. SET, ADD and the other commands are not parsed: see is_command_word().
namespace rowpipe::ast {

struct Path {
  Position position;
  std::string text;
  bool local = false;  ///< LOCAL came before it.
};

/// PARTITION (day = '2024-03-01', city). With no items, it was not written.
struct PartitionSpec {
  struct Item {
    Name column;
    std::string operation;  ///< "=", or another comparison in DROP PARTITION; empty if there is no value.
    Expression value;
  };
  Position position;
  std::vector<Item> items;
};

struct TableTarget {
  TableName table;
  PartitionSpec partition;
  bool overwrite = false;
  bool if_not_exists = false;
  std::vector<Name> columns;  ///< Empty for all.
};

/// ROW FORMAT and STORED AS, which has a keyword, two classes, or was left out.
struct Storage {
  Position position;
  std::optional<RowFormat> row_format;
  std::string keyword;
  std::string input_format;
  std::string output_format;
};

struct DirectoryTarget {
  Path path;
  Storage storage;
};

/// One INSERT, or the several of a multi-insert.
struct Insert {
  struct Branch {
    std::variant<TableTarget, DirectoryTarget> target;
    QueryPtr query;
  };
  std::vector<NamedQuery> with;
  std::vector<Branch> branches;
};

/// CLUSTERED BY ... SORTED BY ... INTO n BUCKETS
struct Buckets {
  std::vector<Name> columns;
  std::vector<SortItem> order;  ///< Of columns.
  std::uint64_t count = 0;
};

struct CreateTable {
  TableName table;
  bool temporary = false;
  bool external = false;
  bool if_not_exists = false;
  /// It has one of these three.
  std::vector<ColumnDefinition> columns;
  std::optional<TableName> like;
  QueryPtr query;
  std::vector<ColumnDefinition> partition_columns;  ///< With a query, only their names.
  Buckets buckets;
  Storage storage;
  std::optional<Path> location;
  Properties properties;  ///< With the COMMENT as "comment".
};

struct CreateView {
  TableName view;
  bool replace = false;
  bool must_exist = false;  ///< ALTER VIEW ... AS
  bool if_not_exists = false;
  std::vector<ColumnDefinition> columns;  ///< Names and comments only; may be empty.
  Properties properties;
  QueryPtr query;
  std::string text;  ///< Of the query.
};

struct DropTable {
  TableName table;
  bool view = false;
  bool if_exists = false;
};

struct Truncate {
  TableName table;
  PartitionSpec partition;
};

/// What ALTER TABLE can do.
namespace change {

struct Rename {
  TableName to;
};

struct Properties {
  bool of_serde = false;
  ast::Properties set;
  std::vector<Name> unset;
  bool if_exists = false;
};

/// SET FILEFORMAT or SET SERDE
struct Format {
  Storage storage;
};

struct Location {
  Path path;
};

/// ADD COLUMNS or REPLACE COLUMNS
struct Columns {
  bool replace = false;
  std::vector<ColumnDefinition> columns;
};

struct Column {
  Name old;
  ColumnDefinition column;
  std::optional<Name> after;  ///< Empty for FIRST.
};

}  // namespace change

struct AlterTable {
  TableName table;
  PartitionSpec partition;  ///< Only with a Format, a Location, or the Properties of the SerDe.
  std::variant<change::Rename, change::Properties, change::Format, change::Location, change::Columns, change::Column,
               Buckets>
      change;
};

struct AddPartitions {
  TableName table;
  bool if_not_exists = false;
  std::vector<std::pair<PartitionSpec, std::optional<Path>>> partitions;
};

struct DropPartitions {
  TableName table;
  bool if_exists = false;
  std::vector<PartitionSpec> partitions;
};

struct RenamePartition {
  TableName table;
  PartitionSpec from;
  PartitionSpec to;
};

/// MSCK
struct CheckPartitions {
  TableName table;
  bool add = false;
  bool drop = false;
};

struct Load {
  Path path;
  bool local = false;
  bool overwrite = false;
  TableName table;
  PartitionSpec partition;
};

/// ANALYZE TABLE, or an ALTER TABLE that would change no row and nothing that we keep.
struct Analyze {
  TableName table;
  PartitionSpec partition;
};

struct CreateDatabase {
  Name name;
  bool if_not_exists = false;
  std::optional<Path> location;
  Properties properties;  ///< With the COMMENT as "comment".
};

struct DropDatabase {
  Name name;
  bool if_exists = false;
  bool cascade = false;
};

struct Use {
  Name database;
};

struct DropMacro {
  Name name;
  bool if_exists = false;
};

struct FunctionName {
  enum class Scope : std::uint8_t { database, temporary, global };
  Position position;
  Scope scope = Scope::database;
  std::string database;  ///< Empty for the current one.
  std::string name;
};

struct CreateFunction {
  FunctionName function;
  bool if_not_exists = false;
  /// Hive's form has a class, and what follows USING: each "jar", "file" or "archive".
  std::string class_name;
  std::vector<std::pair<std::string, Path>> resources;
  /// Doris's form has the rest.
  std::optional<plan::Signature> signature;
  plan::UserFunction::Role role = plan::UserFunction::Role::scalar;
  Properties properties;  ///< With keys in lower case.
  std::string source;
};

struct DropFunction {
  FunctionName function;
  bool if_exists = false;
  std::optional<plan::Signature> overload;  ///< Without its result.
};

struct ReloadFunctions {};

struct ShowFunctions {
  enum class Which : std::uint8_t { all, built_in, global, in_database };
  Which which = Which::all;
  bool full = false;
  Name database;  ///< Empty for the current one.
  std::optional<std::string> pattern;
};

struct Show {
  enum class What : std::uint8_t { databases, tables, views };
  What what = What::databases;
  Name database;  ///< Empty for the current one.
  std::optional<std::string> pattern;
};

struct DescribeTable {
  enum class Detail : std::uint8_t { names, columns, everything, properties, partitions, definition };
  Detail detail = Detail::columns;
  TableName table;
  PartitionSpec partition;
  std::optional<std::string> only;  ///< One column or property.
  std::string path;                 ///< As in TableSource.
};

struct DescribeDatabase {
  Name name;
};

struct DescribeFunction {
  Name name;
  bool extended = false;
};

struct Explain {
  std::variant<QueryPtr, Insert, CreateTable> statement;
};

using Statement =
    std::variant<QueryPtr, Insert, CreateTable, CreateView, DropTable, Truncate, AlterTable, AddPartitions,
                 DropPartitions, RenamePartition, CheckPartitions, Load, Analyze, CreateDatabase, DropDatabase, Use,
                 Macro, DropMacro, CreateFunction, DropFunction, ReloadFunctions, ShowFunctions, Show, DescribeTable,
                 DescribeDatabase, DescribeFunction, Explain>;

}  // namespace rowpipe::ast

namespace rowpipe {

/// Throws ErrorAt, also for a statement of Hive's that is not supported.
ast::Statement parse_statement(SourceText source);

}  // namespace rowpipe
