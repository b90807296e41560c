#pragma once

#include <optional>
#include <vector>

#include "hiveql/syntax/ast.hpp"
#include "hiveql/syntax/cursor.hpp"

/// The rules that the parser's files share. Each reads its construct at the cursor, or throws ErrorAt.
namespace rowpipe::grammar {

// types.cpp
Type type(Cursor& in);
/// As Doris reads it: with its own names too, and its own sizes where none is written.
Type doris_type(Cursor& in);
/// The type that a word names with no parameters, as in int('12').
std::optional<Type> simple_type(std::string_view word);
using TypeRule = Type (&)(Cursor& in);
ast::ColumnDefinition column_definition(Cursor& in);
ast::ColumnDefinition typed_column(Cursor& in, TypeRule read_type);
void require_distinct_names(const std::vector<ast::ColumnDefinition>& columns);
ast::Properties properties(Cursor& in);
std::optional<ast::RowFormat> row_format(Cursor& in);

// literals.cpp
/// Also reads INTERVAL (expression) UNIT. Gives nothing, and reads nothing, if no literal is next.
std::optional<ast::Expression> literal(Cursor& in);
ast::Expression null_literal(const Position& position);

// expressions.cpp
ast::Expression expression(Cursor& in);
/// An expression, `*` or `t.*`.
ast::Expression argument(Cursor& in);
ast::Expression make_call(const Position& position, std::string_view name, std::vector<ast::Expression> operands = {});

// calls.cpp
/// From the function's name on.
ast::Expression function_call(Cursor& in);
ast::Window window(Cursor& in);
/// These two read the keys after BY, which may all stand in one pair of parentheses.
std::vector<ast::Expression> keys(Cursor& in);
std::vector<ast::SortItem> sort_items(Cursor& in);

// sources.cpp
/// What follows FROM.
std::shared_ptr<const ast::Source> from_clause(Cursor& in);
std::vector<ast::LateralView> lateral_views(Cursor& in);

// queries.cpp
ast::QueryPtr query(Cursor& in);
ast::QueryPtr parenthesized_query(Cursor& in);
/// Empty if WITH is not next.
std::vector<ast::NamedQuery> with_clause(Cursor& in);
/// The rest of a query whose WITH clause, and leading FROM clause if `from` is set, have been read.
ast::QueryPtr query_after(Cursor& in, std::vector<ast::NamedQuery> with,
                          const std::shared_ptr<const ast::Source>& from);

}  // namespace rowpipe::grammar
