#pragma once

#include "hiveql/syntax/grammar.hpp"
#include "hiveql/syntax/statement.hpp"

namespace rowpipe::grammar {

/// These two read from after the word CREATE or DROP.
ast::Statement create(Cursor& in);
ast::Statement drop(Cursor& in);

ast::Path path(Cursor& in);
/// What follows STORED AS.
void file_format(Cursor& in, ast::Storage& into);
/// Reads ROW FORMAT and STORED AS, if they are next.
void storage(Cursor& in, ast::Storage& into);
/// Reads PARTITION (...), if it is next. Only with `ranges` may it compare by more than `=`.
ast::PartitionSpec partition_spec(Cursor& in, bool ranges = false);
/// A list in parentheses, with no constraints but NOT NULL.
std::vector<ast::ColumnDefinition> table_columns(Cursor& in, TypeRule read_type = type);
/// With its constraint, if any.
ast::ColumnDefinition table_column(Cursor& in, TypeRule read_type = type);
/// Passes over a constraint that only informs Hive's optimiser, and refuses one that Hive would enforce.
void skip_constraint(Cursor& in);
/// From after CLUSTERED BY.
ast::Buckets buckets(Cursor& in);

// doris_tables.cpp
/// Whether one of Doris's clauses follows the list of columns that starts here. Throws for those that we refuse.
bool at_doris_columns(const Cursor& in);
/// Reads one of Doris's clauses, if it is next.
bool doris_clause(Cursor& in, ast::CreateTable& table);

// function_statements.cpp: these read from after the word CREATE, DROP or SHOW, if the statement is about functions.
std::optional<ast::CreateFunction> create_function(Cursor& in);
std::optional<ast::DropFunction> drop_function(Cursor& in);
std::optional<ast::ShowFunctions> show_functions(Cursor& in);
/// What ends a SHOW, with or without LIKE.
std::optional<std::string> show_pattern(Cursor& in);

// alterations.cpp: these read from after the word ALTER or MSCK.
ast::Statement alter(Cursor& in);
ast::CheckPartitions check_partitions(Cursor& in);

}  // namespace rowpipe::grammar
